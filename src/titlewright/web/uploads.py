"""Uploaded files, each alone in a private folder."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import UploadFile

from titlewright.errors import InputError
from titlewright.runtime.files import remove, writing

# A file's name has at most 255 bytes, and a batch adds its own endings to an upload's.
_NAME_BYTES = 180


class Upload:
    """A sent file, alone in a temporary folder, so that a manuscript can include no other."""

    def __init__(self, sent: UploadFile) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="titlewright-"))
        self.path = self.folder / safe_name(sent.filename or "")
        try:
            with writing(Path(self.path.name)), self.path.open("wb") as file:
                shutil.copyfileobj(sent.file, file)
        except BaseException:
            self.delete()
            raise

    def told(self, message: object) -> str:
        """A message that names the file as its sender does."""
        return str(message).replace(f"{self.folder}{os.sep}", "")

    def delete(self) -> None:
        remove(self.folder)


@contextmanager
def received(sent: UploadFile) -> Iterator[Upload]:
    upload = Upload(sent)
    try:
        yield upload
    except InputError as error:
        raise InputError(upload.told(error)) from error
    finally:
        upload.delete()


def safe_name(name: str) -> str:
    """The name without folders, or characters that a file system refuses. Its suffix stays."""
    last = re.split(r"[/\\]", name)[-1]
    plain = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in last)
    return plain.encode()[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "upload"
