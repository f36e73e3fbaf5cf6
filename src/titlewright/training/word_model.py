"""Fitting the word model that chooses among a generator's titles."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from titlewright.corpus.splits import Pair
from titlewright.reranking.word_model import READ, WordModel, word_features
from titlewright.runtime.arrays import Array
from titlewright.text.lang.english.words import singular
from titlewright.text.lexicon import Lexicon
from titlewright.text.sentences import split_sentences
from titlewright.text.words import words

_HIDDEN, _BATCH, _EPOCHS, _LEAST_STEPS = 96, 512, 3, 200


def fit_word_model(pairs: Sequence[Pair], lexicon: Lexicon, seed: int) -> WordModel:
    """`lexicon` must have counted `pairs`."""
    features, labels = _examples(pairs, lexicon)
    mean, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float) + 1e-3
    features -= mean
    features /= spread
    inputs, targets = torch.from_numpy(features), torch.from_numpy(labels)

    torch.manual_seed(seed)
    hidden, output = torch.nn.Linear(features.shape[1], _HIDDEN), torch.nn.Linear(_HIDDEN, 1)
    network = torch.nn.Sequential(hidden, torch.nn.ReLU(), output)
    steps = max(_LEAST_STEPS, _EPOCHS * len(inputs) // _BATCH)
    optimizer = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=steps)
    for _ in range(steps):
        rows = torch.randint(len(inputs), (_BATCH,))
        optimizer.zero_grad()
        binary_cross_entropy_with_logits(network(inputs[rows])[:, 0], targets[rows]).backward()
        optimizer.step()
        schedule.step()

    # The standardising is folded into the first layer, so that the stored model needs none.
    scaled = hidden.weight.detach().numpy() / spread
    weights = {
        "hidden": scaled.T,
        "hidden_bias": hidden.bias.detach().numpy() - scaled @ mean,
        "output": output.weight.detach().numpy()[0],
        "output_bias": output.bias.detach().numpy()[0],
        "title_length": np.mean([len(words(pair.title)) for pair in pairs]),
    }
    return WordModel({name: np.array(w, np.float32) for name, w in weights.items()}, lexicon)


def _examples(pairs: Sequence[Pair], lexicon: Lexicon) -> tuple[Array, Array]:
    rows, labels = [], []
    for pair in pairs:
        title = set(map(singular, words(pair.title)))
        keys, features = word_features(split_sentences(pair.text[:READ]), lexicon, own_title=title)
        rows.append(features)
        labels += [key in title for key in keys]
    return np.concatenate(rows), np.array(labels, np.float32)
