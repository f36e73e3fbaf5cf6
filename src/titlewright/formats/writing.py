"""Choosing the output's format by its suffix."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from titlewright.errors import UsageError
from titlewright.formats.library import Library
from titlewright.formats.output import Output, Titled

Writer = Callable[[Path, Output, Iterable[Titled]], None]

# Each suffix's module and function, imported on use.
_WRITERS = {
    ".csv": ("tables.delimited", "write_delimited"),
    ".tsv": ("tables.delimited", "write_delimited"),
    ".xlsx": ("tables.xlsx", "write_xlsx"),
    ".jsonl": ("tables.jsonl", "write_jsonl"),
    ".ndjson": ("tables.jsonl", "write_jsonl"),
    ".json": ("tables.json_array", "write_json"),
    ".parquet": ("tables.parquet", "write_parquet"),
    ".ris": ("references.ris", "write_ris"),
    ".bib": ("references.bibtex", "write_bibtex"),
}
_ONLY_FROM_ITSELF = {".ris": ("ris", "RIS"), ".bib": ("bibtex", "BibTeX")}


def own_suffix(library: Library) -> str:
    """The suffix that writes a library back in its own format, or else as CSV."""
    if library.layout.get("delimiter") == "\t":
        return ".tsv"
    suffix = {"bibtex": ".bib", "csl": ".json"}.get(library.format, f".{library.format}")
    return suffix if suffix in _WRITERS else ".csv"


def plan_output(path: Path, library: Library) -> Output:
    name = path.name.lower()
    suffix, gzipped = Path(name.removesuffix(".gz")).suffix, name.endswith(".gz")
    if suffix not in _WRITERS or (gzipped and suffix in (".xlsx", ".parquet")):
        raise UsageError(f"Can't tell the format of {path}: end it in {', '.join(_WRITERS)}.")
    if suffix in _ONLY_FROM_ITSELF and library.format != _ONLY_FROM_ITSELF[suffix][0]:
        kind = _ONLY_FROM_ITSELF[suffix][1]
        raise UsageError(f"Only {kind} can be written back as {kind}: write .csv, .xlsx or .jsonl.")
    return Output(library, suffix, gzipped)


def writer_for(output: Output) -> Writer:
    """The writer for a surveyed output, if its format can hold it."""
    name, function = _WRITERS[output.suffix]
    module = import_module(f"titlewright.formats.{name}")
    if output.suffix == ".xlsx":
        module.check_xlsx(output)
    writer: Writer = getattr(module, function)
    return writer
