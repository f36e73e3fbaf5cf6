"""A folder of manuscripts, or of a library's shards."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from titlewright.errors import InputError
from titlewright.formats.library import Library, Record
from titlewright.formats.shards import open_shards, shards_among

_SUFFIXES = set(
    ".tex .zip .docx .doc .rtf .odt .pdf .md .markdown .qmd .rmd .xml .nxml .html .htm .txt".split()
)
_COLUMNS = ("file", "title", "abstract")


def input_files(path: Path) -> list[Path]:
    """A file itself; or under a folder, the shards, or what may be manuscripts or their parts."""
    if not path.is_dir():
        return [path]
    shards, manuscripts = _contents(path)
    return shards or manuscripts


def _contents(path: Path) -> tuple[list[Path], list[Path]]:
    found = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        found += [Path(folder, name) for name in names if not name.startswith((".", "~$"))]
    files = sorted(filter(os.path.isfile, found))
    manuscripts = [f for f in files if f.suffix.lower() in _SUFFIXES and os.access(f, os.R_OK)]
    return shards_among(files, manuscripts), manuscripts


def open_folder(folder: Path, open_file: Callable[[Path], Library]) -> Library:
    """A record for each manuscript. One that can't be read is a record that says why."""
    shards, files = _contents(folder)
    if shards:
        return open_shards(folder, shards, open_file)
    parts = _latex_parts(files)
    files = [file for file in files if file not in parts]
    if not files:
        raise InputError(f"The folder {folder} holds no manuscripts, and no shards.")

    def records() -> Iterator[Record]:
        for file in files:
            name = file.relative_to(folder).as_posix()
            try:
                library = open_file(file)
                if not library.is_manuscript:
                    raise InputError(f"{file} is a library, not a manuscript: title it by itself.")
                found = list(library.records())
            except InputError as error:
                found = [Record({}, error=str(error).replace(str(file), name))]
            for record in found:
                fields = dict.fromkeys(_COLUMNS, "") | record.fields | {"file": name}
                yield replace(record, fields=fields, id=name)

    return Library("folder", records, _COLUMNS, is_manuscript=True)


def _latex_parts(files: list[Path]) -> set[Path]:
    """The .tex files with no preamble that lie in or under the folder of one that has."""
    sources = [file for file in files if file.suffix.lower() == ".tex"]
    mains = {file for file in sources if _has_preamble(file)}
    projects = {main.parent for main in mains}
    return {file for file in sources if file not in mains and projects.intersection(file.parents)}


def _has_preamble(file: Path) -> bool:
    from titlewright.formats.source import SourceFile
    from titlewright.formats.tex.source import is_main

    try:
        return is_main(SourceFile(file).start())
    except InputError:
        return True  # so that it is listed, with its error
