"""The few sentences that `--fast` reads."""

import math
from collections.abc import Mapping

from tokenizers import Tokenizer

from titlewright.text.source import Source
from titlewright.text.words import content_words, join_words


def condensed(
    source: Source, tokenizer: Tokenizer, window: int, probabilities: Mapping[str, float]
) -> str:
    """The first sentence, and those that add most of the title's likely words, within `window`.

    They keep their order. The first two that are chosen are kept, however long.
    """
    sentences = source.sentences
    costs = [len(tokenizer.encode(f" {s}", add_special_tokens=False)) for s in sentences]
    if sum(costs) <= window:
        return source.text
    left = {i: dict.fromkeys(content_words(sentence)) for i, sentence in enumerate(sentences)}
    missing, kept, best = dict(probabilities), [], 0

    def gain(i: int) -> float:
        return sum(missing.get(word, 0) for word in left[i]) / math.sqrt(costs[i] + 1)

    while True:
        kept.append(best)
        window -= costs[best]
        missing |= dict.fromkeys(left.pop(best), 0)
        if not (fitting := [i for i in left if costs[i] <= window or len(kept) < 2]):
            return join_words(sentences[i] for i in sorted(kept))
        best = max(fitting, key=gain)
