"""Files as bytes and as text."""

import gzip
import io
import math
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, TextIO, cast

import charset_normalizer

from titlewright.errors import InputError
from titlewright.formats import limits

_SAMPLE = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "gb18030"]


def _unlikeliness(match: charset_normalizer.CharsetMatch) -> int:
    """Text that reads as UTF-8 is UTF-8, however odd; a stray "µm" is no Chinese character."""
    if match.encoding == "utf_8" and match.raw.count(0) * 8 <= len(match.raw):
        return -1
    return match.encoding == "gb18030" and match.multi_byte_usage < 0.02


def _encoding(data: bytes, name: object) -> str:
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=_unlikeliness, default=None)
    if match is None:
        raise InputError(f"{name} is not text in a known encoding: save it as UTF-8.")
    return match.encoding.replace("utf_8", "utf_8_sig")


def decode(data: bytes, name: object) -> str:
    """Text with Unix line ends."""
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data, name)).read()


class SourceFile:
    """A file, gzipped or not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path), path.open("rb") as file:
            self.gzipped = file.read(2) == b"\x1f\x8b"
        self.suffix = Path(path.name.lower().removesuffix(".gz")).suffix

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with reading(self.path), (gzip.open if self.gzipped else open)(self.path, "rb") as file:
            yield cast(IO[bytes], file)

    def head(self, size: int) -> bytes:
        with self.binary() as file:
            return file.read(size)

    @cached_property
    def encoding(self) -> str:
        """Judged on the first stretch of whole lines that is not plain ASCII."""
        with self.binary() as file:
            while (sample := file.read(_SAMPLE)).isascii() and sample and b"\0" not in sample:
                pass
            sample += file.read(_SAMPLE) if b"\0" in sample else file.readline(limits.FILE_BYTES)
        return _encoding(sample, self.path)

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """The text, with its line ends as they are."""
        with self.binary() as file:
            yield io.TextIOWrapper(file, self.encoding, errors="replace", newline="")

    def start(self, size: int = _SAMPLE) -> str:
        with self.text() as file:
            return file.read(size)

    def lines(self) -> Iterator[str]:
        with self.text() as file:
            while line := file.readline(limits.RECORD_CHARACTERS + 1):
                if len(line) > limits.RECORD_CHARACTERS:
                    limits.refuse_past(len(line), limits.RECORD_CHARACTERS, f"A line of {self}")
                yield line

    def whole(self, limit: int = limits.FILE_BYTES) -> str:
        """The text, with Unix line ends."""
        self.check_size()
        text = self.start(limit + 1)
        limits.refuse_past(len(text), limit, f"The text of {self}")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def check_size(self) -> None:
        limits.refuse_past(self.path.stat().st_size, limits.FILE_BYTES, f"The size of {self}")

    @contextmanager
    def archive(self) -> Iterator[zipfile.ZipFile]:
        """The file as a zip, once its stated sizes are known to be within the limits."""
        self.check_size()
        try:
            with reading(self.path), zipfile.ZipFile(self.path) as archive:
                entries = archive.infolist()
                unpacked = sum(entry.file_size for entry in entries)
                limits.refuse_past(len(entries), limits.ZIP_ENTRIES, str(self), "entries")
                limits.refuse_past(unpacked, limits.UNPACKED_BYTES, f"The unpacked size of {self}")
                if any(entry.flag_bits & 1 for entry in entries):
                    raise InputError(f"{self} is encrypted: unpack it with its password first.")
                yield archive
        except (zipfile.BadZipFile, NotImplementedError) as error:
            raise InputError(f"{self} is a damaged or truncated zip ({error}).") from error


def is_fence(line: str) -> bool:
    """Whether a line is the code fence that comes along when data is copied from Markdown."""
    return line.startswith("```") and (not line[3:].strip() or line[3:].strip().isalpha())


def is_pipe(path: Path) -> bool:
    """Whether `path` is there, but is neither a file nor a folder."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report the system's errors in the block as a failure to read `path`."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is damaged or truncated ({error}).") from error
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror or error}.") from error


@contextmanager
def parsing(source: SourceFile, kind: str) -> Iterator[None]:
    """Report whatever a format's library raises in the block as damage to the file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise InputError(f"{source} is a damaged {kind} ({cause}).") from error
