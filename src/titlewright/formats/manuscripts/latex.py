"""LaTeX manuscripts: where each journal's class puts the title and the abstract."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from titlewright.errors import InputError
from titlewright.formats import limits
from titlewright.formats.manuscripts.outline import Block, Manuscript, manuscript_of
from titlewright.formats.source import SourceFile, parsing
from titlewright.formats.tex.macros import Macros
from titlewright.formats.tex.source import MISSING, Files, Project
from titlewright.formats.tex.syntax import argument, arguments, optional
from titlewright.formats.tex.text import latex_to_text, unknown_commands
from titlewright.text.cleaning import one_line
from titlewright.text.screening import MAX_CHARACTERS, TOO_LONG

_TITLE = re.compile(r"\\(?:title|Title|TITLE|icmltitle|papertitle)\*?(?=\s*[\[{])")
_SUBTITLE = re.compile(r"\\subtitle(?=\s*[\[{])")
_ENVIRONMENT = re.compile(r"\\begin\s*\{((?:sci|one(?:col)?)?abstract\*?|summary)\}", re.I)
_COMMAND = re.compile(r"\\(?:abstract|Abstract|ABSTRACT)\*?(?![A-Za-z])")
_HEADING = re.compile(r"\\(chapter|section|subsection|subsubsection|paragraph)(?=\*?\s*[\[{])")
_LEVELS = ["", "chapter", "section", "subsection", "subsubsection", "paragraph"]
_MISSING = re.compile(re.escape(MISSING) + r"\{([^{}]*)\}")
_PARTS_OF_AA = 5  # Astronomy & Astrophysics: context, aims, methods, results, conclusions


def read_latex(source: SourceFile) -> Manuscript:
    root = source.path.resolve().parent

    def files(name: str) -> str | None:
        if name == source.path.name:
            return source.whole(limits.SOURCE_CHARACTERS)
        path = Path(root, name).resolve()  # Resolved, so that no link leads out of the folder.
        inside = path.is_relative_to(root) and path.is_file()
        return SourceFile(path).whole(limits.SOURCE_CHARACTERS) if inside else None

    with parsing(source, "LaTeX file"):
        return manuscript_of_project(files, source.path.name)


def manuscript_of_project(files: Files, main: str) -> Manuscript:
    project, macros = Project(files, main), Macros()
    flat = project.flattened()
    for style in project.styles.values():
        macros.collect(style)
    source = macros.collect(flat).partition(r"\end{document}")[0]
    parts = (_command_argument(source, command) for command in (_TITLE, _SUBTITLE))
    title = ": ".join(filter(None, (one_line(_text(macros.expand(part))) for part in parts)))

    abstract = macros.expand(_abstract(source))
    if lost := _MISSING.findall(abstract):
        raise InputError(
            f"The abstract is in '{lost[0]}', which is not in the manuscript's folder."
        )
    if text := one_line(_text(abstract)):
        found, used = manuscript_of([Block(text, role="abstract")], title), abstract
    else:
        used = macros.expand(source.rpartition(r"\begin{document}")[2])
        found = manuscript_of(list(_blocks(used)), title, one_line(_text(_abstract(used))))
    return replace(found, notes=(*found.notes, *_notes(source, used if text else "", found)))


def _notes(source: str, abstract: str, found: Manuscript) -> Iterator[str]:
    unknown = unknown_commands(abstract)
    if (lost := _MISSING.findall(source)) and (unknown or not found.is_abstract):
        yield f"Not in the manuscript's folder, so left out: {', '.join(lost[:5])}."
    if unknown:
        yield "Undefined macros were left out: " + ", ".join(f"\\{n}" for n in unknown[:5]) + "."


def _text(source: str) -> str:
    if len(source) > 2 * MAX_CHARACTERS:
        raise InputError(TOO_LONG)
    return latex_to_text(_MISSING.sub("", source))


def _command_argument(source: str, command: re.Pattern[str]) -> str:
    found = command.search(source)
    return arguments(source, found.end(), 1)[0][0] if found else ""


def _abstract(source: str) -> str:
    if begin := _ENVIRONMENT.search(source):
        end = re.compile(rf"\\end\s*\{{{re.escape(begin.group(1))}\}}").search(source, begin.end())
        if not end:
            raise ValueError(f"{begin.group()} is never ended")
        option, start = optional(source, begin.end())
        return source[start if option is not None else begin.end() : end.start()]
    if not (command := _COMMAND.search(source)):
        return ""
    if (end_place := source.find(r"\endabstract", command.end())) > 0:
        return source[command.end() : end_place]
    parts: list[str] = []
    place = optional(source, command.end())[1]
    while len(parts) < _PARTS_OF_AA and (brace := re.compile(r"\s*(?=\{)").match(source, place)):
        part, place = argument(source, brace.end())
        parts.append(part)
    return " ".join(parts if len(parts) == _PARTS_OF_AA else parts[:1])


def _blocks(body: str) -> Iterator[Block]:
    if len(body) > 2 * MAX_CHARACTERS:
        raise InputError(TOO_LONG)
    for command in (_TITLE, _SUBTITLE):
        if found := command.search(body):
            body = body[: found.start()] + body[arguments(body, found.end(), 1)[1] :]
    place = 0
    while True:
        heading = _HEADING.search(body, place)
        section = body[place : heading.start() if heading else None]
        yield from map(Block, _text(section).split("\n\n"))
        if not heading:
            return
        (name,), place = arguments(body, heading.end(), 1)
        yield Block(_text(name), _LEVELS.index(heading.group(1)))
