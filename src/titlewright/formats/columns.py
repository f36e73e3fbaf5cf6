"""Finding a table's header, and the columns that hold the text, the title and the id."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from titlewright.errors import InputError
from titlewright.formats.library import Record, Records, as_text

# Each tier outranks the ones after it. Names are compared without case, spaces or punctuation.
_TEXT = (
    """abstract abstracts abstractnote abstracttext ab dcdescriptionabstract dctermsabstract
    paperabstract articleabstract resumen resumo résumé zusammenfassung 摘要""",
    """text summary body content fulltext article story document description dcdescription
    dctermsdescription n2""",
)
_TITLE = (
    "title dctitle dctermstitle articletitle documenttitle ti headline titre título 标题 题目",
    "papertitle itemtitle primarytitle titleprimary t1 titel",
)
# Web of Science's ID column holds keywords.
_ID = ("ut utuniquewosid", "id", "key eid pmid lensid recordid uuid", "doi")
_KINDS = [frozenset(" ".join(tiers).split()) for tiers in (_TEXT, _TITLE, _ID)]
_QUALIFIER = re.compile(r"\[[\w-]*\]$")  # DSpace's dc.title[en_US]
_SHOWN, _LONGEST_NAME = 60, 200


def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", _QUALIFIER.sub("", str(name).strip()[:_LONGEST_NAME]).lower())


def _usual(names: Iterable[str], tiers: Sequence[str]) -> list[str]:
    """The columns with a name from the best tier that has any."""
    plain = {name: _plain(name) for name in names}
    known = (set(tier.split()) for tier in tiers)
    found = ([name for name in plain if plain[name] in tier] for tier in known)
    return next(filter(None, found), [])


@dataclass(frozen=True)
class Columns:
    """Columns that differ only in a language tag are one: the first that is filled counts."""

    text: Sequence[str]
    title: Sequence[str]
    id: Sequence[str]

    def record(self, fields: dict[str, Any], error: str = "") -> Record:
        text = next((fields[name] for name in self.text if fields.get(name) is not None), None)
        if isinstance(text, int | float) and text == text and not error:
            error = f"The field '{self.text[0]}' holds {text!r}, not text."
        return Record(
            fields,
            id=_first(fields, self.id),
            title=_first(fields, self.title),
            text=_first(fields, self.text),
            title_field=self.title[0] if self.title else "title",
            error=error,
        )


@dataclass(frozen=True)
class ColumnSpec:
    """The columns that the caller named."""

    text: str | None = None
    title: str | None = None

    def among(self, names: Sequence[str], source: object) -> Columns:
        text = self._named(self.text, names, source) or _usual(names, _TEXT)
        if not text:
            raise InputError(
                f"{source} has no abstract or text column. Name one with --text-column: "
                f"{_listed(names)}."
            )
        if len({_QUALIFIER.sub("", name) for name in text}) > 1:
            raise InputError(
                f"{source} has several text columns ({_listed(text)}). "
                f"Name one with --text-column: {_listed(names)}."
            )
        title = self._named(self.title, names, source) or _usual(names, _TITLE)
        return Columns(text, [name for name in title if name not in text], _usual(names, _ID))

    def has_text(self, names: Sequence[str]) -> bool:
        if self.text is None:
            return bool(_usual(names, _TEXT))
        return _plain(self.text) in map(_plain, names)

    def applied(self, records: Records, source: object) -> Records:
        """For formats with fixed fields: take the text and the title from any named ones."""
        if self.text is None and self.title is None:
            return records
        names = list({name: None for record in islice(records(), 1000) for name in record.fields})
        text, title = (self._named(name, names, source) for name in (self.text, self.title))

        def chosen() -> Iterator[Record]:
            for record in records():
                if text:
                    record.text = _first(record.fields, text)
                if title:
                    record.title, record.title_field = _first(record.fields, title), title[0]
                yield record

        return chosen

    def header_score(self, row: Sequence[object]) -> tuple[int, int]:
        """How much a row looks like a header: by the names that we know, then by its cells."""
        names = [str(cell) for cell in row if cell is not None and str(cell).strip()]
        plain = set(map(_plain, names))
        named = {_plain(name) for name in (self.text, self.title) if name} & plain
        known = len(named) + sum(not plain.isdisjoint(kind) for kind in _KINDS)
        return known, len(names)

    def header_row(self, rows: Sequence[Sequence[object]]) -> int:
        """The place of the header among a table's first rows, past any caption or query."""
        scores = [self.header_score(row) for row in rows]
        widest = max(width for _, width in scores)
        wide = [i for i, (_, width) in enumerate(scores) if width * 2 > widest]
        known = [i for i, (count, _) in enumerate(scores) if count]
        return max(known, key=lambda i: (scores[i][0], i in wide, -i)) if known else [*wide, 0][0]

    @staticmethod
    def _named(name: str | None, names: Sequence[str], source: object) -> list[str]:
        if name is None:
            return []
        found = [name] if name in names else [n for n in names if _plain(n) == _plain(name)]
        if not found:
            raise InputError(f"{source} has no column '{name}'. Its columns are: {_listed(names)}.")
        return found


def column_names(header: Sequence[object]) -> list[str]:
    """A distinct name for each cell of a header, up to the last that is filled."""
    cells = ["" if cell is None else str(cell) for cell in header]
    while cells and not cells[-1].strip():
        cells.pop()
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, start=1):
        name = cell if cell.strip() else f"column {place}"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)


def table_record(columns: Columns, names: Sequence[str], row: Sequence[Any], empty: Any) -> Record:
    """A row under its header. Filled cells past the header's end are kept, under new names."""
    fields = dict(zip(names, row, strict=False))
    if len(row) != len(names):
        fields |= dict.fromkeys(names[len(row) :], empty)
        extra = enumerate(row[len(names) :], start=len(names) + 1)
        fields |= {f"column {place}": cell for place, cell in extra if cell not in ("", None)}
    return columns.record(fields)


def _first(fields: Mapping[str, Any], names: Sequence[str]) -> str:
    for name in names:
        if (text := as_text(fields.get(name))) and not text.isspace():
            return text
    return ""


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(" ".join(name.split())[:_SHOWN] for name in names[:_SHOWN])
    return shown + (", …" if len(names) > _SHOWN else "")
