"""The review of one text's candidates: mend, check, score and style each."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from titlewright.options import Case, Options
from titlewright.ranking.form import form_fault, shorter_phrases
from titlewright.ranking.support import Support
from titlewright.ranking.word_model import WordModel
from titlewright.records import Candidate
from titlewright.statistical.lexicon import Lexicon
from titlewright.text.casing import sentence_case, title_case
from titlewright.text.cleaning import one_line
from titlewright.text.sentences import first_sentence
from titlewright.text.spellings import Spellings
from titlewright.text.words import has_term, term_pattern, words

# A text under this many words gives a model too little to add any word of its own.
_SPARSE_TEXT = 60
# The cost of a cut, in the method's own score.
_CUT_COST = 0.3


@dataclass(frozen=True)
class Knowledge:
    """What a model knows about words, beside its way of proposing titles."""

    lexicon: Lexicon | None = None
    word_model: WordModel | None = None
    #: The weight of the method's own score beside the word model's.
    weight: float = 1.0


class RawReview:
    """Holds the caller's own limits, and nothing else."""

    def __init__(self, text: str, options: Options) -> None:
        self.text, self.options = text, options
        self.faults: Counter[str] = Counter()

    def passing(self, pool: Iterable[Candidate]) -> list[Candidate]:
        """The candidates that may be suggested, best first."""
        passed = []
        for candidate in pool:
            title = one_line(candidate.title)
            if case := self.options.case:
                title = self._styled(title, case, Spellings(self.text))
            if self._allows(title, None if title else "was empty"):
                passed.append(Candidate(title, candidate.score, candidate.warnings))
        return passed

    def verdict(self) -> str:
        """Why no candidate passed."""
        if not self.faults:
            return "The model proposed no title for this text."
        reasons = " or ".join(fault for fault, _ in self.faults.most_common(3))
        return f"No title could be made: each candidate {reasons}."

    def _allows(self, title: str, fault: str | None) -> bool:
        if not self.options.fits(title):
            fault = f"was longer than {self.options.limits}"
        elif missing := self.options.missing(title):
            fault = f"lacked '{missing[0]}'"
        if fault:
            self.faults[fault] += 1
        return not fault

    def _styled(self, title: str, case: Case, spellings: Spellings) -> str:
        styled = (title_case if case == "title" else sentence_case)(title, spellings)
        for term in self.options.include:
            if not term.islower() and not has_term(self.text, term):  # the caller's spelling
                styled = term_pattern(term).sub(term.replace("\\", r"\\"), styled)
        return styled


class Review(RawReview):
    """Passes only well-formed titles that the text supports."""

    def __init__(self, text: str, options: Options, knowledge: Knowledge, case: Case) -> None:
        super().__init__(text, options)
        self._knowledge, self._case = knowledge, options.case or case
        self._spellings = Spellings(text)
        self._support = Support(" ".join([text, *options.include]), knowledge.lexicon)
        self._chances = knowledge.word_model.chances(text) if knowledge.word_model else {}
        self._opening = words(first_sentence(text))
        self._sparse = len(words(text)) < _SPARSE_TEXT

    def passing(self, pool: Iterable[Candidate]) -> list[Candidate]:
        passed = []
        for candidate in self._with_shorter_phrases(pool):
            title = sentence_case(self._support.respell(candidate.title), self._spellings)
            styled = self._styled(title, self._case, self._spellings)
            if self._allows(styled, self._fault(title)):
                warnings = candidate.warnings + self._warnings(title)
                passed.append(Candidate(styled, self._score(title, candidate.score), warnings))
        return sorted(passed, key=lambda candidate: -candidate.score)

    def _with_shorter_phrases(self, pool: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in pool:
            title = one_line(candidate.title).rstrip(".。 ")
            yield Candidate(title, candidate.score, candidate.warnings)
            if not self.options.fits(title):
                for phrase in shorter_phrases(title):
                    yield Candidate(phrase, candidate.score - _CUT_COST, candidate.warnings)

    def _fault(self, title: str) -> str | None:
        if fault := form_fault(title):
            return fault
        if words(title) == self._opening:
            return "echoed the first sentence"
        if self._support.invented(title):
            return "held a name or number that the text lacks"
        if self._sparse and self._support.new_words(title):
            return "added words that so short a text can't support"
        return None

    def _score(self, title: str, own: float) -> float:
        if not (word_model := self._knowledge.word_model):
            return own
        return word_model.expected_f1(title, self._chances) + self._knowledge.weight * math.exp(own)

    def _warnings(self, title: str) -> tuple[str, ...]:
        asked = [term for term in self.options.include if not has_term(self.text, term)]
        new = asked + self._support.new_words(title)
        return (f"Not in the text: {', '.join(new)}.",) if new else ()
