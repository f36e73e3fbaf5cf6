"""`titlewright suggest`."""

from titlewright.cli import flags, inputs
from titlewright.cli.console import printable, tell
from titlewright.cli.options import ALL, with_options
from titlewright.errors import InputError
from titlewright.options import USUAL_SUGGESTIONS, Options
from titlewright.records import Result, result_line


@with_options(ALL, n=USUAL_SUGGESTIONS)
def suggest(
    file: flags.File = None,
    text: flags.Text = None,
    *,
    model: flags.Model = "science",
    options: Options,
    selector: flags.Selector = None,
    output_format: flags.Format = "text",
    text_column: flags.TextColumn = None,
    workers: flags.Workers = None,
    device: flags.Device = "cpu",
) -> None:
    """Suggest titles for one text or manuscript."""
    from titlewright.formats.tables.cells import to_json
    from titlewright.pipeline.runner import Pipeline
    from titlewright.runtime.batching import in_order
    from titlewright.text.screening import refusal

    only, documents = inputs.documents(file, text, text_column=text_column)
    alone = only is not None
    if only and output_format == "text" and (refused := refusal(only)):
        raise InputError(refused.notes[-1])  # at once: no model is loaded for this

    pipeline = Pipeline.load(model, workers=workers, selector=selector, device=device)
    titled = False
    for result in in_order(pipeline.results(enumerate(documents), options)):
        titled |= result.status == "ok"
        if output_format == "json":
            print(
                to_json(result_line(result, pipeline.model.name, pipeline.model.revision)),
                flush=True,
            )
        if alone and result.status != "ok":
            raise InputError(result.notes[-1])
        if output_format == "text":
            _print_text(result, alone=alone, explain=options.explain)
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
