"""Arrays that are dear to compute, kept by what they were computed from."""

import io
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from titlewright.errors import InputError, OutputError
from titlewright.runtime.arrays import Array
from titlewright.runtime.digests import digest

_FORMAT = 1


class FeatureCache:
    """Each call's new arrays are on disk when it returns, so a killed run loses only those."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._open() as base:
            if base.execute("PRAGMA user_version").fetchone()[0] > _FORMAT:
                raise InputError(f"{path} has a newer format: upgrade Titlewright.")
            base.execute(f"PRAGMA user_version = {_FORMAT}")
            base.execute("CREATE TABLE IF NOT EXISTS arrays (key TEXT PRIMARY KEY, value BLOB)")

    def arrays(
        self, maker: str, inputs: Sequence[str], make: Callable[[list[int]], Sequence[Array]]
    ) -> list[Array]:
        """An array for each input. `make` gets the places of those that `maker` hasn't made."""
        keys = [digest(maker, text) for text in inputs]
        with self._open() as base:
            rows = [base.execute("SELECT value FROM arrays WHERE key = ?", (k,)) for k in keys]
            found = {i: row[0] for i, cursor in enumerate(rows) if (row := cursor.fetchone())}
        if missing := [i for i in range(len(keys)) if i not in found]:
            found |= dict(zip(missing, map(_packed, make(missing)), strict=True))
            with self._open() as base:
                new = [(keys[i], found[i]) for i in missing]
                base.executemany("INSERT OR REPLACE INTO arrays VALUES (?, ?)", new)
        return [np.load(io.BytesIO(found[i]), allow_pickle=False) for i in range(len(keys))]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as base, base:
                yield base
        except sqlite3.Error as error:
            raise OutputError(f"Can't use {self._path}: {error}.") from error


def _packed(array: Array) -> bytes:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return file.getvalue()
