"""`titlewright models`."""

import json
from typing import Annotated

import typer

from titlewright.cli import flags
from titlewright.cli.console import tell
from titlewright.errors import UsageError


def models(
    name: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="Print this model's card.")
    ] = None,
    download: Annotated[
        str | None, typer.Option(metavar="M", help="Ready this model's cache for use offline.")
    ] = None,
    output_format: flags.Format = "text",
) -> None:
    """List the built-in models and what is cached, or print a model's card."""
    from titlewright.loading.folders import CARD, built_in_names, cache_folder, open_model
    from titlewright.pipeline.summary import summary

    if download is not None:
        from titlewright.pipeline.runner import Pipeline

        Pipeline.load(download, workers=1)
        tell(f"'{download}' is ready. On an offline machine, set TITLEWRIGHT_CACHE to a copy of:")
        print(cache_folder())
        return
    folders = [open_model(each) for each in ([name] if name else built_in_names())]
    if name and folders[0].manifest.kind == "prompted":
        raise UsageError("A model at an endpoint has no card.")
    if output_format == "json":
        for folder in folders:
            print(json.dumps(summary(folder), ensure_ascii=False))
    elif name:
        with folders[0].reading(CARD):
            card = (folders[0].path / CARD).read_text("utf-8")
        print(card, end="")
    else:
        for facts in map(summary, folders):
            state = "ready" if facts["ready"] else "not cached"
            print(f"{facts['name']:16}{facts['revision']}  {state:12}{facts['description']}")
        print(f"\nCache: {cache_folder()}\nFor a model's card: titlewright models MODEL")
