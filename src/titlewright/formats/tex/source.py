"""A LaTeX project as one source: no comments, and every include in its place."""

import posixpath
import re
from collections.abc import Callable

from titlewright.formats import limits
from titlewright.formats.tex.syntax import arguments, rewrite

#: Stands where a file couldn't be included, with its name as the argument.
MISSING = r"\titlewrightmissing"

_COMMENT = re.compile(
    r"(?P<kept>\\(?:url|href)\{[^{}\s]*\}|\\verb\*?(?P<mark>[^\sa-z*]).*?(?P=mark))"
    r"|\\begin\{(?P<env>comment|verbatim|lstlisting|minted|CCSXML|filecontents)\*?\}"
    r"(?s:.*?)(?:\\end\{(?P=env)\*?\}|\Z)"
    r"|(?P<escape>\\[\\%])|%.*(?:\n[ \t]*+(?!\n))?"
)
_CONDITION = re.compile(
    r"(?<!\\newif)\\(if(?!thenelse|f\b|toggle|bool|def)[a-z@]*|else|fi)(?![A-Za-z])"
)
_FALSE = re.compile(r"(\\let\s*\\\w+\s*=?\s*)?\\iffalse(?![A-Za-z])")
_INCLUDE = re.compile(
    r"\\(input|include|subfile|import|subimport|inputfrom|subinputfrom|includefrom|usepackage)"
    r"(?![A-Za-z@])"
)
_MAIN = re.compile(r"^[^%\n]*\\(?:document(?:class|style)|begin\{document\})", re.M)
_PART = re.compile(r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{(?:subfiles|standalone)\}")

#: Gives the text of a file by its path in the project, or None if it isn't there.
Files = Callable[[str], str | None]


def is_main(source: str) -> bool:
    return bool(_MAIN.search(source)) and not _PART.search(source)


def without_comments(source: str) -> str:
    source = _COMMENT.sub(lambda found: found["kept"] or found["escape"] or _gap(found), source)
    return rewrite(source, _FALSE, _skip_false)


def _gap(comment: re.Match[str]) -> str:
    """A comment joins two lines, but not a command's name to the next word."""
    before = comment.string[max(0, comment.start() - 40) : comment.start()]
    return " " if re.search(r"\\[A-Za-z]+$", before) else ""


def _skip_false(start: re.Match[str]) -> tuple[str, int]:
    if start.group(1):  # \let\ifdraft\iffalse opens no branch
        return "", start.end()
    depth = 0
    for found in _CONDITION.finditer(start.string, start.end()):
        if found.group(1) in ("else", "fi") and depth == 0:
            return " ", found.end()
        depth += found.group(1).startswith("if") - (found.group(1) == "fi")
    return "", start.end()


class Project:
    """Paths are relative to the project's folder, and never leave it."""

    def __init__(self, files: Files, main: str) -> None:
        self._files, self._main = files, main
        self._characters = self._count = 0
        #: The source of the project's own style files, which may define the author's macros.
        self.styles: dict[str, str] = {}

    def flattened(self) -> str:
        source = self._files(self._main) or ""
        return self._expanded(source, posixpath.dirname(self._main), depth=0)

    def _expanded(self, source: str, folder: str, depth: int) -> str:
        self._characters += len(source)
        self._count += 1
        limits.refuse_past(depth, limits.INCLUDE_DEPTH, "The nesting of LaTeX includes", "levels")
        limits.refuse_past(self._count, limits.ZIP_ENTRIES, "The number of includes", "files")
        limits.refuse_past(self._characters, limits.SOURCE_CHARACTERS, "The LaTeX source")
        source = without_comments(source)
        if depth and (
            inner := re.search(r"\\begin\{document\}(.*)\\end\{document\}", source, re.S)
        ):
            source = inner.group(1) if _PART.search(source) else source
        return rewrite(source, _INCLUDE, lambda found: self._included(found, folder, depth))

    def _included(self, found: re.Match[str], folder: str, depth: int) -> tuple[str, int]:
        command, source = found.group(1), found.string
        if bare := re.compile(r"\s+([\w./-]+)").match(source, found.end()):
            parts, end = [bare.group(1)], bare.end()
        else:
            two = "import" in command or "from" in command
            parts, end = arguments(source, found.end(), 2 if two else 1)
        name = posixpath.join(*(part.strip().strip('"') for part in parts))
        if command == "usepackage":
            for package in name.split(","):
                if style := self._find(f"{package.strip()}.sty", folder):
                    self.styles[style[0]] = without_comments(style[1])
            return "", end
        if not (file := self._find(f"{name}.tex", folder) or self._find(name, folder)):
            return f"{MISSING}{{{name}}}", end
        inner = posixpath.dirname(file[0]) if len(parts) > 1 or command == "subfile" else folder
        return self._expanded(file[1], inner, depth + 1), end

    def _find(self, name: str, folder: str) -> tuple[str, str] | None:
        for base in dict.fromkeys([folder, posixpath.dirname(self._main), ""]):
            path = posixpath.normpath(posixpath.join(base, name))
            inside = not posixpath.isabs(path) and path.split("/")[0] != ".."
            if inside and (source := self._files(path)) is not None:
                return path, source
        return None
