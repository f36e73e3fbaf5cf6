"""The application: the page, the API and their errors."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from titlewright import __version__
from titlewright.errors import InputError, ModelError, TitlewrightError, UsageError
from titlewright.titler import Titler, pipeline_of
from titlewright.web.access import Access
from titlewright.web.api import Service, router
from titlewright.web.dispatch import Dispatcher
from titlewright.web.gate import Answer, Gate, problem
from titlewright.web.libraries import Libraries
from titlewright.web.limits import Limits

_PAGE = Path(__file__).parent / "page"
_STATUS = {InputError: 422, UsageError: 422, ModelError: 502}


def create_app(titlers: Mapping[str, Titler], access: Access, limits: Limits) -> FastAPI:
    workers = max(pipeline_of(titler).hardware.workers for titler in titlers.values())
    service = Service(titlers, limits, Dispatcher(workers), Libraries(limits))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.libraries.close()
        service.dispatcher.close()

    app = FastAPI(
        title="Titlewright",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # Both pages would load scripts from elsewhere.
        redoc_url=None,
        separate_input_output_schemas=False,
        telemetry={"auto_configure": False, "logs": False},  # which may quote a text
        exception_handlers={TitlewrightError: _refused, RequestValidationError: _invalid},
    )
    app.state.service = service
    app.add_middleware(Gate, access, limits)
    app.include_router(router)
    app.get("/health")(health)
    app.get("/", include_in_schema=False)(lambda: FileResponse(_PAGE / "index.html"))
    app.mount("/page", StaticFiles(directory=_PAGE))
    return app


async def health() -> dict[str, str]:
    """Answers at once, however busy the models are."""
    return {"status": "ok"}


async def _refused(_: Request, error: TitlewrightError) -> Answer:
    return problem(_STATUS.get(type(error), 500), str(error))


async def _invalid(_: Request, error: RequestValidationError) -> Answer:
    """One line, without the values that were sent."""
    faults = (
        f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}."
        for fault in error.errors()[:3]
    )
    return problem(422, " ".join(faults))
