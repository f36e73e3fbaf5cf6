"""Writing files and folders so that a reader never sees half of one."""

import glob
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from titlewright.errors import OutputError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path beside `target`, and rename it to `target` if the block succeeds.

    A file that is replaced keeps its permissions, and its draft is private until then.
    """
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        with writing(target):
            if target.is_file():
                draft.touch(0o600)
            yield draft
            if target.is_file():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    finally:
        remove(draft)


def remove_drafts(target: Path) -> None:
    """Remove what killed processes left of `target`. Call it only under a lock."""
    for draft in target.parent.glob(f".{glob.escape(target.name)}.*.part"):
        remove(draft)


def make_folder(folder: Path) -> None:
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Report the system's errors in the block as a failure to write `target`."""
    try:
        yield
    except OSError as error:
        raise OutputError(f"Can't write {target}: {error.strerror or error}.") from error


@contextmanager
def exclusively(lock: Path, target: Path) -> Iterator[None]:
    """Hold `lock` while writing `target`, or refuse at once if another process does."""
    from filelock import FileLock, Timeout

    held = FileLock(lock, blocking=False)
    with writing(target):
        try:
            held.acquire()
        except Timeout:
            raise OutputError(f"Another run is writing {target}.") from None
    try:
        yield
    finally:
        remove(lock)
        held.release()


def remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
