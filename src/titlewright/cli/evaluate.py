"""`titlewright evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from titlewright.cli import flags
from titlewright.cli.console import printable, tell
from titlewright.cli.options import with_options
from titlewright.errors import UsageError
from titlewright.options import Options


@with_options(["max_words", "max_chars", "fast", "raw"])
def evaluate(
    corpus: flags.Corpus,
    more: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    systems: Annotated[
        list[str] | None,
        Option(
            "--model",
            "--titles",
            "-m",
            metavar="[LABEL=]M...",
            help="Models, or files of titles made elsewhere. Those with one label are its runs.",
        ),
    ] = None,
    split: Annotated[str, Option(metavar="S", help="The split to measure on.")] = "test",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Write the report here.")
    ] = None,
    limit: flags.Limit = None,
    baseline: Annotated[
        str | None,
        Option(metavar="LABEL", help="Test the others against this. Default: the first."),
    ] = None,
    by: Annotated[
        str, Option(metavar="C", help="Give scores for each value of this column.")
    ] = "field",
    compatible: Annotated[
        bool, Option("--compatible", help="ROUGE just as rouge-score gives it: ASCII only.")
    ] = False,
    bertscore: Annotated[bool, Option(help="BERTScore downloads 1.4 GB on first use.")] = True,
    bertscore_model: Annotated[
        str, Option(metavar="M", help="A BERT or RoBERTa model.")
    ] = "FacebookAI/roberta-large",
    bertscore_layer: Annotated[
        int | None, Option(min=1, metavar="K", help="Default: the bert-score package's.")
    ] = None,
    *,
    options: Options,
    seed: flags.Seed = 0,
    workers: flags.Workers = None,
    device: flags.Device = "cpu",
    output_format: flags.Format = "text",
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Compare models, or files of titles, with the authors' own titles."""
    if not systems:
        raise UsageError("Name at least one model or file of titles, with --model.")
    from titlewright.corpus.splits import Corpus
    from titlewright.evaluation import report as reports
    from titlewright.evaluation.publishing import save_report
    from titlewright.evaluation.tables import tables
    from titlewright.formats.tables.cells import to_json
    from titlewright.runtime.files import make_folder

    study = reports.Study(
        corpus=Corpus(corpus, text_column, title_column, by),
        systems=systems + (more or []),
        split=split,
        limit=limit,
        baseline=baseline,
        options=options,
        compatible=compatible,
        bertscore_model=bertscore_model if bertscore else None,
        bertscore_layer=bertscore_layer,
        seed=seed,
        workers=workers,
        device=device,
    )
    if output:
        make_folder(output)
    report = reports.evaluate(study)
    if output:
        save_report(report, output)
        tell(f"Wrote report.html, report.md and report.json in {output}.")
    if output_format == "json":
        print(to_json({key: value for key, value in report.items() if key != "documents"}))
    else:
        for table in tables(report)[:3]:
            print(f"{printable(table.caption)}. {printable(table.note)}\n\n{table.markdown()}\n")
        for system in report["systems"]:
            print(printable(system["signature"]))
