"""Fitting a text to a model's window."""

import math
import sys
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

from tokenizers import Tokenizer

from titlewright.generators.base import Passage
from titlewright.text.cleaning import one_line
from titlewright.text.sentences import split_sentences
from titlewright.text.words import content_words, count_words, join_words

# No token is longer than this on average, so more of a text need not be tokenised.
_CHARACTERS_A_TOKEN = 16


def fit_window(
    text: str, tokenizer: Tokenizer, window: int, prompt: str = "", suffix: str = ""
) -> Passage:
    """As many whole sentences as fit in `window` tokens, with a note if any were left out."""

    def tokens(part: str) -> list[str]:
        return list(map(sys.intern, tokenizer.encode(prompt + part + suffix).tokens))

    start = text[: window * _CHARACTERS_A_TOKEN]
    kept = one_line(start)
    if len(encoded := tokens(kept)) <= window and start == text:
        return Passage(kept, encoded)
    sentences = split_sentences(start)[: None if start == text else -1]
    pieces = (tokenizer.encode(f" {sentence}", add_special_tokens=False) for sentence in sentences)
    count = bisect_right(list(accumulate(map(len, pieces))), window)
    while count and len(tokens(join_words(sentences[:count]))) > window:
        count -= 1
    if count and len(tokens(join_words(sentences[:count]))) > window // 8:
        kept, where = join_words(sentences[:count]), "after sentence " + str(count)
    else:
        while len(encoded := tokens(kept)) > window and kept:
            cut = kept[: len(kept) * window // (len(encoded) + 1)]
            kept = cut.rpartition(" ")[0] or cut
        where = "inside a very long sentence"
    note = (
        f"The text was shortened to fit the model: it was cut {where}, "
        f"at {count_words(kept):,} of {count_words(text):,} words."
    )
    return Passage(kept, tokens(kept), (note,))


def condensed(
    text: str, tokenizer: Tokenizer, window: int, probabilities: Mapping[str, float]
) -> str:
    """The first sentence, and those that add most of the title's likely words, within `window`.

    They keep their order. The first two that are chosen are kept, however long.
    """
    sentences = split_sentences(text)
    costs = [len(tokenizer.encode(f" {s}", add_special_tokens=False)) for s in sentences]
    if sum(costs) <= window:
        return text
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
