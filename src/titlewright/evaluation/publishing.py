"""A report on disk: JSON, Markdown, and one self-contained page."""

import json
import math
from pathlib import Path
from typing import Any

import jinja2

from titlewright.errors import InputError
from titlewright.evaluation.report import FORMAT, Report
from titlewright.evaluation.tables import NAMES, escaped, tables
from titlewright.formats.source import reading
from titlewright.runtime.files import make_folder, replacing

REPORT = "report.json"
_SHOWN = 2000
_PLOTTED = ("rouge1", "rouge2", "word_f1", "bertscore_f1")


def save_report(report: Report, folder: Path) -> None:
    make_folder(folder)
    contents = {
        REPORT: json.dumps(report, ensure_ascii=False, indent=1),
        "report.md": _markdown(report),
        "report.html": _page(report),
    }
    for name, content in contents.items():
        with replacing(folder / name) as draft:
            draft.write_text(content, "utf-8", "backslashreplace")


def load_report(folder: Path) -> Report:
    path = folder if folder.is_file() else folder / REPORT
    try:
        with reading(path):
            report = dict(json.loads(path.read_bytes()))
        newer = report["format"] > FORMAT or not report["documents"][0]["titles"]
    except (ValueError, TypeError, LookupError) as error:
        raise InputError(f"{path} is not a report of 'titlewright evaluate' ({error}).") from error
    if newer:
        raise InputError(f"{path} has a newer format: upgrade Titlewright.")
    return report


def _markdown(report: Report) -> str:
    parts = [f"# Titles for {escaped(report['corpus'])}/{escaped(report['split'])}"]
    parts += [
        f"**Warning:** {escaped(w)}" for system in report["systems"] for w in system["warnings"]
    ]
    for table in tables(report):
        parts += [f"## {escaped(table.caption)}", escaped(table.note), table.markdown()]
    parts += [
        "## Signatures",
        *(f"    {' '.join(s['signature'].split())}" for s in report["systems"]),
    ]
    return "\n\n".join(parts) + "\n"


def _page(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("titlewright.evaluation", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    plots = [_scores_plot(report, name) for name in _PLOTTED if name in report["unrelated"]]
    return environment.get_template("report.html").render(
        report=report, tables=tables(report), plots=plots, fields=_fields_plot(report), shown=_SHOWN
    )


def _scores_plot(report: Report, metric: str) -> dict[str, Any]:
    rows = [
        (system["label"], [system["scores"][metric] | {"system": i}])
        for i, system in enumerate(report["systems"])
    ]
    floor = report["unrelated"][metric]
    return _plot(NAMES[metric], rows, floor)


def _fields_plot(report: Report) -> dict[str, Any] | None:
    def dot(system: int, field: str) -> dict[str, float]:
        mean = report["systems"][system]["by_field"][field]["rouge1"]
        return {"mean": mean, "low": mean, "high": mean, "system": system}

    systems = range(len(report["systems"]))
    fields = list(report["systems"][0]["by_field"])[:40]
    rows = [(field or "(none)", [dot(i, field) for i in systems]) for field in fields]
    return _plot("ROUGE-1 by field", rows, report["unrelated"]["rouge1"]) if rows else None


def _plot(
    title: str, rows: list[tuple[str, list[dict[str, float]]]], floor: float
) -> dict[str, Any]:
    """A dot plot's axis, in points, on round numbers that span the floor and every interval."""
    values = [100 * floor] + [
        100 * d[end] for _, dots in rows for d in dots for end in ("low", "high")
    ]
    step = next(step for step in (1, 2, 5, 10, 20, 50) if (max(values) - min(values)) / step <= 5)
    first, last = math.floor(min(values) / step), math.floor(max(values) / step) + 1
    ticks = [step * i for i in range(first, last + 1)]
    return {"title": title, "rows": rows, "floor": floor, "ticks": ticks}
