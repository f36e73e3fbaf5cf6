"""The rating study of Jin and Hauptmann: a blind sheet for people, and what they made of it."""

import csv
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from titlewright.errors import InputError, OutputError
from titlewright.evaluation.intervals import interval, paired_test
from titlewright.evaluation.report import Report
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.detection import open_library
from titlewright.formats.tables.cells import cell_text, guarded
from titlewright.runtime.digests import digest
from titlewright.runtime.files import replacing
from titlewright.text.casing import sentence_case
from titlewright.text.spellings import Spellings

AUTHORS = "(the authors)"
RATING = "rating (5 very good, 4 good, 3 ok, 2 bad, 1 extremely bad)"
_SHOWN = 30_000  # a spreadsheet's cell holds little more


@dataclass(frozen=True)
class _Item:
    """A title to rate, and the systems that wrote it."""

    document: int
    title: str
    systems: list[str]


def _items(report: Report) -> dict[str, _Item]:
    """Items by a code that hides their system. All get one case style, which would reveal it."""
    items: dict[str, _Item] = {}
    for place, document in enumerate(report["documents"]):
        spellings = Spellings(document["text"])
        titles = {label: runs[0] for label, runs in document["titles"].items()}
        for label, title in (titles | {AUTHORS: document["title"]}).items():
            code = "t" + digest(document["text"], " ".join(title.lower().rstrip(".").split()))[:11]
            shown = sentence_case(title.rstrip("."), spellings)
            items.setdefault(code, _Item(place, shown, [])).systems.append(label)
    return items


def export_sheet(report: Report, path: Path, *, records: int, seed: int) -> int:
    """Write a CSV of `records` texts at random, each with its titles in random order."""
    if path.exists():
        raise OutputError(f"{path} is already there, and may hold ratings: choose another name.")
    rng, by_document = random.Random(seed), defaultdict(list)
    for code, item in _items(report).items():
        by_document[item.document].append((code, item.title))
    rows = [
        [code, guarded(report["documents"][place]["text"][:_SHOWN]), guarded(title), ""]
        for place in rng.sample(list(by_document), min(records, len(by_document)))
        for code, title in rng.sample(by_document[place], len(by_document[place]))
    ]
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([["id", "text", "title", RATING], *rows])
    return len(rows)


def summarise(report: Report, sheets: Sequence[Path], seed: int) -> dict[str, Any]:
    """Each system's mean rating over texts, and how far the raters agree. A sheet is one rater."""
    items, by_item = _items(report), defaultdict(list)
    for sheet in sheets:
        for code, rating in _read_sheet(sheet, items).items():
            by_item[code].append(rating)
    by_system: dict[str, dict[int, float]] = defaultdict(dict)
    for code, ratings in sorted(by_item.items()):
        for label in items[code].systems:
            by_system[label][items[code].document] = float(np.mean(ratings))

    baseline, systems = by_system.get(report["baseline"], {}), []
    for label in [*(system["label"] for system in report["systems"]), AUTHORS]:
        if rated := by_system.get(label):
            both = np.array([(rated[i], baseline[i]) for i in rated if i in baseline])
            compared = label != report["baseline"] and both.size
            systems.append(
                {
                    "label": label,
                    "texts": len(rated),
                    "rating": interval(np.array(list(rated.values())), seed),
                    "against_baseline": paired_test(both[:, 0], both[:, 1], seed)
                    if compared
                    else None,
                }
            )
    shared = [ratings for ratings in by_item.values() if len(ratings) > 1]
    return {
        "raters": len(sheets),
        "baseline": report["baseline"],
        "systems": systems,
        "shared_titles": len(shared),
        "alpha": krippendorff_alpha(shared),
    }


def krippendorff_alpha(units: Sequence[Sequence[int]]) -> float | None:
    """Agreement on an interval scale: 1 is perfect, 0 is chance. Units have 2 ratings or more."""
    values = np.array([value for unit in units for value in unit], float)
    if not values.size or not values.var():
        return None
    observed = sum(len(unit) * np.var(unit, ddof=1) for unit in units) / len(values)
    return float(1 - observed / values.var(ddof=1))


def _read_sheet(path: Path, items: Mapping[str, _Item]) -> dict[str, int]:
    ratings: dict[str, int] = {}
    for record in open_library(path, ColumnSpec(text="text")).records():
        code = record.id.strip()
        if record.error or code not in items:
            cause = record.error or f"the id '{code}' is not from this report."
            raise InputError(f"Can't read {path}: {cause}")
        given = [
            v for name, v in record.fields.items() if name.strip().lower().startswith("rating")
        ]
        if not (text := cell_text(given[0]).strip() if given else ""):
            continue
        if text[0] not in "12345" or text[1:] not in ("", ".0", ",0", ".00", ",00"):
            raise InputError(f"{path} rates {code} as '{text}': a rating is 1, 2, 3, 4 or 5.")
        if ratings.setdefault(code, int(text[0])) != int(text[0]):
            raise InputError(f"{path} rates {code} twice: give each rater a sheet of their own.")
    if not ratings:
        raise InputError(f"{path} holds no ratings.")
    return ratings
