"""Several titles for one English text, so that only the brief tells a model which to write.

With one title a text, the text alone predicts its kind and length, and a brief is ignored.
"""

import re
from collections import Counter
from collections.abc import Iterator

from titlewright.corpus.splits import Pair
from titlewright.options import SHORT_CHARACTERS
from titlewright.records import Kind
from titlewright.text.casing import sentence_case
from titlewright.text.kinds import kind_of
from titlewright.text.lang.english.clauses import as_question, main_verb, tokens_of
from titlewright.text.lang.english.findings import reported_findings
from titlewright.text.lang.english.naming import own_name
from titlewright.text.lang.english.rules import ENGLISH
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.phrases import shorter_phrases
from titlewright.text.sentences import split_sentences
from titlewright.text.spellings import Spellings
from titlewright.text.words import MATHS, content_words, has_term

# How much of the subject must be in a half of the title or in a finding; and in a cut title.
_HALF, _CUT = 0.45, 0.6
# What follows these is seldom dispensable.
_NEEDED = (" and", ",", " from", " by")
_TAIL = re.compile(r" (?=(?:via|using|through|based on|with applications?) )")


def titles_by_kind(pair: Pair) -> dict[Kind, str]:
    """The author's title, and those that can be made of it or of the text's conclusion."""
    spellings = Spellings(pair.text)
    own = sentence_case(pair.title.rstrip(". "), spellings)
    subject = _Subject(own, pair.text)
    found: dict[Kind, str] = {}
    for phrase in [own, *_parts(own, subject), *_findings(pair.text, subject)]:
        title = sentence_case(phrase, spellings)
        if kind := _sole_kind(title):
            found.setdefault(kind, title)
        if kind in ("topic", "subtitle") and len(title) <= SHORT_CHARACTERS:
            found.setdefault("short", title)
    if "finding" in found and (question := _question(found["finding"], spellings)):
        found.setdefault("question", question)
    if "topic" in found and (name := own_name(pair.text)) and not has_term(found["topic"], name):
        found.setdefault("subtitle", f"{name}: {found['topic']}")
    return found


def may_have_rare_kind(pair: Pair) -> bool:
    """A quick test for a finding or a question among `titles_by_kind`."""
    if any(
        _sole_kind(half) in ("finding", "question") for half in re.split(r": |(?<=\?) ", pair.title)
    ):
        return True
    return " that " in pair.text and bool(_findings(pair.text, _Subject(pair.title, pair.text)))


def _sole_kind(title: str) -> Kind | None:
    """None for a mixture, such as a question with a subtitle, which would teach neither kind."""
    kind, prose = kind_of(title, ENGLISH), MATHS.sub("x", title)
    is_one_question = kind == "question" and prose.count("?") == 1 and ": " not in prose
    return kind if "?" not in prose or is_one_question else None


class _Subject:
    """The words of an author's title, each weighted by how often the text uses it."""

    def __init__(self, title: str, text: str) -> None:
        self.counts = Counter(content_words(text))
        self._weights = {word: min(self.counts[word], 5) for word in content_words(title)}

    def share_in(self, phrase: str) -> float:
        held = sum(self._weights.get(word, 0) for word in set(content_words(phrase)))
        return held / max(1, sum(self._weights.values()))


def _parts(title: str, subject: _Subject) -> Iterator[str]:
    """The halves and the beginnings of a title that still name the text's subject."""
    for half in sorted(re.split(r": |(?<=\?):? ", title), key=subject.share_in, reverse=True):
        for part in dict.fromkeys([half, _TAIL.split(half)[0], _beginning(half)]):
            known = [word in subject.counts for word in content_words(part)]
            is_from_text = len(known) >= 3 and sum(known) >= 0.7 * len(known)
            if is_from_text and subject.share_in(part) >= (_HALF if part == half else _CUT):
                yield part


def _beginning(phrase: str) -> str:
    """Up to the last "for", "in" or "with" that leaves a short title."""
    if _sole_kind(phrase) != "topic":
        return phrase
    fitting = (
        start
        for start in shorter_phrases(phrase, ENGLISH)
        if len(start) <= SHORT_CHARACTERS and not phrase[len(start) :].startswith(_NEEDED)
    )
    return max(fitting, key=len, default=phrase)


def _findings(text: str, subject: _Subject) -> list[str]:
    """The results that the text reports of its subject, most on topic first."""
    found = []
    for clause in reported_findings(split_sentences(text)):
        tokens = tokens_of(clause)
        doer = " ".join(tokens[: main_verb(tokens)])
        if subject.share_in(doer) and subject.share_in(clause) >= _HALF:
            found.append(clause)
    return sorted(found, key=subject.share_in, reverse=True)


def _question(finding: str, spellings: Spellings) -> str | None:
    first, _, rest = finding.partition(" ")
    word = re.split(r"\W", first)[0]
    is_name = word.lower() not in STOP_WORDS and spellings.is_name("", word, "")
    opening = first if is_name or not word.istitle() else first[0].lower() + first[1:]
    question = as_question(f"{opening} {rest}")
    return question and sentence_case(question, spellings)
