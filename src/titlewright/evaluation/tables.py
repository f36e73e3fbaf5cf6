"""A report's tables, as text for the terminal, for Markdown and for the page."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from titlewright.evaluation.report import Report

NAMES = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "rougeLsum": "ROUGE-Lsum",
    "word_f1": "Word F1",
    "bertscore_p": "BERT-P",
    "bertscore_r": "BERT-R",
    "bertscore_f1": "BERT-F1",
}


@dataclass(frozen=True)
class Table:
    caption: str
    note: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        """Padded, so that it reads as a table in a terminal too."""
        cells = [[escaped(cell) for cell in row] for row in [self.header, *self.rows]]
        widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells)
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def escaped(text: str) -> str:
    """Users' text as Markdown that shows just that text."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    return re.sub(r"[\\`*\[\]|&$~]|<(?! )|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable)


def tables(report: Report) -> list[Table]:
    """The scores first; then whichever others have rows."""
    makers = (_scores, _paired, _intervals, _runs, _fields, _lengths)
    return [table for make in makers if (table := make(report)).rows]


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _metrics(report: Report) -> list[str]:
    return [name for name in NAMES if name in report["unrelated"]]


def _points(value: float, sign: str = "") -> str:
    return f"{100 * value:{sign}.2f}"


def _scores(report: Report) -> Table:
    metrics, rows = _metrics(report), []
    for system in report["systems"]:
        means = {name: score["mean"] for name, score in system["scores"].items()}
        speed = system["documents_per_second"]
        rows.append(
            [
                system["label"],
                *(_points(means[name]) for name in metrics),
                *_described(means),
                str(system["untitled"]),
                f"{speed:,.1f}" if speed else "",
            ]
        )
    rows.append(
        ["(unrelated titles)", *(_points(report["unrelated"][m]) for m in metrics), *[""] * 4]
    )
    rows.append(["(the authors)", *[""] * len(metrics), *_described(report["authors"]), "", ""])
    note = (
        f"Means over {len(report['documents']):,} records, times 100; a missing title scores 0. "
        "Invented is the share of titles with a name or number that the text lacks."
    )
    if report["bertscore"]:
        note += f" BERTScore: {report['bertscore']}."
    header = ["System", *map(NAMES.__getitem__, metrics), "Words", "Invented", "Untitled", "Docs/s"]
    return Table("Scores", note, header, rows)


def _described(means: Mapping[str, float]) -> list[str]:
    return [f"{means['words']:.1f}", f"{means['invented']:.1%}"]


def _range(score: Mapping[str, float], sign: str = "") -> str:
    return f"{_points(score['low'], sign)} to {_points(score['high'], sign)}"


def _intervals(report: Report) -> Table:
    metrics = _metrics(report)
    rows = [[s["label"], *(_range(s["scores"][m]) for m in metrics)] for s in report["systems"]]
    header = ["System", *map(NAMES.__getitem__, metrics)]
    return Table("95% intervals", "A seeded bootstrap over records.", header, rows)


def _paired(report: Report) -> Table:
    rows = [
        [
            system["label"],
            NAMES[name],
            _points(test["mean"], "+"),
            _range(test, "+"),
            p_value(test["p"]),
        ]
        for system in report["systems"]
        for name, test in system["against_baseline"].items()
        if name in ("rouge1", "rouge2", "rougeL", "word_f1", "bertscore_f1")
    ]
    note = "A two-sided paired bootstrap, not corrected for multiple comparisons."
    header = ["System", "Metric", "Difference", "95% interval", "p"]
    return Table(f"Against {report['baseline']}", note, header, rows)


def _runs(report: Report) -> Table:
    metrics = _metrics(report)
    rows = [
        [system["label"], str(system["runs"])]
        + [f"{_points(system['scores'][m]['mean'])} ± {_points(spread[m])}" for m in metrics]
        for system in report["systems"]
        if (spread := system["deviation_over_runs"])
    ]
    header = ["System", "Runs", *map(NAMES.__getitem__, metrics)]
    return Table("Over runs", "The mean and the sample standard deviation.", header, rows)


def _fields(report: Report) -> Table:
    systems = report["systems"]
    rows = [
        [
            name or "(none)",
            str(found["records"]),
            *(_points(s["by_field"][name]["rouge1"]) for s in systems),
        ]
        for name, found in systems[0]["by_field"].items()
    ]
    header = ["Field", "Records", *(system["label"] for system in systems)]
    return Table("ROUGE-1 by field", "report.json holds every metric by field.", header, rows)


def _lengths(report: Report) -> Table:
    def cells(found: Any) -> Iterator[str]:
        yield f"{found['r']:+.3f}" if found else ""
        yield p_value(found["p"]) if found else ""

    rows = [
        [system["label"], NAMES[name], *cells(by["sentences"][name]), *cells(by["tokens"][name])]
        for system in report["systems"]
        for by in [system["against_length"]]
        for name in _metrics(report)
    ]
    header = ["System", "Metric", "r (sentences)", "p", "r (tokens)", "p"]
    return Table(
        "Against input length", "Pearson's r and its two-sided p. Tokens are words.", header, rows
    )
