"""Running the application on an address."""

import logging
import os
import socket
from collections.abc import Callable, Sequence

import uvicorn
from fastapi import FastAPI

from titlewright.errors import OutputError, UsageError
from titlewright.loading.folders import BUILT_IN, ModelFolder, open_model
from titlewright.pipeline.runner import Pipeline
from titlewright.runtime.hosts import is_loopback
from titlewright.web.access import TOKEN, Access

_SHORTEST_TOKEN = 16
_GRACE_SECONDS = 10

log = logging.getLogger(__name__)


def access_for(host: str, names: Sequence[str]) -> Access:
    token = os.environ.get(TOKEN, "").strip()
    is_usable = len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable()
    if not is_usable and (token or not is_loopback(host)):
        raise UsageError(
            f"To serve on {host or 'every address'}, set {TOKEN} to a secret of at least "
            f"{_SHORTEST_TOKEN} ASCII characters."
        )
    return Access(token, frozenset(name.lower() for name in names))


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise OutputError(f"Can't listen on {host}, port {port}: {cause}.") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def load_pipelines(models: Sequence[str], load: Callable[[str], Pipeline]) -> dict[str, Pipeline]:
    """Load each model whole, under a name that shows no path or endpoint."""
    names = [_public_name(open_model(model)) for model in models]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two models would both be called '{repeated[0]}'.")
    pipelines = dict(zip(names, map(load, models), strict=True))
    for name, pipeline in pipelines.items():
        _ = pipeline.model.checker
        pipeline.allow_padding()
        log.info("Loaded %s, revision %s.", name, pipeline.model.revision)
    return pipelines


def _public_name(folder: ModelFolder) -> str:
    if folder.manifest.kind == "prompted":
        return folder.manifest.base["name"]
    return folder.name if folder.path.parent == BUILT_IN else folder.path.resolve().name


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until a signal stops the server. No request is logged."""
    logging.getLogger("titlewright.runtime.progress").setLevel(logging.WARNING)
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    uvicorn.Server(config).run([listener])
