"""`titlewright check`."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Annotated

from typer import Option

from titlewright.cli import flags, inputs
from titlewright.cli.console import printable, tell
from titlewright.errors import InputError, UsageError
from titlewright.records import Check

_WORST = 20


def check(
    file: flags.File = None,
    text: flags.Text = None,
    title: Annotated[
        str | None, Option(metavar="T", help="The title to check. Default: the file's own.")
    ] = None,
    field: Annotated[
        str | None, Option(metavar="F", help="The field to compare with. Default: a guess.")
    ] = None,
    worst: Annotated[
        int | None,
        Option(min=1, metavar="N", help="List N records of a library. Default: 20; all in JSON."),
    ] = None,
    model: flags.Model = "science",
    output_format: flags.Format = "text",
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Say how well a title fits its text, or list a library's worst-fitting titles."""
    from titlewright.checks.checker import NO_TITLE
    from titlewright.formats.tables.cells import to_json
    from titlewright.loading.folders import open_model
    from titlewright.pipeline.catalogue import load_checker

    only, documents = inputs.documents(
        file, text, text_column=text_column, title_column=title_column
    )
    if title is not None and not only:
        raise UsageError(f"--title is for one text, but {file} holds several.")
    checker = load_checker(open_model(model))
    if only:
        checks = [checker.check(only if title is None else replace(only, title=title), field)]
    else:
        count = worst or (_WORST if output_format == "text" else None)
        checks = _worst((checker.check(document, field) for document in documents), count)
    for found in checks:
        if output_format == "json":
            print(to_json(asdict(found)))
        elif found.score is not None:
            _print_text(found, named=not only)
    if only and checks[0].score is None:
        reason = checks[0].notes[-1]
        raise InputError(f"{reason} Give one with --title." if reason == NO_TITLE else reason)
    if all(found.score is None for found in checks):
        raise InputError(f"No record of {file} could be checked. {checks[0].notes[-1]}")


def _worst(checks: Iterable[Check], count: int | None) -> list[Check]:
    """Lowest score first, and records with none last."""
    from titlewright.runtime.progress import Meter

    tally: Counter[str] = Counter()

    def counted() -> Iterator[Check]:
        with Meter("Checking", None, "records") as meter:
            for found in checks:
                tally[found.status] += 1
                meter.advance()
                yield found

    def order(found: Check) -> float:
        return 2 if found.score is None else found.score

    kept = heapq.nsmallest(count, counted(), order) if count else sorted(counted(), key=order)
    if tally["ok"]:
        tell(f"Checked {tally['ok']}; {tally['skipped']} skipped, {tally['failed']} failed.")
    return kept


def _print_text(found: Check, *, named: bool) -> None:
    name = f"{printable(found.id)}  " if named else ""
    print(f"{found.score:.2f}  {name}{printable(found.title)}")
    for finding in found.findings:
        print(f"  - {printable(finding.message)}")
    if not named:
        if not found.findings:
            print("  No findings.")
        for note in found.notes:
            tell(f"Note: {note}")
