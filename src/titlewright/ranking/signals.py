"""What a ranker knows about a candidate."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from titlewright.ranking.linear import Signals
from titlewright.ranking.word_model import WordModel
from titlewright.records import Candidate
from titlewright.text.words import ARTICLES, STOP_WORDS, singular, words

RANKER = "ranker.npz"
#: The signals, in the groups that an ablation leaves out.
GROUPS = {
    "generator": ("fluency", "total_fluency", "named", "joined"),
    "agreement": ("agreement", "pair_agreement"),
    "words": ("overlap", "precision", "hits"),
    "phrases": ("phrases",),
    "length": ("length", "excess"),
    "new words": ("new_words",),
    "shape": ("colon", "article", "repeats"),
}
SIGNALS = tuple(name for group in GROUPS.values() for name in group)
# How sharply the generator's scores weight the candidates' votes.
_SHARPNESS = 4


class Evidence:
    """One text and its first pool, against which every candidate is measured."""

    def __init__(
        self,
        text: str,
        pool: Sequence[Candidate],
        word_model: WordModel,
        chances: Mapping[str, float],
        usual_length: float,
    ) -> None:
        self._word_model, self._chances, self._usual = word_model, chances, usual_length
        self._own_pairs = set(pairwise(_keys(text)))
        self._best = max((candidate.score for candidate in pool), default=0.0)
        weights = [math.exp(_SHARPNESS * (candidate.score - self._best)) for candidate in pool]
        self._votes: dict[object, float] = defaultdict(float)
        for candidate, weight in zip(pool, weights, strict=True):
            keys = _keys(candidate.title)
            for part in {*keys, *pairwise(keys)}:
                self._votes[part] += weight / sum(weights)

    def signals(self, title: str, candidate: Candidate, new_words: int) -> Signals:
        keys = _keys(title)
        distinct, pairs = dict.fromkeys(keys), dict.fromkeys(pairwise(keys))
        size, both = len(keys), len(keys) + self._usual
        hits = self._word_model.expected_hits(title, self._chances)
        copied = (pair for pair in pairs if pair in self._own_pairs)
        content = [key for key in keys if key not in STOP_WORDS]
        return {
            "fluency": candidate.score - self._best,
            "total_fluency": candidate.score * size,
            "named": candidate.origin == "named",
            "joined": candidate.origin == "joined",
            "agreement": 2 * sum(self._votes[key] for key in distinct) / both,
            "pair_agreement": 2 * sum(self._votes[pair] for pair in pairs) / both,
            "overlap": 2 * hits / both,
            "precision": hits / size,
            "hits": hits,
            "phrases": 2
            * sum(min(self._chances.get(k, 0) for k in pair) for pair in copied)
            / both,
            "length": math.log(size / self._usual),
            "excess": math.log(size / self._usual) ** 2,
            "new_words": new_words,
            "colon": ": " in title,
            "article": keys[0] in ARTICLES,
            "repeats": len(content) - len(set(content)),
        }


def _keys(text: str) -> list[str]:
    return list(map(singular, words(text)))
