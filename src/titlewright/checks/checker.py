"""How well a title fits its text: a score, and an editor's findings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from titlewright.checks import remarks
from titlewright.checks.fields import Fields
from titlewright.checks.fit import Fit
from titlewright.checks.form import form_fault
from titlewright.checks.support import Support
from titlewright.errors import UsageError
from titlewright.records import Check, Document, Finding
from titlewright.reranking.linear import Linear
from titlewright.reranking.word_model import READ, WordModel
from titlewright.text.casing import sentence_case
from titlewright.text.cleaning import clean, one_line, quieten
from titlewright.text.lang.english.claims import Results
from titlewright.text.lexicon import Lexicon
from titlewright.text.screening import language_note, refusal
from titlewright.text.spellings import Spellings
from titlewright.text.words import words

MAX_TITLE_CHARACTERS = 1000
NO_TITLE = "There is no title to check."
# The log-odds are divided by this, so that good titles don't all round to 1.
_TEMPERATURE = 3
# What a title loses, in log-odds, for reversing the finding: its words can't show that.
_REVERSAL_COST = 9


@dataclass(frozen=True)
class Checker:
    """`relevance` gives the log-odds that a title is the text's own, not a look-alike's."""

    lexicon: Lexicon
    word_model: WordModel
    relevance: Linear
    fields: Fields | None = None
    language: str = ""

    def check(self, document: Document, field: str | None = None) -> Check:
        """Judge `document.title`. With no `field`, it is guessed from the text."""
        field = field and self.known_field(field)
        title = one_line(clean(document.title))
        if refused := refusal(document):
            return Check(id=document.id, title=title, status=refused.status, notes=refused.notes)
        text = quieten(clean(document.text))
        if reason := _unusable(title) or language_note(text, self.language):
            notes = [*document.notes, reason]
            return Check(id=document.id, title=title, status="skipped", notes=notes)
        fit = Fit(text, self.lexicon, self.word_model)
        findings = list(self._findings(title, text, fit, field))
        is_reversed = any(finding.kind == "reversed" for finding in findings)
        return Check(
            id=document.id,
            title=title,
            status="ok",
            score=self._score(fit, title, _REVERSAL_COST * is_reversed),
            findings=findings,
            notes=list(document.notes),
        )

    def scores(self, text: str, titles: Sequence[str]) -> list[float]:
        """What `check` would score titles that have passed the review."""
        fit = Fit(text, self.lexicon, self.word_model)
        return [self._score(fit, title) for title in titles]

    def known_field(self, field: str) -> str:
        names = {name.lower(): name for name in (self.fields.names if self.fields else [])}
        if field.lower() not in names:
            known = f"it knows {', '.join(names.values())}" if names else "it knows none"
            raise UsageError(f"The model has no field '{field}': {known}.")
        return names[field.lower()]

    def _score(self, fit: Fit, title: str, cost: float = 0) -> float:
        odds = (self.relevance(fit.signals(title)) - cost) / _TEMPERATURE
        return round(0.5 + 0.5 * math.tanh(odds / 2), 3)

    def _findings(self, title: str, text: str, fit: Fit, field: str | None) -> Iterator[Finding]:
        """The gravest first."""
        support = Support(text, self.lexicon)
        plain = sentence_case(support.respell(title.rstrip(". ")), Spellings(text))
        if sentence := Results(text).against(plain):
            yield Finding("reversed", f"It may reverse the finding. The text says: {sentence}")
        if invented := support.invented(plain):
            message = f"The text lacks these names or numbers: {remarks.listed(invented)}."
            yield Finding("unsupported", message)
        reported = set(words(" ".join(invented)))
        if new := [word for word in support.new_words(plain) if word not in reported]:
            yield Finding("new_words", f"The text doesn't use these words: {remarks.listed(new)}.")
        yield from remarks.missing_terms(title, text[:READ], fit.probabilities)
        if fault := form_fault(plain):
            yield Finding("form", f"The title {fault}.")
        yield from remarks.undefined_acronyms(title, text, self.lexicon)
        yield from remarks.filler(title)
        if self.fields:
            yield from remarks.length(title, self.fields, field or self.fields.guess(text))


def _unusable(title: str) -> str | None:
    if len(title) > MAX_TITLE_CHARACTERS:
        return f"The title is longer than the limit of {MAX_TITLE_CHARACTERS:,} characters."
    return None if words(title) else NO_TITLE
