"""A zipped LaTeX project, as Overleaf gives it. Nothing is unpacked to disk."""

import posixpath
import re
from functools import cache

from titlewright.errors import InputError
from titlewright.formats import limits
from titlewright.formats.manuscripts.latex import manuscript_of_project
from titlewright.formats.manuscripts.outline import Manuscript
from titlewright.formats.source import SourceFile, decode, parsing
from titlewright.formats.tex.source import is_main

_USUAL_NAMES = ("main.tex", "ms.tex", "paper.tex", "manuscript.tex")
# Entries that lead out of the project, and the "._" shadows that macOS adds.
_FOREIGN = re.compile(r"^/|(?:^|/)\.")
_MOST_MAINS = 20


def read_overleaf(source: SourceFile) -> Manuscript:
    with source.archive() as archive, parsing(source, "zip"):
        paths = {posixpath.normpath(e.filename.replace("\\", "/")): e for e in archive.infolist()}
        entries = {
            path: entry
            for path, entry in paths.items()
            if not entry.is_dir() and not _FOREIGN.search(path)
        }

        @cache
        def files(name: str) -> str | None:
            if name not in entries:
                return None
            limits.refuse_past(
                entries[name].file_size, limits.SOURCE_CHARACTERS, f"{name} in {source}"
            )
            return decode(archive.read(entries[name]), f"{name} in {source}")

        sources = [name for name in entries if name.lower().endswith(".tex")]
        size = sum(entries[name].file_size for name in sources)
        limits.refuse_past(size, 5 * limits.SOURCE_CHARACTERS, f"The LaTeX source in {source}")
        mains = [name for name in sources if is_main(files(name) or "")]
        if not mains:
            raise InputError(
                f"{source} holds no LaTeX manuscript: unpack it, and name a file in it."
            )
        usual = [name for name in mains if posixpath.basename(name).lower() in _USUAL_NAMES]
        for choice in (usual, mains[:_MOST_MAINS]):
            found = {name: manuscript_of_project(files, name) for name in choice}
            best = {name: m for name, m in found.items() if m.is_abstract and m.text}
            if len(best) == 1 or (len(found) == 1 and choice == mains):
                return next(iter((best or found).values()))
        if len(usual) == 1 and not best:
            return found[usual[0]]
    raise InputError(
        f"{source} holds several manuscripts ({', '.join(best or mains)}): unpack it, and name one."
    )
