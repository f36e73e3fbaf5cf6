"""`titlewright serve`."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from typer import Option

from titlewright.cli import flags
from titlewright.cli.console import tell
from titlewright.errors import needing


def serve(
    host: Annotated[
        str, Option(metavar="H", help="Any address but loopback needs TITLEWRIGHT_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="P", help="0 takes a free one.")] = 8000,
    models: Annotated[
        list[str] | None,
        Option(
            "--model", "-m", metavar="M", help="A model to offer. Repeatable. Default: science."
        ),
    ] = None,
    selector: flags.Selector = None,
    hosts: Annotated[
        list[str] | None,
        Option("--allow-host", metavar="NAME", help="A name that the server goes by. Repeatable."),
    ] = None,
    queue: Annotated[
        int, Option(min=1, metavar="N", help="How many requests may be under way at once.")
    ] = 64,
    opens: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
    workers: flags.Workers = None,
    device: flags.Device = "cpu",
) -> None:
    """Serve the page and the HTTP API."""
    import webbrowser

    from titlewright.loading.folders import DEFAULT_MODEL
    from titlewright.pipeline.runner import Pipeline

    with needing("web"):
        import python_multipart  # noqa: F401  (FastAPI would ask for it with a traceback)

        from titlewright.web import server
        from titlewright.web.app import create_app
        from titlewright.web.limits import Limits

    access = server.access_for(host, hosts or ())
    with server.listen(host, port) as listener:
        load = partial(Pipeline.load, workers=workers, selector=selector, device=device)
        pipelines = server.load_pipelines(models or [DEFAULT_MODEL], load)
        app = create_app(pipelines, access, Limits(queue=queue))
        print(address := server.address_of(listener), flush=True)
        tell("Open that address in a browser. Ctrl-C stops the server.")
        if opens:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.run(app, listener)
