"""What a ranker knows about a candidate."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from titlewright.records import Candidate
from titlewright.reranking.linear import Linear, Signals
from titlewright.reranking.word_model import WordModel
from titlewright.text.words import content_words, singular, words

RANKER = "ranker.npz"
#: The signals, in the groups that an ablation leaves out.
GROUPS = {
    "the word model": ("overlap", "precision", "hits"),
    "agreement": ("agreement",),
    "the generator's score": ("fluency", "named"),
}
SIGNALS = tuple(name for group in GROUPS.values() for name in group)
# How sharply the generator's scores weight the candidates' votes.
_SHARPNESS = 4
# Readers mind a repeated or an unsupported word. ROUGE doesn't, so this can't be learnt from it.
_BLEMISH_COST = 0.015
_STEM = 5


def ranked_score(ranker: Linear, signals: Signals) -> float:
    return ranker(signals) - _BLEMISH_COST * (signals["new_words"] + signals["repeats"])


class Consensus:
    """One text's first pool, against which every candidate is measured."""

    def __init__(
        self, pool: Sequence[Candidate], word_model: WordModel, probabilities: Mapping[str, float]
    ) -> None:
        self._word_model, self._probabilities = word_model, probabilities
        self._best = max((candidate.score for candidate in pool), default=0.0)
        weights = [math.exp(_SHARPNESS * (candidate.score - self._best)) for candidate in pool]
        self._votes: dict[str, float] = defaultdict(float)
        for candidate, weight in zip(pool, weights, strict=True):
            for key in set(map(singular, words(candidate.title))):
                self._votes[key] += weight / sum(weights)

    def signals(self, title: str, candidate: Candidate, new_words: int) -> Signals:
        keys = list(map(singular, words(title)))
        both = len(keys) + self._word_model.title_length
        hits = self._word_model.expected_hits(title, self._probabilities)
        stems = [word[:_STEM] for word in content_words(title) if len(word) > 2]
        return {
            "overlap": 2 * hits / both,
            "precision": hits / len(keys),
            "hits": hits,
            "agreement": 2 * sum(self._votes[key] for key in dict.fromkeys(keys)) / both,
            "fluency": candidate.score - self._best,
            "named": candidate.origin == "named",
            "new_words": new_words,
            "repeats": len(stems) - len(set(stems)),
        }
