"""For each record, the other title that could most easily pass for its own."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from titlewright.corpus.splits import Pair
from titlewright.text.words import content_words


def lookalikes(pairs: Sequence[Pair]) -> list[str]:
    """The other title that shares most content words with each text; "" if all are the same."""
    titles = list(dict.fromkeys(pair.title for pair in pairs))
    holders = defaultdict(list)
    for number, title in enumerate(titles):
        for word in set(content_words(title)):
            holders[word].append(number)
    found = []
    for pair in pairs:
        shared = Counter(n for word in set(content_words(pair.text)) for n in holders.get(word, ()))
        others = (n for n, title in enumerate(titles) if title != pair.title)
        best = max(others, key=shared.__getitem__, default=None)
        found.append("" if best is None else titles[best])
    return found
