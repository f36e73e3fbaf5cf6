"""The interface of a scorer, and the three that models use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from titlewright.records import Candidate
from titlewright.reranking.linear import Linear
from titlewright.reranking.signals import ranked_score, signals_of
from titlewright.reranking.word_model import WordModel
from titlewright.text.source import Source

Pool = Sequence[Candidate]


class Scorer(Protocol):
    """A number for each candidate, higher for a better one, and comparable across pools."""

    def __call__(self, source: Source, candidates: Pool, first_pool: Pool) -> list[float]: ...


def rank(source: Source, candidates: Pool, scorer: Scorer, first_pool: Pool) -> list[Candidate]:
    """The candidates with the scorer's scores, best first."""
    scores = scorer(source, candidates, first_pool)
    scored = (replace(c, score=score) for c, score in zip(candidates, scores, strict=True))
    return sorted(scored, key=lambda candidate: -candidate.score)


def own_scores(source: Source, candidates: Pool, first_pool: Pool) -> list[float]:
    """The generator's."""
    return [candidate.score for candidate in candidates]


@dataclass(frozen=True)
class ExpectedOverlap:
    """The overlap to expect with the author's title, and a share of the generator's probability."""

    word_model: WordModel
    fluency: float

    def __call__(self, source: Source, candidates: Pool, first_pool: Pool) -> list[float]:
        probabilities = self.word_model.probabilities(source.head)
        return [
            self.word_model.expected_f1(c.title, probabilities) + self.fluency * math.exp(c.score)
            for c in candidates
        ]


@dataclass(frozen=True)
class Ranker:
    """The weighted sum of signals that `train ranker` fits."""

    word_model: WordModel
    weights: Linear

    def __call__(self, source: Source, candidates: Pool, first_pool: Pool) -> list[float]:
        rows = signals_of(source, candidates, first_pool, self.word_model)
        return [ranked_score(self.weights, signals) for signals in rows]
