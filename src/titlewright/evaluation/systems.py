"""The systems to compare: models, or files of titles made elsewhere."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from titlewright.corpus.seen import fingerprints, load_seen
from titlewright.corpus.splits import Pair
from titlewright.errors import InputError
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.detection import open_library
from titlewright.formats.output import TITLE
from titlewright.formats.source import SourceFile
from titlewright.loading.folders import ModelFolder, built_in_names, open_model
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.records import Document
from titlewright.runtime.cores import Device
from titlewright.runtime.digests import file_digest
from titlewright.runtime.progress import Meter
from titlewright.text.cleaning import one_line

_LABELLED = re.compile(r"(\w[\w .+-]*)=(.+)")
_TITLE_COLUMNS = (TITLE, "prediction", "generated_title", "title")


@dataclass
class SystemRun:
    """One title for each document; "" where none was made."""

    source: str
    titles: list[str]
    seconds: float | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SystemEntry:
    """Entries with one label are runs of one system."""

    label: str
    source: ModelFolder | SystemRun


def open_entry(given: str, pairs: Sequence[Pair], count: int) -> SystemEntry:
    """`[LABEL=]MODEL` or `[LABEL=]FILE`, for the first `count` of a split's `pairs`."""
    labelled = None if os.path.exists(given) else _LABELLED.fullmatch(given)
    label, name = labelled.groups() if labelled else (given, given)
    if name not in built_in_names() and os.path.isfile(name):
        titles = _read_titles(Path(name), pairs, count)
        return SystemEntry(label, SystemRun(f"{name}@{file_digest(Path(name))[:6]}", titles))
    return SystemEntry(label, open_model(name))


def run_model(
    folder: ModelFolder,
    pairs: Sequence[Pair],
    options: Options,
    workers: int | None,
    device: Device,
) -> SystemRun:
    pipeline = Pipeline.load(folder.name, workers=workers, device=device)
    titles = [""] * len(pairs)
    documents = enumerate(Document(id=pair.id, text=pair.text) for pair in pairs)
    start = time.perf_counter()
    with Meter(folder.name, len(pairs), "documents") as meter:
        for number, result in pipeline.results(documents, options):
            titles[number] = result.suggestions[0].title if result.suggestions else ""
            meter.advance()
    run = SystemRun(f"{folder.name}@{folder.revision}", titles, time.perf_counter() - start)
    if seen := int(np.isin(fingerprints(pair.text for pair in pairs), load_seen(folder)).sum()):
        run.warnings.append(
            f"{seen:,} of these {len(pairs):,} records are in the training data of {folder.name}, "
            "so its scores are too high."
        )
    return run


def _read_titles(path: Path, pairs: Sequence[Pair], count: int) -> list[str]:
    """Lined up by id where the file has ids, and otherwise by order."""
    source = SourceFile(path)
    rows = _table(path) if source.suffix not in (".txt", "") else _lines(source, len(pairs), count)
    ids = [pair.id for pair in pairs]
    if not all(key for key, _ in rows) or [key for key, _ in rows] in (ids, ids[:count]):
        if len(rows) not in (len(pairs), count):
            raise InputError(
                f"{path} has {len(rows):,} titles, but the split has {len(pairs):,} records."
            )
        return [one_line(title) for _, title in rows[:count]]
    by_id = dict(rows)
    if len(by_id) < len(rows):
        raise InputError(f"{path} has more than one title for the same id.")
    if missing := [key for key in ids[:count] if key not in by_id]:
        raise InputError(
            f"{path} has no title for {len(missing):,} of the split's ids, such as '{missing[0]}'."
        )
    return [one_line(by_id[key]) for key in ids[:count]]


def _lines(source: SourceFile, *counts: int) -> list[tuple[str, str]]:
    """A blank line is an empty title, unless it is one too many at the end."""
    lines = source.whole().removesuffix("\n").split("\n")
    while lines and not lines[-1].strip() and len(lines) not in counts:
        lines.pop()
    return [("", line) for line in lines]


def _table(path: Path) -> list[tuple[str, str]]:
    errors = []
    for column in _TITLE_COLUMNS:
        try:
            records = list(open_library(path, ColumnSpec(text=column)).records())
        except InputError as error:
            errors.append(error)
            continue
        if bad := next((record.error for record in records if record.error), None):
            raise InputError(f"{path}: {bad}")
        return [(record.id.strip(), record.text) for record in records]
    raise errors[0]
