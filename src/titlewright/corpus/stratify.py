"""A seeded 80/10/10 split in which every stratum has the same shares."""

import random
from collections import Counter
from collections.abc import Sequence

from titlewright.text.words import content_words

_KEY_TERMS = 100
_ROUND = ["train"] * 4 + ["validation"] + ["train"] * 4 + ["test"]
LEAST_RECORDS = len(_ROUND)


def key_terms(titles: Sequence[str]) -> list[str]:
    """For each title, the rarest that it has of the commonest title words; "" if it has none."""
    counts = Counter(word for title in titles for word in set(content_words(title)))
    common = sorted(counts, key=lambda word: (-counts[word], word))[:_KEY_TERMS]
    rank = {word: place for place, word in enumerate(common) if counts[word] >= len(_ROUND)}
    found = ([word for word in content_words(title) if word in rank] for title in titles)
    return [max(terms, key=rank.__getitem__, default="") for terms in found]


def assign_splits(strata: Sequence[str], seed: int) -> list[str]:
    """Records are shuffled, lined up by stratum, and dealt out in rounds of ten."""
    order = random.Random(seed).sample(range(len(strata)), len(strata))
    order.sort(key=strata.__getitem__)
    splits = [""] * len(strata)
    for turn, place in enumerate(order):
        splits[place] = _ROUND[turn % len(_ROUND)]
    return splits
