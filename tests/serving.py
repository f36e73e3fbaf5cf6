"""A real server on loopback, on a thread of the test's own process."""

import threading
import time
from contextlib import contextmanager

import uvicorn

from titlewright.web.access import Access
from titlewright.web.app import create_app
from titlewright.web.limits import Limits
from titlewright.web.server import address_of, listen


@contextmanager
def serving(pipelines, access=None, **limits):
    app = create_app(pipelines, access or Access(), Limits(**limits))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join()


def eventually(found, seconds=120):
    """The first true value of `found()`."""
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
