"""`titlewright suggest`."""

from typing import Annotated

import typer

from titlewright.cli import flags, inputs
from titlewright.cli.console import printable, tell
from titlewright.errors import InputError
from titlewright.records import Result, result_line


def suggest(
    file: flags.File = None,
    text: flags.Text = None,
    n: flags.Count = 5,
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
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the words or sentences behind a title.")
    ] = False,
    output_format: flags.Format = "text",
    text_column: flags.TextColumn = None,
    workers: flags.Workers = None,
    device: flags.Device = "cpu",
) -> None:
    """Suggest titles for one text or manuscript."""
    from titlewright.formats.tables.cells import to_json
    from titlewright.options import Options
    from titlewright.runtime.batching import in_order
    from titlewright.text.screening import refusal
    from titlewright.titler import Titler, results_as_finished

    options = Options(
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
        explain=explain,
    )
    only, documents = inputs.documents(file, text, text_column=text_column)
    alone = only is not None
    if only and output_format == "text" and (refused := refusal(only)):
        raise InputError(refused.notes[-1])  # at once: no model is loaded for this

    titler = Titler.load(model, workers=workers, selector=selector, device=device)
    titled = False
    for result in in_order(results_as_finished(titler, enumerate(documents), options)):
        titled |= result.status == "ok"
        if output_format == "json":
            print(to_json(result_line(result, titler.name, titler.revision)), flush=True)
        if alone and result.status != "ok":
            raise InputError(result.notes[-1])
        if output_format == "text":
            _print_text(result, alone=alone, explain=explain)
    if not titled:
        raise InputError(f"No record of {file} could be titled.")


def _print_text(result: Result, *, alone: bool, explain: bool) -> None:
    """Titles alone go to standard output, one a line; several records are headed by their ids."""
    where = "" if alone else f" on {result.id}"
    if not alone:
        print(f"# {printable(result.id)}")
    for suggestion in result.suggestions:
        print(printable(suggestion.title), flush=True)
        for word, voters in (suggestion.explanation or {}).items():
            votes = ", ".join(f"{voter} {share:.0%}" for voter, share in voters.items())
            print(f"    {word} ← {votes or 'word order alone'}")
    for sentence in result.sentences or ():
        print(
            f"    {sentence.position or '-':>2}  {sentence.score:5.2f}  {printable(sentence.text)}"
        )
    for note in result.notes:
        tell(f"Note{where}: {note}")
    for rank, suggestion in enumerate(result.suggestions, start=1):
        for warning in suggestion.warnings:
            tell(f"Title {rank}{where}: {warning}")
    explained = result.sentences or any(s.explanation for s in result.suggestions)
    if explain and result.suggestions and not explained:
        tell("Note: this model can't explain its titles; channel and ordered models can.")
