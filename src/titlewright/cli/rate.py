"""`titlewright rate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from titlewright.cli import flags
from titlewright.cli.console import tell
from titlewright.errors import UsageError

app = typer.Typer(
    no_args_is_help=True, help="Have people rate the titles of a report.", rich_markup_mode=None
)

ReportFolder = Annotated[
    Path, typer.Argument(metavar="REPORT", help="A folder that evaluate wrote.")
]


@app.command()
def export(
    report: ReportFolder,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="SHEET", help="A new .csv file.")
    ],
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many texts.")] = 100,
    seed: flags.Seed = 0,
) -> None:
    """Write a blind, shuffled sheet. Give each rater a copy."""
    if output.suffix.lower() != ".csv":
        raise UsageError("The sheet is written as CSV: end its name in .csv.")
    from titlewright.evaluation.publishing import load_report
    from titlewright.evaluation.ratings import export_sheet

    rows = export_sheet(load_report(report), output, records=limit, seed=seed)
    tell(f"Wrote {output}, with {rows} titles to rate from 1 to 5.")


@app.command()
def score(
    report: ReportFolder,
    sheets: Annotated[list[Path], typer.Argument(metavar="SHEET...", help="One for each rater.")],
    seed: flags.Seed = 0,
    output_format: flags.Format = "text",
) -> None:
    """Read filled sheets, and report means, intervals and agreement."""
    from titlewright.evaluation.publishing import load_report
    from titlewright.evaluation.ratings import summarise

    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise UsageError("A sheet is named twice, which would count one rater as two.")
    summary = summarise(load_report(report), sheets, seed)
    print(json.dumps(summary, ensure_ascii=False) if output_format == "json" else _text(summary))


def _text(summary: dict[str, Any]) -> str:
    from titlewright.evaluation.tables import Table, p_value

    rows = [
        [
            system["label"],
            str(system["texts"]),
            f"{system['rating']['mean']:.2f}",
            "{low:.2f} to {high:.2f}".format(**system["rating"]),
            *([f"{test['mean']:+.2f}", p_value(test["p"])] if test else ["", ""]),
        ]
        for system in summary["systems"]
        for test in [system["against_baseline"]]
    ]
    header = ["System", "Texts", "Mean", "95% interval", f"Against {summary['baseline']}", "p"]
    agreement = "Agreement needs varied ratings of the same titles by two raters or more."
    if summary["alpha"] is not None:
        agreement = (
            f"Agreement of {summary['raters']} raters on {summary['shared_titles']} titles: "
            f"Krippendorff's alpha (interval) is {summary['alpha']:.2f}."
        )
    return f"{Table('', '', header, rows).markdown()}\n\n{agreement}"
