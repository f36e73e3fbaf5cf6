"""A document as a corpus record, with what arXiv's metadata dump needs."""

import re
from collections.abc import Mapping
from typing import Any

from titlewright.formats.library import as_text
from titlewright.records import Document
from titlewright.text.cleaning import one_line

CorpusRecord = dict[str, Any]

_ARCHIVES = {
    "cs": "cs",
    "math": "math",
    "math-ph": "math",
    "astro-ph": "astronomy",
    "stat": "statistics",
    "eess": "engineering",
    "econ": "economics",
    "q-fin": "economics",
    "q-bio": "biomedicine",
}
_USUAL = {
    "field": ("field", "subject", "category"),
    "venue": (
        "venue",
        "journal",
        "source title",
        "publication title",
        "container-title",
        "booktitle",
        "jf",
        "jo",
        "jt",
        "so",
        "t2",
    ),
    "year": ("year", "publication year", "py", "y1", "dp", "issued", "date", "dc.date.issued"),
    "license": ("license", "licence", "rights", "dc.rights"),
}
_NOTICE = re.compile(
    r"(?:this (?:paper|article|manuscript|submission|preprint|work) (?:has been|is|was) |paper )"
    r"(?:temporarily )?(?:withdrawn|retracted|removed)|withdrawn\b",
    re.I,
)


def corpus_record(document: Document) -> CorpusRecord:
    fields = {name.strip().lower(): value for name, value in document.fields.items()}
    usual = {
        key: next(filter(None, (as_text(fields.get(name)) for name in names)), "")
        for key, names in _USUAL.items()
    }
    record = {
        "id": document.id,
        "title": document.title,
        "abstract": one_line(document.text),
        **usual,
    }
    if (listed := categories(fields)) and ("versions" in fields or "update_date" in fields):
        record |= {
            "id": f"arxiv:{document.id}",
            "field": _ARCHIVES.get(listed[0].partition(".")[0], "physics"),
            "venue": listed[0],
            "year": as_text([fields.get("versions"), fields.get("update_date")]),
        }
    year = re.search(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)", record["year"])
    return record | {"year": year and int(year.group())}


def categories(fields: Mapping[str, Any]) -> list[str]:
    """A record's arXiv categories, the primary one first."""
    return as_text(fields.get("categories")).split()


def is_withdrawn(text: str) -> bool:
    return len(text) < 500 and _NOTICE.match(text) is not None
