"""Writing to the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


def printable(text: str) -> str:
    """One line with no control characters, so that users' text can't drive the terminal."""
    return "".join(char if char.isprintable() else " " for char in " ".join(text.splitlines()))


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def resumable() -> Iterator[None]:
    """Say how to go on after Ctrl-C."""
    try:
        yield
    except KeyboardInterrupt:
        tell("Stopped. Run the same command with --resume to go on.")
        raise
