"""`titlewright batch`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from titlewright.cli import flags
from titlewright.cli.console import resumable, tell
from titlewright.errors import needing


def batch(
    library: Annotated[
        Path,
        typer.Argument(metavar="INPUT", help="A library, or a folder of shards or manuscripts."),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUTPUT",
            help="A file, whose suffix picks the format; or a folder, for shards.",
        ),
    ],
    n: flags.Count = 1,
    model: flags.Model = "science",
    max_words: flags.MaxWords = None,
    max_chars: flags.MaxChars = None,
    case: flags.Case = None,
    include: flags.Include = None,
    avoid: flags.Avoid = None,
    start_with: flags.StartWith = None,
    style: flags.Style = None,
    sentences: flags.Sentences = None,
    selector: flags.Selector = None,
    fast: flags.Fast = False,
    raw: flags.Raw = False,
    fill_missing: Annotated[
        bool,
        typer.Option("--fill-missing", help="Title only untitled records, in their title field."),
    ] = False,
    resume: flags.Resume = False,
    workers: flags.Workers = None,
    device: flags.Device = "cpu",
    ray: flags.Ray = None,
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Title every record of a library, keeping all its fields."""
    from titlewright.batch.job import BatchJob, run_batch
    from titlewright.formats.columns import ColumnSpec
    from titlewright.options import Options
    from titlewright.titler import Titler

    job = BatchJob(
        input=library,
        output=output,
        options=Options(
            n=n,
            max_words=max_words,
            max_chars=max_chars,
            case=case,
            include=include or (),
            avoid=avoid or (),
            start_with=start_with,
            style=style,
            sentences=sentences,
            fast=fast,
            raw=raw,
        ),
        spec=ColumnSpec(text_column, title_column),
        fill_missing=fill_missing,
        resume=resume,
    )
    with resumable():
        if ray is None:
            load = partial(Titler.load, model, selector=selector, workers=workers, device=device)
            counts = run_batch(job, load)
        else:
            with needing("ray"):
                from titlewright.cluster.titling import Titling

            counts = Titling(model, selector, workers, device).run(job, ray)
    tally = ", ".join(f"{counts[status]} {status}" for status in ("ok", "skipped", "failed"))
    tell(f"Wrote {output}: {tally}.")
