"""What an editor would say of a title: one function for each kind of finding."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from titlewright.checks.fields import Fields
from titlewright.checks.fit import stem
from titlewright.records import Finding
from titlewright.text.lexicon import Lexicon
from titlewright.text.names import expansion, own_name
from titlewright.text.words import (
    MATHS,
    STOP_WORDS,
    cased_words,
    content_words,
    count_words,
    has_term,
    singular,
    words,
)

_KEY_WORD, _KEY_PHRASE = 0.6, 0.35
_TERMS, _LONGEST_TERM = 3, 4
_FILLER = re.compile(
    r"(?:^|(?<=: ))(?:(?:an?|the|some) )?(?:brief |preliminary |detailed )?(?:stud(?:y|ies)"
    r"|investigations?|research|observations|notes?|remarks?|thoughts|report|examination)"
    r" (?:of|on|into|about|regarding)\b"
    r"|\b(?:a )?(?:new|novel) (?:approach|method|technique|way) (?:to|for|of)\b"
    r"|\b(?:the use of|in order to|with regard to|novel|innovative|groundbreaking|interesting"
    r"|cutting-edge|very(?! (?:high|low|large|long|small|short|early|late)))\b",
    re.IGNORECASE,
)
_ACRONYM = re.compile(r"\b(?![IVX]+\b)[A-Z]{2,}(?=s?\b)(?![- ]?\d)")
# An acronym in this share of a corpus's titles, such as DNA or MRI, needs no spelling out.
_FAMILIAR = 1 / 2500
_MORE_FAMILIAR = frozenset("AIDS ATP EU GDP NASA PCR UK UN US USA UV WHO".split())


def missing_terms(title: str, text: str, probabilities: Mapping[str, float]) -> Iterator[Finding]:
    """The phrases that a title of this text would most likely hold, and this one doesn't."""
    spelt_out = " ".join(expansion(text, word) or "" for word in _ACRONYM.findall(title))
    held = set(map(stem, words(f"{title} {spelt_out}")))
    terms = []
    for term in _key_terms(text, probabilities):
        lacking = [word for word in content_words(term) if stem(word) not in held]
        long_form = set(map(stem, content_words(expansion(text, term) or term)))
        if (
            any(probabilities.get(word, 0) >= _KEY_WORD for word in lacking)
            and not long_form <= held
        ):
            terms.append(term)
            held.update(map(stem, lacking))
    if terms:
        yield Finding("key_terms", f"Key terms of the text are missing: {listed(terms[:_TERMS])}.")


def _key_terms(text: str, probabilities: Mapping[str, float]) -> list[str]:
    def likely(token: str) -> bool:
        parts = [word for word in words(token) if word not in STOP_WORDS]
        return any(probabilities.get(singular(word), 0) >= _KEY_PHRASE for word in parts)

    scores: dict[str, float] = {}
    for clause in re.split(r"[,;:()\[\]\"“”，。]|[.?!](?:\s|$)", MATHS.sub(",", text)):
        for is_key, group in groupby(clause.split(), likely):
            run = list(group)[-_LONGEST_TERM:]
            if is_key:
                term = " ".join(run)
                weight = sum(probabilities.get(word, 0) for word in set(content_words(term)))
                scores[term] = max(weight, scores.get(term, 0)) + 0.1 * (term in scores)
    return sorted(scores, key=lambda term: -scores[term])


def undefined_acronyms(title: str, text: str, lexicon: Lexicon) -> Iterator[Finding]:
    """Not those that name the work itself, or that the title spells out."""
    if title.isupper():
        return
    name, head = own_name(text) or "", title.partition(": ")[0]
    named = cased_words(f"{name} {head if head != title and count_words(head) == 1 else ''}")
    for acronym in dict.fromkeys(_ACRONYM.findall(MATHS.sub(" ", title))):
        row = lexicon.rows([acronym.lower()])[0]
        titles = lexicon.in_both[row] + lexicon.in_title_only[row]
        common = titles > max(3, _FAMILIAR * lexicon.records) and not lexicon.is_ordinary(acronym)
        long = expansion(text, acronym)
        explained = expansion(title, acronym) or (long and has_term(title, long))
        if not (common or explained or acronym in _MORE_FAMILIAR or acronym in named):
            advice = f"the text has '{long}'" if long else "nor does the text"
            yield Finding("acronym", f"The title doesn't spell out {acronym}; {advice}.")


def filler(title: str) -> Iterator[Finding]:
    if found := _FILLER.findall(title):
        yield Finding("filler", f"These words tell a reader little: {listed(found)}.")


def length(title: str, fields: Fields, field: str) -> Iterator[Finding]:
    (short, usual, long), count = fields.lengths(field), count_words(title)
    if not short <= count <= long:
        yield Finding(
            "length",
            f"At {count} word{'s' * (count != 1)}, it is {'longer' if count > long else 'shorter'} "
            f"than 95% of titles{field and f' in {field}'}, where {usual} words are usual.",
        )


def listed(terms: list[str]) -> str:
    return ", ".join(f"'{term}'" for term in dict.fromkeys(terms))
