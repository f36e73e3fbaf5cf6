"""Choosing which pairs of a corpus to train on."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from titlewright.corpus.splits import Pair


def sample(pairs: Sequence[Pair], limit: int | None, seed: int) -> list[Pair]:
    """Up to `limit` pairs at random, the same number from each group until it runs out."""
    groups: dict[str, list[Pair]] = defaultdict(list)
    for pair in random.Random(seed).sample(pairs, len(pairs)):
        groups[pair.group].append(pair)
    return [pair for row in zip_longest(*groups.values()) for pair in row if pair][:limit]
