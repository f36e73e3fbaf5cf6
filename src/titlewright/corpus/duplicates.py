"""Exact and near duplicates, by hashes and by MinHash over three-word shingles."""

import zlib
from array import array
from hashlib import blake2b

import numpy as np

from titlewright.runtime.arrays import Array
from titlewright.text.words import words

_BANDS, _ROWS = 24, 4
#: Two texts are near duplicates if about this share of their shingles is common to both.
SIMILARITY = 0.6
#: Two records with the same title of this many words are versions of one work.
_TELLING_TITLE = 6
_READ = 2000
_MULTIPLIERS = np.array(
    [
        int.from_bytes(blake2b(bytes([i]), digest_size=8).digest()) | 1
        for i in range(_BANDS * _ROWS)
    ],
    np.uint64,
)


def signature(text_words: list[str]) -> Array:
    """For each of many hash functions, 16 bits of the least hash among the text's shingles."""
    ids = np.array([zlib.crc32(word.encode()) for word in text_words[:_READ]] + [0, 0], np.uint64)
    shingles = ids[:-2] * _MULTIPLIERS[0] + ids[1:-1] * _MULTIPLIERS[1] + ids[2:] * _MULTIPLIERS[2]
    least = ((shingles ^ (shingles >> 29))[:, None] * _MULTIPLIERS).min(axis=0)
    bits: Array = (least >> 24).astype(np.uint16)
    return bits


class Duplicates:
    """Takes records one by one, and keeps about 300 bytes of each."""

    def __init__(self) -> None:
        self._texts: set[bytes] = set()
        self._signatures = bytearray()
        self._titles = array("Q")

    def add(self, title: str, text: str) -> bool:
        """False, and not added, if an earlier text has just the same words."""
        text_words, title_words = words(text), words(title)
        if (key := _hash(text_words)) in self._texts:
            return False
        self._texts.add(key)
        self._signatures += signature(text_words).tobytes()
        telling = len(title_words) >= _TELLING_TITLE
        self._titles.append(int.from_bytes(_hash(title_words) if telling else key))
        return True

    def near(self) -> Array:
        """For each added record, whether it is a near duplicate of an earlier one."""
        signatures = np.frombuffer(self._signatures, np.uint16).reshape(-1, _BANDS * _ROWS)
        places = np.arange(len(signatures))
        near = _first_with_same(np.asarray(self._titles)) != places
        for band in signatures.view(np.uint64).T:  # four 16-bit rows are one 64-bit key
            first = _first_with_same(band)
            later = places[first != places]
            near[later] |= (signatures[later] == signatures[first[later]]).mean(
                axis=1
            ) >= SIMILARITY
        return np.asarray(near)


def _hash(text_words: list[str]) -> bytes:
    return blake2b(" ".join(text_words).encode(), digest_size=8).digest()


def _first_with_same(keys: Array) -> Array:
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return first[group]
