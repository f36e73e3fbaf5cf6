"""BERTScore (Zhang et al., 2020), with no idf weights and no rescaling."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from titlewright.errors import UsageError
from titlewright.loading.settings import revision_of
from titlewright.runtime.arrays import Array
from titlewright.selection.encoder import Encoder

BERTSCORE = ("bertscore_p", "bertscore_r", "bertscore_f1")
# The layers that the bert-score package chose.
_LAYERS = {
    "roberta-large": 17,
    "roberta-base": 10,
    "xlm-roberta-base": 9,
    "bert-base-uncased": 9,
    "bert-base-multilingual-cased": 9,
    "bert-base-chinese": 8,
}


def greedy_match(title: Array, reference: Array) -> tuple[float, float, float]:
    """Precision, recall and F1 from unit vectors [tokens, width], special tokens at both ends.

    A special token can be matched, but isn't itself scored. An empty title scores 0.
    """
    if min(len(title), len(reference)) <= 2:
        return 0.0, 0.0, 0.0
    similarity = title @ reference.T
    precision = float(similarity.max(axis=1)[1:-1].mean())
    recall = float(similarity.max(axis=0)[1:-1].mean())
    return precision, recall, 2 * precision * recall / (precision + recall)


class BertScore:
    def __init__(self, model: str, layer: int | None = None) -> None:
        if not (layer := layer or _LAYERS.get(Path(model).name)):
            raise UsageError(f"Name the layer of {model} to use, with --bertscore-layer.")
        revision = revision_of(model)
        self._encoder = Encoder(model, revision, layer, otherwise="add --no-bertscore")
        self.name = f"{model}@{self._encoder.revision[:7]},layer={layer},rescaled=no"

    def vectors(self, titles: Sequence[str]) -> list[Array]:
        # As in the bert-score package, RoBERTa reads the first word with a space before it.
        space = " " * (self._encoder.kind == "roberta")
        states = self._encoder.states([title.strip() and space + title.strip() for title in titles])
        return [state / np.linalg.norm(state, axis=1, keepdims=True) for state in states]
