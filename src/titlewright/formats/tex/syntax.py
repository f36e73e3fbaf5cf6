"""The little of LaTeX's syntax that is needed to take a command's arguments."""

import re
from collections.abc import Callable

_SPACE = re.compile(r"[ \t]*\n?[ \t]*")
_TOKEN = re.compile(r"\\[A-Za-z@]+|\\.|.", re.S)
_DELIMITER = re.compile(r"\\.|[{}\]]", re.S)


class UnclosedError(ValueError):
    """A brace is never closed."""


def argument(source: str, place: int) -> tuple[str, int]:
    """The group or single token at `place`, and the place after it."""
    place = skip_space(source, place)
    if source.startswith("{", place):
        return _enclosed(source, place, "}")
    token = None if source.startswith("}", place) else _TOKEN.match(source, place)
    return (token.group(), token.end()) if token else ("", place)


def optional(source: str, place: int) -> tuple[str | None, int]:
    """The argument in square brackets at `place`, if there is one."""
    start = skip_space(source, place)
    if source.startswith("[", start) and "]" in source[start : start + 2000]:
        return _enclosed(source, start, "]")
    return None, place


def arguments(source: str, place: int, count: int) -> tuple[list[str], int]:
    """`count` arguments, past a star and any optional ones."""
    place += source.startswith("*", place)
    found = []
    for _ in range(count):
        while (skipped := optional(source, place))[0] is not None:
            place = skipped[1]
        value, place = argument(source, place)
        found.append(value)
    return found, place


def skip_space(source: str, place: int) -> int:
    space = _SPACE.match(source, place)
    return space.end() if space else place


def rewrite(
    source: str, command: re.Pattern[str], replace: Callable[[re.Match[str]], tuple[str, int]]
) -> str:
    """Like `re.sub`, where `replace` gives the new text and the place at which to go on."""
    pieces, place = [], 0
    while found := command.search(source, place):
        text, end = replace(found)
        pieces += [source[place : found.start()], text]
        place = end
    return "".join(pieces) + source[place:]


def _enclosed(source: str, start: int, closer: str) -> tuple[str, int]:
    depth = 0
    for found in _DELIMITER.finditer(source, start + 1):
        if found.group() == closer and depth == 0:
            return source[start + 1 : found.start()], found.end()
        depth += (found.group() == "{") - (found.group() == "}")
    raise UnclosedError(
        f"the bracket in '{' '.join(source[start : start + 40].split())}' is never closed"
    )
