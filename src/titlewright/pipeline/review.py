"""The review of one text's candidates: mend, check, score and style each."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from titlewright.checks.form import form_fault, shorter_phrases
from titlewright.checks.support import Support
from titlewright.options import Case, Options
from titlewright.records import Candidate
from titlewright.reranking.linear import Linear, Signals
from titlewright.reranking.naming import named
from titlewright.reranking.signals import Consensus, ranked_score
from titlewright.reranking.word_model import WordModel
from titlewright.text.casing import sentence_case, title_case
from titlewright.text.cleaning import one_line
from titlewright.text.lang.english.claims import Results
from titlewright.text.lexicon import Lexicon
from titlewright.text.names import own_name
from titlewright.text.sentences import first_sentence
from titlewright.text.spellings import Spellings
from titlewright.text.words import cased_words, has_term, term_pattern, words

# A text under this many words gives a model too little to add any word of its own.
_SPARSE_TEXT = 60
# The cost of a cut, in the method's own score.
_CUT_COST = 0.3


@dataclass(frozen=True)
class Knowledge:
    """What a model knows about words, beside its way of proposing titles."""

    lexicon: Lexicon | None = None
    word_model: WordModel | None = None
    #: With no ranker: the weight of the method's own score beside the word model's.
    weight: float = 1.0
    ranker: Linear | None = None
    #: Whether to offer titles that lead with the name of the text's own method.
    names: bool = False
    #: Whether the lexicon is from another genre, and so lacks some ordinary words.
    borrowed: bool = False


class RawReview:
    """Holds the caller's own wishes, and nothing else."""

    #: The name that one of several suggestions should lead with.
    name: str | None = None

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
                passed.append(replace(candidate, title=title))
        return passed

    def verdict(self) -> str:
        """Why no candidate passed."""
        if not self.faults:
            return "The model proposed no title for this text."
        reasons = " or ".join(fault for fault, _ in self.faults.most_common(3))
        return f"No title could be made: each candidate {reasons}."

    def _allows(self, title: str, fault: str | None) -> bool:
        if fault := self.options.unmet(title) or fault:
            self.faults[fault] += 1
        return not fault

    def _styled(self, title: str, case: Case, spellings: Spellings) -> str:
        """In the case style, but for the capitals that the caller gave."""
        styled = (title_case if case == "title" else sentence_case)(title, spellings)
        for term in self.options.include:
            if not term.islower() and not has_term(self.text, term):
                styled = term_pattern(term).sub(term.replace("\\", r"\\"), styled)
        start = self.options.start_with or ""
        if start and not start.islower() and (found := term_pattern(start).match(styled)):
            styled = start + styled[found.end() :]
        return styled


class Review(RawReview):
    """Passes only well-formed titles that the text supports."""

    def __init__(self, text: str, options: Options, knowledge: Knowledge, case: Case) -> None:
        super().__init__(text, options)
        self._knowledge, self._case = knowledge, options.case or case
        asked = [*options.include, *filter(None, [options.start_with])]
        self._spellings, self._results = Spellings(text), Results(text)
        self._support = Support(" ".join([text, *asked]), knowledge.lexicon)
        self._probabilities = (
            knowledge.word_model.probabilities(text) if knowledge.word_model else {}
        )
        self._consensus: Consensus | None = None
        self._opening = words(first_sentence(text))
        self._sparse = len(words(text)) < _SPARSE_TEXT
        self.name = own_name(text) if knowledge.names else None

    def passing(self, pool: Iterable[Candidate]) -> list[Candidate]:
        passed = [
            replace(candidate, score=self._score(title, candidate))
            for title, candidate in self._checked(self._widened(pool))
        ]
        return sorted(passed, key=lambda candidate: -candidate.score)

    def described(self, pool: Iterable[Candidate]) -> list[tuple[str, Signals]]:
        """The titles that pass, with the signals that a ranker learns from."""
        checked = self._checked(self._widened(pool))
        return [(found.title, self._signals(title, found)) for title, found in checked]

    def _widened(self, given: Iterable[Candidate]) -> list[Candidate]:
        """With its titles named and cut to fit. The first pool is the evidence for all."""
        pool = [replace(c, title=one_line(c.title).rstrip(".。 ")) for c in given]
        if self._knowledge.word_model and not self._consensus:
            self._consensus = Consensus(pool, self._knowledge.word_model, self._probabilities)
        more = named(pool, self.name) if self.name else []
        return pool + more + list(self._cut_to_fit(pool + more))

    def _cut_to_fit(self, pool: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in pool:
            if not self.options.fits(candidate.title):
                for phrase in shorter_phrases(candidate.title):
                    yield replace(candidate, title=phrase, score=candidate.score - _CUT_COST)

    def _checked(self, pool: Iterable[Candidate]) -> Iterator[tuple[str, Candidate]]:
        """Each title that passes in sentence case, and its candidate in the caller's style."""
        for candidate in pool:
            title = sentence_case(self._support.respell(candidate.title), self._spellings)
            styled = self._styled(title, self._case, self._spellings)
            if self._allows(styled, self._fault(title, candidate.title)):
                warnings = candidate.warnings + self._warnings(title)
                yield title, replace(candidate, title=styled, warnings=warnings)

    def _fault(self, title: str, as_written: str) -> str | None:
        if fault := form_fault(title):
            return fault
        if words(title) == self._opening:
            return "echoed the first sentence"
        small = filter(str.islower, cased_words(as_written)) if self._knowledge.borrowed else ()
        if self._support.invented(title, set(small)):
            return "held a name or number that the text lacks"
        if self._sparse and self._support.new_words(title):
            return "added words that so short a text can't support"
        if self._support.misleads(title):
            return "claimed a design or a negation that the text lacks"
        if self._results.against(title):
            return "reversed the text's finding"
        return None

    def _signals(self, title: str, candidate: Candidate) -> Signals:
        assert self._consensus
        return self._consensus.signals(title, candidate, len(self._support.new_words(title)))

    def _score(self, title: str, candidate: Candidate) -> float:
        knowledge = self._knowledge
        if knowledge.ranker:
            return ranked_score(knowledge.ranker, self._signals(title, candidate))
        if not knowledge.word_model:
            return candidate.score
        overlap = knowledge.word_model.expected_f1(title, self._probabilities)
        return overlap + knowledge.weight * math.exp(candidate.score)

    def _warnings(self, title: str) -> tuple[str, ...]:
        asked = [term for term in self.options.include if not has_term(self.text, term)]
        new = asked + self._support.new_words(title)
        return (f"Not in the text: {', '.join(new)}.",) if new else ()
