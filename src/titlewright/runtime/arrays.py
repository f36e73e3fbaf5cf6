"""The npz files of a model folder."""

import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from titlewright.runtime.files import replacing

Array = NDArray[Any]


def save_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """Write a compressed npz with no time stamps, so that equal arrays give equal bytes."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                np.save(file, array, allow_pickle=False)


def load_arrays(path: Path) -> dict[str, Array]:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        return dict(archive)


def pack_words(words: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack_words(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\n") if packed.size else []
