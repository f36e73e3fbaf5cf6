"""Reading the splits of a corpus."""

import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from titlewright.errors import InputError
from titlewright.formats import read
from titlewright.text.cleaning import clean, quieten
from titlewright.text.screening import refusal
from titlewright.text.words import words

FORMAT = 1
MANIFEST = "corpus.json"
SPLITS = ("train", "validation", "test")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Pair:
    """A text and the title that its author gave it."""

    id: str
    title: str
    text: str
    group: str = ""


@dataclass(frozen=True)
class Corpus:
    """A folder of `train*`, `validation*` and `test*` files, or one file that is any split."""

    path: Path
    text_column: str | None = None
    title_column: str | None = None
    group_column: str | None = None

    def files(self, split: str) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        self.manifest()
        name = re.compile(rf"{re.escape(split)}(?:[-_][\w-]+)?\.[\w.]+")
        found = (path for path in self.path.iterdir() if name.fullmatch(path.name))
        return sorted(found, key=lambda path: (len(path.name), path.name))

    def has(self, split: str) -> bool:
        return self.path.is_dir() and bool(self.files(split))

    def manifest(self) -> dict[str, object]:
        """What `prepare` recorded. A folder without a manifest has format 1."""
        path = self.path / MANIFEST
        if not path.is_file():
            return {}
        try:
            content = dict(json.loads(path.read_bytes()))
            newer = content["format"] > FORMAT
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise InputError(f"{path} is damaged ({error}).") from error
        if newer:
            raise InputError(f"The corpus {self.path} has a newer format: upgrade Titlewright.")
        return content

    def pairs(self, split: str) -> list[Pair]:
        """The split's records that have both a title and a text, in order."""
        files = self.files(split)
        if not files:
            raise InputError(f"The corpus {self.path} has no '{split}' file, like {split}.jsonl.")
        pairs, records, titled = [], 0, 0
        for file in files:
            for document in read(
                file, text_column=self.text_column, title_column=self.title_column
            ):
                records += 1
                group = document.fields.get(self.group_column or "")
                if words(document.title):
                    titled += 1
                    if not refusal(document):
                        text = quieten(clean(document.text))
                        pairs.append(Pair(document.id, document.title, text, str(group or "")))
        where = f"{self.path} ({split})" if self.path.is_dir() else str(self.path)
        if not records:
            raise InputError(f"The corpus {where} is empty.")
        if not titled:
            raise InputError(f"No record of {where} has a title: name it with --title-column.")
        if not pairs:
            raise InputError(f"No record of {where} has both a title and a text to learn from.")
        if records > len(pairs):
            log.warning(
                "Left out %d records of %s with no title or text.", records - len(pairs), where
            )
        return pairs

    def training_pairs(self, reserve: int = 0) -> list[Pair]:
        """The training split without its last `reserve` pairs."""
        pairs = self.pairs("train")
        if reserve >= len(pairs):
            raise InputError(
                f"Reserving {reserve:,} of {len(pairs):,} pairs leaves none to train on."
            )
        if self.group_column and not any(pair.group for pair in pairs):
            raise InputError(f"No record of {self.path} has a field '{self.group_column}'.")
        return pairs[: len(pairs) - reserve]
