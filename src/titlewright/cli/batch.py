"""`titlewright batch`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from titlewright.cli import flags
from titlewright.cli.console import resumable, tell
from titlewright.cli.options import IN_BULK, with_options
from titlewright.errors import needing
from titlewright.options import Options


@with_options(IN_BULK)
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
    *,
    model: flags.Model = "science",
    options: Options,
    selector: flags.Selector = None,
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
    from titlewright.pipeline.runner import Pipeline

    job = BatchJob(
        input=library,
        output=output,
        options=options,
        spec=ColumnSpec(text_column, title_column),
        fill_missing=fill_missing,
        resume=resume,
    )
    with resumable():
        if ray is None:
            load = partial(Pipeline.load, model, selector=selector, workers=workers, device=device)
            counts = run_batch(job, load)
        else:
            with needing("ray"):
                from titlewright.cluster.titling import Titling

            counts = Titling(model, selector, workers, device).run(job, ray)
    tally = ", ".join(f"{counts[status]} {status}" for status in ("ok", "skipped", "failed"))
    tell(f"Wrote {output}: {tally}.")
