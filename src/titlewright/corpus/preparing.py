"""`prepare`: from piles of records to a corpus folder. Texts wait on disk, not in memory."""

import gzip
import json
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal

from titlewright.corpus.cards import claim_folder
from titlewright.corpus.duplicates import Duplicates
from titlewright.corpus.filters import Embeddings, TfIdf, TokenCounter
from titlewright.corpus.records import CorpusRecord, categories, corpus_record, is_withdrawn
from titlewright.corpus.splits import FORMAT, MANIFEST, SPLITS
from titlewright.corpus.stratify import LEAST_RECORDS, assign_splits, key_terms
from titlewright.errors import InputError
from titlewright.formats import read
from titlewright.formats.tables.cells import cell_text, to_json
from titlewright.records import Document
from titlewright.runtime.files import replacing, writing
from titlewright.runtime.progress import Meter
from titlewright.text.screening import refusal
from titlewright.text.words import words

_CHUNK = 512
_STRATUM = "stratum"


@dataclass(frozen=True, kw_only=True)
class CorpusPlan:
    text_column: str | None = None
    title_column: str | None = None
    categories: Sequence[str] = ()
    text_tokens: tuple[int, int] | None = None
    title_tokens: tuple[int, int] | None = None
    min_cosine: float | None = None
    cosine: Literal["tfidf", "embedding"] = "tfidf"
    #: The column to stratify by. With none, the titles' key terms.
    stratify: str | None = None
    limit: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Tally:
    read: int
    dropped: dict[str, int]
    splits: dict[str, int]


class _Pile:
    """Records in a temporary file, known by where they start in it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.places: list[int] = []
        self.dropped: Counter[str] = Counter()

    def add(self, record: CorpusRecord) -> None:
        self.places.append(self._file.tell())
        self._file.write(json.dumps(record).encode() + b"\n")

    def records(self, places: Sequence[int] | None = None) -> Iterator[CorpusRecord]:
        for place in self.places if places is None else places:
            self._file.seek(place)
            yield json.loads(self._file.readline())

    def keep(self, step: str, kept: Sequence[bool]) -> None:
        self.dropped[step] += len(kept) - sum(kept)
        self.places = [place for place, keep in zip(self.places, kept, strict=True) if keep]

    def filter(self, step: str, test: Callable[[list[str], list[str]], Sequence[bool]]) -> None:
        """Keep the records that pass `test`, which takes a chunk's titles and texts."""
        records = self.records()
        kept: list[bool] = []
        with Meter(f"Finding records {step}", len(self.places), "records") as meter:
            while chunk := list(islice(records, _CHUNK)):
                kept += map(bool, test([r["title"] for r in chunk], [r["abstract"] for r in chunk]))
                meter.advance(len(chunk))
        self.keep(step, kept)


def prepare(inputs: Sequence[Path], folder: Path, plan: CorpusPlan) -> Tally:
    sources = [
        read(path, text_column=plan.text_column, title_column=plan.title_column) for path in inputs
    ]
    claim_folder(folder)
    with writing(folder), tempfile.TemporaryFile(dir=folder) as file:
        pile = _Pile(file)
        count = _gather(chain.from_iterable(sources), pile, plan)
        _filter(pile, plan)
        if len(pile.places) < LEAST_RECORDS:
            causes = ", ".join(f"{n:,} {step}" for step, n in pile.dropped.items() if n)
            raise InputError(
                f"{len(pile.places)} of {count:,} records are left, and a split needs "
                f"{LEAST_RECORDS}. Dropped: {causes or 'none'}."
            )
        tally = Tally(count, dict(pile.dropped), _write_splits(pile, folder, plan))
    manifest = {"format": FORMAT, "inputs": [path.name for path in inputs], "plan": asdict(plan)}
    with replacing(folder / MANIFEST) as draft:
        draft.write_text(json.dumps(manifest | asdict(tally), indent=2) + "\n")
    return tally


def _gather(documents: Iterator[Document], pile: _Pile, plan: CorpusPlan) -> int:
    duplicates, count = Duplicates(), 0
    pile.dropped.update(dict.fromkeys(["unreadable", "with no title", "with no usable text"], 0))
    pile.dropped["exact duplicates"] = 0
    with Meter("Reading", None, "records") as meter:
        for document in documents:
            count += 1
            meter.advance()
            if reason := _reason_to_drop(document, plan):
                pile.dropped[reason] += 1
            elif not duplicates.add(document.title, document.text):
                pile.dropped["exact duplicates"] += 1
            else:
                record = corpus_record(document)
                stratum = document.fields.get(plan.stratify or "", record.get(plan.stratify or ""))
                pile.add(record | {_STRATUM: cell_text(stratum)})
    pile.keep("near duplicates", (~duplicates.near()).tolist())
    return count


def _reason_to_drop(document: Document, plan: CorpusPlan) -> str | None:
    if document.error:
        return "unreadable"
    if plan.categories and not any(
        wanted in (name, name.partition(".")[0])
        for name in categories(document.fields)
        for wanted in plan.categories
    ):
        return "in other categories"
    if not words(document.title):
        return "with no title"
    if (
        refusal(document)
        or is_withdrawn(document.text)
        or words(document.text[:2000]) == words(document.title)
    ):
        return "with no usable text"
    return None


def _filter(pile: _Pile, plan: CorpusPlan) -> None:
    if plan.text_tokens or plan.title_tokens:
        tokens = TokenCounter()
        pile.filter(
            "outside the text's token limits",
            lambda _, texts: tokens.within(texts, plan.text_tokens),
        )
        pile.filter(
            "outside the title's token limits",
            lambda titles, _: tokens.within(titles, plan.title_tokens),
        )
    if (least := plan.min_cosine) is not None:
        texts = (record["abstract"] for record in pile.records())
        measure = TfIdf(texts) if plan.cosine == "tfidf" else Embeddings()
        pile.filter(
            "below the cosine", lambda *pairs: [c >= least for c in measure.cosines(*pairs)]
        )
    if plan.limit and plan.limit < len(pile.places):
        chosen = set(random.Random(plan.seed).sample(pile.places, plan.limit))
        pile.keep("past the limit", [place in chosen for place in pile.places])


def _write_splits(pile: _Pile, folder: Path, plan: CorpusPlan) -> dict[str, int]:
    """Each split is shuffled, so its first records are a fair sample. Ids are made distinct."""
    if plan.stratify:
        strata = [record[_STRATUM] for record in pile.records()]
        if not any(strata):
            raise InputError(f"No record has a field '{plan.stratify}' to stratify by.")
    else:
        strata = key_terms([record["title"] for record in pile.records()])
    assigned = assign_splits(strata, plan.seed)
    ids: Counter[str] = Counter()
    for split in SPLITS:
        places = [place for place, s in zip(pile.places, assigned, strict=True) if s == split]
        random.Random(plan.seed).shuffle(places)
        with (
            replacing(folder / f"{split}.jsonl.gz") as draft,
            draft.open("wb") as raw,
            gzip.GzipFile("", "wb", 4, raw, mtime=0) as file,
        ):
            for record in pile.records(places):
                del record[_STRATUM]
                ids[record["id"]] += 1
                record["id"] += f"#{ids[record['id']]}" * (ids[record["id"]] > 1)
                file.write(to_json(record).encode("utf-8", "backslashreplace") + b"\n")
    return {split: assigned.count(split) for split in SPLITS}
