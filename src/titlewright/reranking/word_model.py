"""Each word's probability of being in the title, from a small network on word features."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import pairwise
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from titlewright.runtime.arrays import Array, load_arrays, save_arrays
from titlewright.text.lang.english.words import STOP_WORDS, singular
from titlewright.text.lexicon import Lexicon
from titlewright.text.source import Source
from titlewright.text.spellings import is_coined
from titlewright.text.words import WORD, cased_words, words

WORD_MODEL = "words.npz"
#: The model learnt from this many characters of each text.
READ = 4000
_CUE = re.compile(
    r"\b(?:we (?:propose|present|introduce|study|investigate|develop|report|describe)"
    r"|this (?:paper|work|study|article|note|trial)|here,? we|aim|purpose|objective)",
    re.IGNORECASE,
)
_CONCLUSION = re.compile(r"\b(?:conclu|we (?:show|prove|find|demonstrate)|suggest)", re.IGNORECASE)


def word_features(
    sentences: Sequence[str], lexicon: Lexicon, own_title: Set[str] | None = None
) -> tuple[list[str], Array]:
    """The text's distinct words in the singular, and a row of features for each.

    For a record that the lexicon counted, pass its title's singular words as `own_title`: the
    record is taken out of the counts, or its answer would leak into its features.
    """
    cased, places = _tokens_with_places(sentences)
    lower = [word.lower() for word in cased]
    keys = list(map(singular, lower))
    number = {key: i for i, key in enumerate(dict.fromkeys(keys))}
    ids = np.array([number[key] for key in keys], np.intp)

    rows = lexicon.rows(lower)
    in_text, in_both = lexicon.in_text[rows], lexicon.in_both[rows]
    if own_title is not None:
        known = in_text > 3
        in_both = (in_both - np.array([key in own_title for key in keys])).clip(0) * known
        in_text = (in_text - 1) * known
    rate = (in_both + 0.75) / (in_text + 3)
    idf = np.log((lexicon.records + 1) / (in_text + 1)) / np.log(lexicon.records + 1)
    count = np.log(np.bincount(ids))[ids]
    content = np.array([word not in STOP_WORDS for word in lower])
    salience = np.stack([rate, count * content, count * rate])  # [3, tokens]
    capital = np.array([word[0].isupper() for word in cased]) & (places[0] < 1)
    shapes = np.array([(is_coined(word), word.isdigit(), len(word)) for word in cased]).T
    position = np.arange(len(keys))

    per_token = np.vstack(
        [
            salience,
            idf,
            np.log(rate),
            content,
            capital,
            shapes,
            places,
            np.roll(salience, 1, axis=1),
            np.roll(salience, -1, axis=1),
            (np.roll(rate, 2) + np.roll(rate, -2)),
            _repeats_in_phrase(keys, content),
            -np.log1p(position),
            -position / len(keys),
            position / len(keys),
            np.full(len(keys), np.log(len(keys))),
        ]
    ).T  # [tokens, features]
    features = np.full((len(number), per_token.shape[1]), -np.inf, np.float32)
    np.maximum.at(features, ids, per_token.astype(np.float32))
    return list(number), features


def _tokens_with_places(sentences: Sequence[str]) -> tuple[list[str], Array]:
    """Each word, and [7, tokens] measures of where in the argument it stands."""
    tokens: list[str] = []
    places = []
    cues = 0
    for number, sentence in enumerate(sentences):
        cue = _CUE.search(sentence)
        cues += cue is not None
        start = len(cased_words(sentence[: cue.end()])) if cue else 0
        last, concludes = number == len(sentences) - 1, bool(_CONCLUSION.search(sentence))
        for i, word in enumerate(cased_words(sentence)):
            nearness = 1 / (1 + (i - start) / 8) if cue and i >= start else 0.0
            tokens.append(word)
            places.append(
                (
                    i == 0,
                    number == 0,
                    last,
                    concludes,
                    nearness,
                    nearness * (cues == 1),
                    1 / (i + 1),
                )
            )
    return tokens, np.array(places, np.float32).T


def _repeats_in_phrase(keys: list[str], content: Array) -> Array:
    """For each token, how often it recurs beside the same neighbour: [2, tokens]."""
    counts = Counter(pairwise(keys))
    onward = np.log([*(counts[pair] for pair in pairwise(keys)), 1])
    phrase = onward * content * np.roll(content, -1)
    return np.stack([np.maximum(onward, np.roll(onward, 1)), phrase + np.roll(phrase, 1)])


class WordModel:
    """A perceptron with one hidden layer over `word_features`."""

    def __init__(self, weights: Mapping[str, Array], lexicon: Lexicon) -> None:
        self._weights, self._lexicon = weights, lexicon
        self._hidden = weights["hidden"], weights["hidden_bias"]
        self._output = weights["output"], weights["output_bias"]
        self.title_length = float(weights["title_length"])
        self._known: WeakKeyDictionary[Source, Mapping[str, float]] = WeakKeyDictionary()

    def probabilities(self, source: Source) -> Mapping[str, float]:
        """For each singular word of a text, its probability of being in the title."""
        if source not in self._known:
            self._known[source] = self._predicted(source)
        return self._known[source]

    def content_probabilities(self, source: Source) -> Mapping[str, float]:
        """Those of the content words, in as much of a text as the model learnt from."""
        found = self.probabilities(source.part(source.text[:READ]))
        return {key: probability for key, probability in found.items() if key not in STOP_WORDS}

    def _predicted(self, source: Source) -> Mapping[str, float]:
        if not WORD.search(source.text):  # A text's start may be a long line of dashes.
            return {}
        keys, features = word_features(source.sentences, self._lexicon)
        hidden = np.maximum(np.einsum("wf,fh->wh", features, self._hidden[0]) + self._hidden[1], 0)
        logits = np.einsum("wh,h->w", hidden, self._output[0]) + self._output[1]
        return dict(zip(keys, (0.5 + 0.5 * np.tanh(logits / 2)).tolist(), strict=True))

    def expected_f1(self, title: str, probabilities: Mapping[str, float]) -> float:
        """The word overlap to expect between `title` and the one that the author would write."""
        return (
            2 * self.expected_hits(title, probabilities) / (len(words(title)) + self.title_length)
        )

    def expected_hits(self, title: str, probabilities: Mapping[str, float]) -> float:
        """How many of the words of `title` the author's title is expected to hold."""
        distinct = {singular(word): word for word in words(title)}
        return sum(
            probabilities.get(key) or self._probability_if_absent(w) for key, w in distinct.items()
        )

    def _probability_if_absent(self, word: str) -> float:
        lexicon, row = self._lexicon, self._lexicon.rows([word])[0]
        return float(lexicon.in_title_only[row] / (lexicon.records - lexicon.in_text[row] + 1))

    def save(self, folder: Path) -> None:
        save_arrays(folder / WORD_MODEL, self._weights)

    @classmethod
    def load(cls, folder: Path, lexicon: Lexicon) -> Self:
        return cls(load_arrays(folder / WORD_MODEL), lexicon)
