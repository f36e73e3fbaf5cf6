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
from titlewright.formats.source import SourceFile
from titlewright.text.cleaning import one_line

_CHUNK = 1 << 16
_DEPTH = 200
_INLINE = frozenset("i b u sub sup italic bold sc style underline math ext-link".split())
_BLOCKS = frozenset("p sec AbstractText list-item break".split())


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
    parser.entity.update(html.entities.entitydefs)  # the characters that publishers' DTDs name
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

    def pieces(element: Element) -> Iterator[str]:
        name = name_of(element)
        yield " " * (name in _BLOCKS) + "\0" * (name in ("sub", "sup")) + (element.text or "")
        for child in element:
            if not skip(child):
                yield from pieces(child)
            yield child.tail or ""
        yield " " * (name in _BLOCKS)

    text = " ".join("".join(pieces(part)) for part in parts)
    return one_line(re.sub(r"(?:\n\s*)?\0", "", text))  # pretty-printing parts β from its 2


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
