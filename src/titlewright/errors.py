"""Errors that the user can mend. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class TitlewrightError(Exception):
    """The base of every error that Titlewright raises on purpose."""


class InputError(TitlewrightError):
    """A text, file or corpus can't be used."""


class OutputError(TitlewrightError):
    """A result can't be written."""


class ModelError(TitlewrightError):
    """A model is unknown, damaged, too new or can't be downloaded."""


class UsageError(TitlewrightError, ValueError):
    """An option is out of range, or options contradict each other."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Say which extra brings a library that an import in the block lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TitlewrightError(
            f"This needs {error.name}: install Titlewright with its '{extra}' extra, "
            f'as in pip install ".[{extra}]".'
        ) from error
