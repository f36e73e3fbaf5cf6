"""The results that an English text reports in words that could stand alone as a title."""

import re
from collections.abc import Iterator, Sequence

from titlewright.text.lang.english.clauses import main_verb, tokens_of
from titlewright.text.lang.english.words import ARTICLES, STOP_WORDS
from titlewright.text.words import words

_REPORTED = re.compile(
    r"\b(?:show|find|found|demonstrate|prove|reveal|indicate|suggest|conclude|confirm|establish"
    r"|argue)(?:s|d|ed|n)? that (.+)|^(?:Conclusions?|CONCLUSIONS?):? (?:In conclusion, )?(.+)"
    r"|^(?:In conclusion|In summary|Overall), (.+)"
)
_ASIDE = re.compile(r" \([^()]*\)")
_CLAUSE_END = re.compile(r", (?:\w+ing|which|while|whereas|with|but|and|even|thus|thereby) |; |\.$")
# A title stands alone: it can't point back into the text, or speak of its authors.
_POINTING = frozenset(
    """we our us this these those it they them such proposed method approach framework also
    both former latter here there former other same above if respectively indeed""".split()
)
_WORDS = range(5, 19)


def reported_findings(sentences: Sequence[str]) -> Iterator[str]:
    """As in "We show that X": each X. The first sentence of a text is its background."""
    for sentence in sentences[1:]:
        if reported := _REPORTED.search(sentence):
            clause = _CLAUSE_END.split(_ASIDE.sub("", next(filter(None, reported.groups()))))[0]
            tokens = tokens_of(clause)
            if len(tokens) in _WORDS and main_verb(tokens) and _stands_alone(clause, tokens):
                yield clause


def _stands_alone(clause: str, tokens: list[str]) -> bool:
    is_plain = not re.search(r"[,:$\\()%\[\"]|\d\.\d", clause) and _POINTING.isdisjoint(tokens)
    opens_well = tokens[0] in ARTICLES or tokens[0] not in STOP_WORDS
    return is_plain and opens_well and words(clause)[-1] not in STOP_WORDS
