"""What a ranker knows about a candidate."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from titlewright.records import Candidate
from titlewright.reranking.linear import Linear, Signals
from titlewright.reranking.word_model import WordModel
from titlewright.text.lang.english.words import singular
from titlewright.text.source import Source
from titlewright.text.stems import SHORT, stem
from titlewright.text.words import content_words, words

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


def ranked_score(ranker: Linear, signals: Signals) -> float:
    return ranker(signals) - _BLEMISH_COST * (signals["new_words"] + signals["repeats"])


def signals_of(
    source: Source,
    candidates: Sequence[Candidate],
    first_pool: Sequence[Candidate],
    word_model: WordModel,
) -> list[Signals]:
    """Every pool is measured against the first, so that their scores can be compared."""
    probabilities = word_model.probabilities(source.head)
    best = max((candidate.score for candidate in first_pool), default=0.0)
    votes = _votes(first_pool, best)

    def signals(candidate: Candidate) -> Signals:
        keys = list(map(singular, words(title := candidate.title)))
        both = len(keys) + word_model.title_length
        hits = word_model.expected_hits(title, probabilities)
        stems = [stem(word, SHORT) for word in content_words(title) if len(word) > 2]
        return {
            "overlap": 2 * hits / both,
            "precision": hits / len(keys),
            "hits": hits,
            "agreement": 2 * sum(votes[key] for key in dict.fromkeys(keys)) / both,
            "fluency": candidate.score - best,
            "named": candidate.origin == "named",
            "new_words": len(source.new_words(title)),
            "repeats": len(stems) - len(set(stems)),
        }

    return list(map(signals, candidates))


def _votes(pool: Sequence[Candidate], best: float) -> Mapping[str, float]:
    """For each word, the share of the pool that holds it, with likelier titles counting more."""
    weights = [math.exp(_SHARPNESS * (candidate.score - best)) for candidate in pool]
    votes: dict[str, float] = defaultdict(float)
    for candidate, weight in zip(pool, weights, strict=True):
        for key in set(map(singular, words(candidate.title))):
            votes[key] += weight / sum(weights)
    return votes
