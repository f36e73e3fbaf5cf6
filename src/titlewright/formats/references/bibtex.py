"""BibTeX. Entries are written back as they stood, with the suggestion in a field for notes."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ParsingFailedBlock, String

from titlewright.errors import InputError
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.library import Library, Record, add_field, as_text, unreadable
from titlewright.formats.output import Output, Titled, open_output
from titlewright.formats.source import SourceFile
from titlewright.formats.tex.syntax import UnclosedError, argument
from titlewright.formats.tex.text import field_to_text
from titlewright.text.spellings import is_coined
from titlewright.text.words import MATHS

# Zotero imports each of these as a note, and BibTeX's usual styles print none.
_NOTE_FIELDS = ("annote", "comment", "review", "notes")
_ESCAPES = {char: f"\\{char}" for char in "%&#_$"} | {
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
# With no closing brace or quote after it, a % is in no value.
_LAST_COMMENTS = re.compile(r'[ \t\n]?%[^}"]*\Z')
_PIECE = re.compile(r'\s*(?:"((?:[^"{]|\{(?:[^{}]|\{[^{}]*\})*\})*)"|([^\s#{"]+)|(?=\{))')

logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


def open_bibtex(source: SourceFile, spec: ColumnSpec) -> Library:
    strings: dict[str, str] = {}
    records: list[Record] = []
    between: list[str] = []  # before each record, and after the last: comments and @strings
    pending = ""
    for block in parse_string(source.whole(), parse_stack=[]).blocks:
        entry = getattr(block, "ignore_error_block", None) or block  # a repeated key is no fault
        raw = block.raw or ""
        if isinstance(entry, String):
            strings[entry.key.lower()] = _value(entry.value, strings)
        if isinstance(entry, Entry):
            records.append(_record(entry, raw, strings))
        elif isinstance(entry, ParsingFailedBlock):
            line = (block.start_line or 0) + 1
            error = f"The entry at line {line} is malformed: a brace, quote or comma is missing."
            records.append(unreadable(raw, error))
        else:
            pending += f"{raw}\n\n"
            continue
        between.append(pending)
        pending = ""
    if not records:
        raise InputError(f"{source} holds no BibTeX entries.")

    def stored() -> Iterator[Record]:
        return iter(records)

    layout = {"between": [*between, pending]}
    return Library("bibtex", spec.applied(stored, source), layout=layout, plain=field_to_text)


def _record(entry: Entry, raw: str, strings: Mapping[str, str]) -> Record:
    fields: dict[str, Any] = {"entry_type": entry.entry_type, "key": entry.key}
    for field in entry.fields:
        add_field(fields, _name(field.key), _value(field.value, strings))
    text = as_text(fields.get("abstract") or fields.get("abstractnote"))
    return Record(fields, entry.key, as_text(fields.get("title")), text, source=raw)


def _name(key: str) -> str:
    """The parser takes the comment lines before a field for part of its key."""
    return key.rpartition("\n")[2].strip().lower()


def _value(raw: str, strings: Mapping[str, str]) -> str:
    """A field's value without its braces or quotes, with @strings filled in and joined."""
    pieces, place = [], 0
    while piece := _PIECE.match(raw, place):
        quoted, name = piece.groups()
        text, place = (quoted if name is None else strings.get(name.lower(), name)), piece.end()
        if text is None:
            try:
                text, place = argument(raw, place)
            except UnclosedError:
                return raw[1:-1]
        pieces.append(text)
        if not (joint := re.compile(r"\s*#").match(raw, place)):
            break
        place = joint.end()
    return "".join(pieces) if not raw[place:].strip() else raw[1:-1]


def write_bibtex(path: Path, output: Output, records: Iterable[Titled]) -> None:
    between = iter(output.library.layout["between"])
    with open_output(path, output) as file:
        for titled in records:
            file.write(f"{next(between)}{_entry(titled)}\n\n")
        file.write(next(between, ""))


def _entry(titled: Titled) -> str:
    record, source = titled.record, titled.record.source
    if record.error or not titled.remarks():
        return source
    if titled.fills:
        title = escaped(titled.titles[0], protect=True)
        source = _with_field(source, record.title_field, title)
    name = next((name for name in _NOTE_FIELDS if name not in record.fields), _NOTE_FIELDS[0])
    earlier = as_text(record.fields.get(name))
    return _with_field(source, name, "\n".join([earlier, *map(escaped, titled.remarks())]).strip())


def _with_field(source: str, name: str, value: str) -> str:
    """The entry with one field set, and every other character as it was."""
    block = parse_string(source, parse_stack=[]).blocks[0]
    entry: Any = getattr(block, "ignore_error_block", None) or block
    for field in entry.fields:
        if _name(field.key) == name:
            old = re.compile(rf"(,\s*{re.escape(field.key)}\s*=\s*){re.escape(field.value)}")
            return old.sub(lambda found: f"{found.group(1)}{{{value}}}", source, count=1)
    body = source[:-1].rstrip()
    end = found.start() if (found := _LAST_COMMENTS.search(body)) else len(body)
    return f"{body[:end].rstrip().rstrip(',')},{body[end:]}\n  {name} = {{{value}}}\n{source[-1]}"


def escaped(text: str, *, protect: bool = False) -> str:
    """Text as a BibTeX value. `protect` keeps styles from changing the case of acronyms."""
    parts = re.split(f"({MATHS.pattern})", text)
    for place, part in enumerate(parts):
        if place % 2 and _is_sound_maths(part):
            continue
        words = re.split(r"(\w+)", part)
        parts[place] = "".join(
            f"{{{word}}}"
            if protect and word.isalnum() and is_coined(word)
            else "".join(_ESCAPES.get(char, char) for char in word)
            for word in words
        )
    return "".join(parts)


def _is_sound_maths(maths: str) -> bool:
    """Whether it holds only balanced braces and no comment, and no command that reads or runs."""
    depths = list(accumulate((char == "{") - (char == "}") for char in maths))
    risky = re.search(
        r"[%#@]|\\[{}]|\^\^|\\(?:input|include|write|def|csname|open|read|catcode)", maths
    )
    return min(depths) >= 0 and depths[-1] == 0 and not risky
