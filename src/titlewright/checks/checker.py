"""The one list of checks, as `suggest` and `check` use it, and a title's score."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from titlewright.checks import advice, form, limits, meaning, support
from titlewright.checks.base import CheckFunction, Criteria, Remark, Title, title_for
from titlewright.checks.fit import Fit
from titlewright.errors import UsageError
from titlewright.records import Check, Document, Finding
from titlewright.reranking.linear import Linear
from titlewright.text.cleaning import clean, one_line
from titlewright.text.screening import language_note, refusal, source_of
from titlewright.text.source import Source
from titlewright.text.words import words

# Advice neither drops a title nor warns of it, so `suggest` saves the time that it takes.
_ADVICE = (advice.key_terms, advice.acronyms, advice.filler, advice.length)
#: In the order in which their findings are reported.
CHECKS: Sequence[CheckFunction] = (
    limits.constraints,
    meaning.reversal,
    meaning.design,
    meaning.negation,
    support.unsupported,
    form.form,
    *_ADVICE,
)
MAX_TITLE_CHARACTERS = 1000
NO_TITLE = "There is no title to check."
# The log-odds are divided by this, so that good titles don't all round to 1.
_TEMPERATURE = 3
# What a title loses, in log-odds, for reversing the finding: its words can't show that.
_REVERSAL_COST = 9


def remarks(
    source: Source, title: Title, criteria: Criteria, *, with_advice: bool = True
) -> Iterator[Remark]:
    for check in CHECKS:
        if with_advice or check not in _ADVICE:
            yield from check(source, title, criteria)


@dataclass(frozen=True)
class Checker:
    """`relevance` gives the log-odds that a title is the text's own, not a look-alike's."""

    criteria: Criteria
    relevance: Linear
    language: str = ""

    def check(self, document: Document, field: str | None = None) -> Check:
        """Judge `document.title`. With no `field`, it is guessed from the text."""
        criteria = replace(self.criteria, field=field and self.known_field(field))
        title = one_line(clean(document.title))
        if refused := refusal(document):
            return Check(id=document.id, title=title, status=refused.status, notes=refused.notes)
        source = source_of(document, self.language)
        if reason := _unusable(title) or language_note(source.text, self.language):
            notes = [*document.notes, reason]
            return Check(id=document.id, title=title, status="skipped", notes=notes)
        found = remarks(source, title_for(source, title, criteria.lexicon), criteria)
        findings = [Finding(remark.kind, remark.message) for remark in found]
        is_reversed = any(finding.kind == "reversed" for finding in findings)
        return Check(
            id=document.id,
            title=title,
            status="ok",
            score=self.scores(source, [title], _REVERSAL_COST * is_reversed)[0],
            findings=findings,
            notes=list(document.notes),
        )

    def scores(self, source: Source, titles: Sequence[str], cost: float = 0) -> list[float]:
        """From 0 to 1. `cost` is in log-odds."""
        fit = Fit(source, self.criteria.lexicon, self.criteria.word_model)
        odds = ((self.relevance(fit.signals(title)) - cost) / _TEMPERATURE for title in titles)
        return [round(0.5 + 0.5 * math.tanh(each / 2), 3) for each in odds]

    def known_field(self, field: str) -> str:
        fields = self.criteria.fields
        names = {name.lower(): name for name in (fields.names if fields else [])}
        if field.lower() not in names:
            known = f"it knows {', '.join(names.values())}" if names else "it knows none"
            raise UsageError(f"The model has no field '{field}': {known}.")
        return names[field.lower()]


def _unusable(title: str) -> str | None:
    if len(title) > MAX_TITLE_CHARACTERS:
        return f"The title is longer than the limit of {MAX_TITLE_CHARACTERS:,} characters."
    return None if words(title) else NO_TITLE
