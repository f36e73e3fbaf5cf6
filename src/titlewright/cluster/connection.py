"""Reaching a cluster, or starting one on this machine."""

import logging
import os
import socket
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import ray
from ray._private import ray_constants
from ray._private.node import Node

from titlewright.errors import TitlewrightError, UsageError
from titlewright.runtime.cores import Device, usable_cores

LOCAL = "local"
_CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Connect to `local`, `auto` or a head node's HOST:PORT."""
    quiet: dict[str, Any] = {"logging_level": logging.CRITICAL, "log_to_driver": False}
    warnings.filterwarnings("ignore", module=r"ray\b")
    try:
        if address == LOCAL:
            with on_loopback():
                ray.init(LOCAL, num_cpus=usable_cores(), include_dashboard=False, **quiet)
        else:
            _knock(address)
            ray.init(address, **quiet)
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        ray.shutdown()
        raise TitlewrightError(f"Can't use Ray at {address}: {cause_of(error)}.") from error
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def on_loopback() -> Iterator[None]:
    """Nodes that start in the block listen on loopback, and call nothing outside the machine."""
    with (
        patch.dict(os.environ, {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        _without_usage_process(),
    ):
        yield


def _without_usage_process() -> AbstractContextManager[object]:
    """Ray's usage process asks clouds' metadata addresses even with reporting off, so omit it."""
    return patch.object(Node, "start_api_server", lambda *_, **__: None)


def _knock(address: str) -> None:
    """Fail at once if nothing listens at `address`. Ray itself would retry for many minutes."""
    if address == "auto":
        return
    try:
        place = urlsplit(f"//{address}")
        host, port = place.hostname, place.port
    except ValueError:
        host = port = None
    if not (host and port) or "/" in address:
        raise UsageError("--ray takes 'local', 'auto', or the HOST:PORT of a cluster's head node.")
    socket.create_connection((host, port), _CONNECT_SECONDS).close()


def capacities(device: Device) -> list[int]:
    """The cores, or the GPUs, of each living node that has any."""
    unit = "GPU" if device == "cuda" else "CPU"
    counts = (int(node["Resources"].get(unit, 0)) for node in ray.nodes() if node["Alive"])
    if not (found := list(filter(None, counts))):
        raise UsageError(f"The Ray cluster has no {unit}.")
    return found


def this_node() -> dict[str, str]:
    """The label selector for the caller's own node."""
    return {"ray.io/node-id": ray.get_runtime_context().get_node_id()}


def cause_of(error: BaseException) -> str:
    """One line of what may hold a worker's whole traceback."""
    lines = str(getattr(error, "strerror", None) or error).strip().splitlines()
    return (lines[-1].strip() if lines else type(error).__name__).rstrip(".")
