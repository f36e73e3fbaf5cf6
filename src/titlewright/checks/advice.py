"""What an editor would add about a title that is sound. None of it is grave."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from titlewright.checks.base import Criteria, Remark, Title, listed
from titlewright.reranking.word_model import READ
from titlewright.text.acronyms import expansion
from titlewright.text.lang.english.words import STOP_WORDS, singular
from titlewright.text.source import Source
from titlewright.text.stems import stem
from titlewright.text.words import MATHS, cased_words, content_words, count_words, has_term, words

_KEY_WORD, _KEY_PHRASE = 0.6, 0.35
_TERMS, _LONGEST_TERM = 3, 4
_ACRONYM = re.compile(r"\b(?![IVX]+\b)[A-Z]{2,}(?=s?\b)(?![- ]?\d)")
# An acronym in this share of a corpus's titles, such as DNA or MRI, needs no spelling out.
_FAMILIAR = 1 / 2500


def key_terms(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    """The phrases that a title of this text would most likely hold, and this one doesn't."""
    text, probabilities = source.text[:READ], criteria.word_model.content_probabilities(source)
    spelt_out = " ".join(expansion(text, word) or "" for word in _ACRONYM.findall(title.written))
    held = set(map(stem, words(f"{title.written} {spelt_out}")))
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
        yield Remark("key_terms", f"Key terms of the text are missing: {listed(terms[:_TERMS])}.")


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


def acronyms(source: Source, checked: Title, criteria: Criteria) -> Iterator[Remark]:
    """Those that aren't spelt out, unless they are familiar or name the work itself."""
    title, text, lexicon = checked.written, source.text, criteria.lexicon
    if title.isupper():
        return
    name, head = source.name or "", title.partition(": ")[0]
    named = cased_words(f"{name} {head if head != title and count_words(head) == 1 else ''}")
    for acronym in dict.fromkeys(_ACRONYM.findall(MATHS.sub(" ", title))):
        row = lexicon.rows([acronym.lower()])[0]
        titles = lexicon.in_both[row] + lexicon.in_title_only[row]
        common = titles > max(3, _FAMILIAR * lexicon.records) and not lexicon.is_ordinary(acronym)
        long = expansion(text, acronym)
        explained = expansion(title, acronym) or (long and has_term(title, long))
        if not (
            common or explained or acronym in source.language.familiar_acronyms or acronym in named
        ):
            advice = f"the text has '{long}'" if long else "nor does the text"
            yield Remark("acronym", f"The title doesn't spell out {acronym}; {advice}.")


def filler(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    if found := source.language.filler(title.written):
        yield Remark("filler", f"These words tell a reader little: {listed(found)}.")


def length(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    if not criteria.fields:
        return
    field = criteria.field or criteria.fields.guess(source.text)
    (short, usual, long), count = criteria.fields.lengths(field), count_words(title.written)
    if not short <= count <= long:
        yield Remark(
            "length",
            f"At {count} word{'s' * (count != 1)}, it is {'longer' if count > long else 'shorter'} "
            f"than 95% of titles{field and f' in {field}'}, where {usual} words are usual.",
        )
