"""`titlewright prepare`."""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from titlewright.cli import flags
from titlewright.errors import UsageError

Tokens = Annotated[
    str | None, Option(metavar="MIN-MAX", help="Keep only lengths in this range of BART's tokens.")
]


def prepare(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Libraries, manuscripts or arXiv's dump.")
    ],
    folder: flags.Folder,
    category: Annotated[
        list[str] | None,
        Option(metavar="C", help="Keep this arXiv category or archive. Repeatable."),
    ] = None,
    text_tokens: Tokens = None,
    title_tokens: Tokens = None,
    min_cosine: Annotated[
        float | None,
        Option(min=0, max=1, metavar="X", help="Keep titles this close to their texts."),
    ] = None,
    cosine: Annotated[
        Literal["tfidf", "embedding"] | None,
        Option(help="How closeness is measured. Default: tfidf."),
    ] = None,
    method_a: Annotated[
        bool, Option("--method-a", help="Texts of 128-450 tokens, titles of 8-32, a cosine of 0.5.")
    ] = False,
    stratify: Annotated[
        str | None, Option(metavar="C", help="Stratify by this column. Default: by key terms.")
    ] = None,
    limit: flags.Limit = None,
    seed: flags.Seed = 0,
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Make a corpus: clean, drop duplicates, filter, and split 80/10/10."""
    from titlewright.corpus import preparing

    plan = preparing.CorpusPlan(
        text_column=text_column,
        title_column=title_column,
        categories=category or (),
        text_tokens=_range(text_tokens) or ((128, 450) if method_a else None),
        title_tokens=_range(title_tokens) or ((8, 32) if method_a else None),
        min_cosine=0.5 if min_cosine is None and (method_a or cosine) else min_cosine,
        cosine=cosine or "tfidf",
        stratify=stratify,
        limit=limit,
        seed=seed,
    )
    tally = preparing.prepare(inputs, folder, plan)
    print(f"{tally.read:>11,} read")
    for step, count in tally.dropped.items():
        print(f"{count:>11,} dropped: {step}")
    for split, count in tally.splits.items():
        print(f"{count:>11,} in {split}")


def _range(given: str | None) -> tuple[int, int] | None:
    if given is None:
        return None
    found = re.fullmatch(r"([0-9]{1,9})[-–:]([0-9]{1,9})", given)
    if not found or int(found[1]) > int(found[2]):
        raise UsageError(f"A range of tokens is like 128-450, not '{given}'.")
    return int(found[1]), int(found[2])
