"""The cache of converted models. An entry appears whole or not at all."""

import json
import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from titlewright.errors import OutputError
from titlewright.loading.folders import cache_folder
from titlewright.runtime.files import remove_drafts, replacing

_FORMAT = 1
_INDEX = "entry.json"

log = logging.getLogger(__name__)


def entry_path(key: str) -> Path:
    return cache_folder() / f"v{_FORMAT}-{key}"


def is_cached(key: str) -> bool:
    """Whether the entry is there, with every file at its full size."""
    entry = entry_path(key)
    try:
        sizes = json.loads((entry / _INDEX).read_bytes())["sizes"]
        return all((entry / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError, KeyError):
        return False


def cached(key: str, build: Callable[[Path], None]) -> Path:
    """The entry for `key`. If it is missing, one process calls `build` while others wait."""
    entry = entry_path(key)
    if is_cached(key):
        return entry
    from filelock import FileLock  # slow to import

    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{entry}.lock"):
            if not is_cached(key):
                _build(entry, build)
    except OSError as error:
        raise OutputError(
            f"Can't write the cache in {entry.parent}: {error.strerror}. "
            "Set TITLEWRIGHT_CACHE to another folder."
        ) from error
    return entry


def _build(entry: Path, build: Callable[[Path], None]) -> None:
    remove_drafts(entry)
    shutil.rmtree(entry, ignore_errors=True)
    with replacing(entry) as draft:
        draft.mkdir()
        build(draft)
        sizes = {}
        for path in draft.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
            sizes[path.name] = path.stat().st_size
        (draft / _INDEX).write_text(json.dumps({"sizes": sizes}))
    log.info("Cached in %s.", entry.parent)
