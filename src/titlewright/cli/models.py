"""`titlewright models`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from titlewright.cli import flags
from titlewright.cli.console import tell

if TYPE_CHECKING:
    from titlewright.store import ModelFolder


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
    from titlewright.store import CARD, built_in_names, cache_folder, open_model

    if download is not None:
        from titlewright.titler import Titler

        Titler.load(download, workers=1)
        tell(f"'{download}' is ready. On an offline machine, set TITLEWRIGHT_CACHE to a copy of:")
        print(cache_folder())
        return
    folders = [open_model(each) for each in ([name] if name else built_in_names())]
    if output_format == "json":
        for folder in folders:
            print(json.dumps(_summary(folder), ensure_ascii=False))
    elif name:
        with folders[0].reading(CARD):
            card = (folders[0].path / CARD).read_text("utf-8")
        print(card, end="")
    else:
        for summary in map(_summary, folders):
            state = "ready" if summary["ready"] else "not cached"
            print(f"{summary['name']:14}{summary['revision']}  {state:12}{summary['description']}")
        print(f"\nCache: {cache_folder()}\nFor a model's card: titlewright models MODEL")


def _summary(folder: "ModelFolder") -> dict[str, Any]:
    from titlewright.neural.conversion import is_ready

    manifest = folder.manifest
    return {
        "name": folder.name,
        "kind": manifest.kind,
        "revision": folder.revision,
        "ready": not manifest.base or is_ready(folder),
        "description": manifest.description,
        "credits": manifest.credits,
    }
