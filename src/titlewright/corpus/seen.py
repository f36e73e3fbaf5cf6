"""Fingerprints of the texts that a model learnt from. No text can be rebuilt from them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from titlewright.loading.folders import ModelFolder
from titlewright.runtime.arrays import Array, load_arrays, save_arrays
from titlewright.text.words import words

SEEN = "seen.npz"


def fingerprints(texts: Iterable[str]) -> Array:
    """A 64-bit hash of each text's words, blind to case, spacing and punctuation."""
    hashes = (hashlib.blake2b(" ".join(words(text)).encode(), digest_size=8) for text in texts)
    return np.frombuffer(b"".join(hashed.digest() for hashed in hashes), "<u8")


def save_seen(folder: Path, **groups: Array) -> None:
    save_arrays(folder / SEEN, {name: np.unique(group) for name, group in groups.items()})


def load_seen(folder: ModelFolder, group: str | None = None) -> Array:
    """The fingerprints of one part of a model, or of all its parts."""
    with folder.reading(SEEN):
        groups = load_arrays(folder.files / SEEN) if (folder.files / SEEN).exists() else {}
    chosen = [prints for name, prints in groups.items() if group in (None, name)]
    return np.concatenate([np.zeros(0, "<u8"), *chosen])
