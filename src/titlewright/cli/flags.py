"""Flags that several commands share. Those that shape a title come from `options.py`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Model = Annotated[
    str, Option("--model", "-m", metavar="M", help="A built-in model, a model folder, or NAME@URL.")
]
Selector = Annotated[
    str | None, Option(metavar="MODEL", help="The ordered model whose selector another is to use.")
]
File = Annotated[
    str | None, Argument(metavar="[FILE|-]", help="A manuscript, or - for standard input.")
]
Text = Annotated[str | None, Option(metavar="T", help="The text itself.")]
Device = Annotated[Literal["cpu", "cuda"], Option(help="Where the model runs.")]
Ray = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run on a Ray cluster: HOST:PORT, auto, or local to start one."),
]
Workers = Annotated[int | None, Option(metavar="N", help="How many cores to use. Default: all.")]
TextColumn = Annotated[
    str | None, Option(metavar="C", help="The column with the text. Default: found by its name.")
]
TitleColumn = Annotated[
    str | None, Option(metavar="C", help="The column with the title. Default: found by its name.")
]
Resume = Annotated[bool, Option("--resume", help="Go on with an interrupted run.")]
Format = Annotated[Literal["text", "json"], Option("--format", help="How to print the result.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="Fixes every random choice.")]
Corpus = Annotated[
    Path, Argument(metavar="CORPUS", help="A corpus folder, or one file of records.")
]
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to make.")]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use at most this many records.")]
