"""Whether a title says something that the text doesn't."""

from collections.abc import Iterator

from titlewright.checks.base import Criteria, Remark, Title, listed
from titlewright.text.source import Source
from titlewright.text.stems import SHORT

_MISLEADS = "claimed a design or a negation that the text lacks"


def reversal(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    if sentence := source.contradiction(title.plain):
        message = f"It may reverse the finding. The text says: {sentence}"
        yield Remark("reversed", message, "reversed the text's finding")


def design(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    """A new word that states a study's design, such as "randomised"."""
    if claimed := _lacking(source, title, source.language.design_words):
        message = f"The text doesn't state this study design: {listed(claimed)}."
        yield Remark("design", message, _MISLEADS)


def negation(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    """A new prefix that turns a term into its opposite, such as "non-"."""
    if prefixes := _lacking(source, title, source.language.negations):
        message = f"The text doesn't have this negation: {listed(prefixes)}."
        yield Remark("unsupported", message, _MISLEADS)


def _lacking(source: Source, title: Title, weighty: frozenset[str]) -> list[str]:
    new = (word for word in source.new_words(title.plain) if word in weighty)
    # A text may hold a long word inside another, as in "doubleblind".
    return [w for w in new if len(w) < SHORT or not source.vocabulary.has_within(w[:SHORT])]
