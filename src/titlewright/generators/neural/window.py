"""Fitting a text to a model's window."""

import sys
from bisect import bisect_right
from itertools import accumulate

from tokenizers import Tokenizer

from titlewright.generators.base import Passage
from titlewright.text.cleaning import one_line
from titlewright.text.sentences import split_sentences
from titlewright.text.words import count_words, join_words

# No token is longer than this on average, so more of a text need not be tokenised.
_CHARACTERS_A_TOKEN = 16


def fit_window(
    text: str, tokenizer: Tokenizer, window: int, prompt: str = "", suffix: str = ""
) -> Passage:
    """As many whole sentences as fit in `window` tokens, with a note if any were left out."""

    def tokens(part: str) -> tuple[str, ...]:
        return tuple(map(sys.intern, tokenizer.encode(prompt + part + suffix).tokens))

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
