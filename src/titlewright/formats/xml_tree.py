"""XML, streamed, with no entity expanded and nothing fetched."""

import html.entities
import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from titlewright.errors import InputError
from titlewright.formats import limits
from titlewright.formats.library import add_field
from titlewright.formats.positions import fraction, settled, subscript, superscript
from titlewright.formats.source import SourceFile
from titlewright.text.cleaning import one_line

_CHUNK = 1 << 16
_DEPTH = 200
# The characters that publishers' DTDs name.
_ENTITIES = {name.rstrip(";"): text for name, text in html.entities.html5.items()}
_INLINE = frozenset("i b u sub sup italic bold sc style underline math ext-link".split())
_BLOCKS = frozenset("p sec AbstractText list-item break".split())
_SCRIPTS = {"sub": subscript, "sup": superscript}
_MATHML_SCRIPTS = {"msub": [subscript], "msup": [superscript], "msubsup": [subscript, superscript]}


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


class _Records(TreeBuilder):
    """Hands over each record as it ends, and keeps none in the tree."""

    def __init__(self, is_record: Callable[[Element], bool]) -> None:
        super().__init__()
        self._is_record = is_record
        self._open: list[Element] = []
        self.ready: list[Element] = []

    def start(self, tag: Any, attributes: Any, /) -> Element:
        self._open.append(super().start(tag, attributes))
        limits.refuse_past(len(self._open), _DEPTH, "The nesting of XML elements", "levels")
        return self._open[-1]

    def end(self, tag: str, /) -> Element:
        element = super().end(tag)
        self._open.pop()
        if self._is_record(element):
            self.ready.append(element)
            if self._open:
                self._open[-1].remove(element)
        return element


def elements(source: SourceFile, is_record: Callable[[Element], bool]) -> Iterator[Element]:
    records = _Records(is_record)
    parser: Any = DefusedXMLParser(target=records)
    parser.entity.update(_ENTITIES)
    try:
        with source.text() as file:
            chunk = file.read(_CHUNK).lstrip()
            while chunk:
                parser.feed(chunk)
                yield from records.ready
                records.ready.clear()
                chunk = file.read(_CHUNK)
        parser.close()
        yield from records.ready
    except DefusedXmlException as error:
        raise InputError(f"{source} declares XML entities, which are never expanded.") from error
    except ParseError as error:
        raise InputError(f"{source} is malformed or truncated XML ({error}).") from error


def find_all(element: Element, path: str) -> list[Element]:
    """`findall`, in any namespace."""
    return element.findall(re.sub(r"(?<![\w@'=-])(?=[A-Za-z])", "{*}", path))


def text_of(*parts: Element, skip: Callable[[Element], bool] = lambda _: False) -> str:
    """The text of elements, through their inline tags."""

    return one_line(settled(" ".join(marked_text(part, skip) for part in parts)))


def marked_text(element: Any, skip: Callable[[Element], bool] = lambda _: False) -> str:
    """The text of an XML or HTML element, ready to be `settled`."""
    name = name_of(element).rpartition(":")[2]  # HTML keeps the "mml:"
    if not len(element) and name not in _SCRIPTS and name not in _BLOCKS:
        return str(element.text or "")
    has_mathml = name == "alternatives" and any(name_of(child) == "math" for child in element)
    pieces, children = [element.text or ""], []
    for child in element:
        tag = name_of(child)
        if not (skip(child) or tag.startswith("annotation") or (has_mathml and tag != "math")):
            if tag in _SCRIPTS and "\n" in pieces[-1][len(pieces[-1].rstrip()) :]:
                pieces[-1] = pieces[-1].rstrip()  # pretty-printing parts β from its 2
            children.append(marked_text(child, skip))
            pieces.append(children[-1])
        pieces.append(child.tail or "")
    if name in _SCRIPTS:
        return _SCRIPTS[name]("".join(pieces))
    if name == "mfrac" and len(children) == 2:
        return fraction(*children)
    if name in _MATHML_SCRIPTS and len(children) == 1 + len(_MATHML_SCRIPTS[name]):
        base, *scripts = map(str.strip, children)
        return base + "".join(f(s) for f, s in zip(_MATHML_SCRIPTS[name], scripts, strict=True))
    if name == "msqrt":
        return f"√({''.join(children).strip()})"
    return f" {''.join(pieces)} " if name in _BLOCKS else "".join(pieces)


def flattened(record: Element) -> dict[str, Any]:
    """Every text and attribute in a record, named by its path."""
    fields: dict[str, Any] = {}

    def visit(element: Element, path: str) -> None:
        for key, value in element.attrib.items():
            if "XMLSchema-instance" not in key:
                add_field(fields, f"{path}@{key.rpartition('}')[2]}", value)
        mixed = (element.text or "").strip() or any((child.tail or "").strip() for child in element)
        if mixed or all(name_of(child) in _INLINE for child in element):
            if text := text_of(element):
                add_field(fields, path or name_of(element), text)
        else:
            for child in element:
                visit(child, f"{path}/{name_of(child)}".lstrip("/"))

    visit(record, "")
    return fields
