"""The `titlewright` command, and how it reports errors."""

import io
import logging
import os
import sys
from typing import Annotated, NoReturn

import typer

from titlewright import __version__
from titlewright.cli import (
    batch,
    check,
    evaluate,
    models,
    prepare,
    rate,
    read,
    serve,
    suggest,
    train,
)
from titlewright.cli.console import printable
from titlewright.errors import TitlewrightError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    suggest.suggest,
    batch.batch,
    check.check,
    read.read,
    serve.serve,
    models.models,
    prepare.prepare,
    evaluate.evaluate,
):
    app.command()(command)
app.add_typer(train.app, name="train")
app.add_typer(rate.app, name="rate")


def _version(asked: bool) -> None:
    if asked:
        print(f"titlewright {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Faithful, well-formed titles for abstracts, manuscripts and libraries."""


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 on success, 1 on a failure and 2 on a wrong call."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("titlewright")
    log.handlers, log.propagate = [logging.StreamHandler(sys.stderr)], False
    log.setLevel(logging.INFO)
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        try:
            app(arguments, prog_name="titlewright")
        finally:
            sys.stdout.flush()
    except TitlewrightError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(f"{error.filename or 'Standard output'}: {error.strerror or error}.", 1)


def _fail(message: str, code: int) -> NoReturn:
    print(f"Error: {printable(message)}", file=sys.stderr)
    sys.exit(code)
