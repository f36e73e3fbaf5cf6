"""The application: the page, the API and their errors."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from titlewright import __version__
from titlewright.errors import InputError, ModelError, TitlewrightError, UsageError
from titlewright.pipeline.runner import Pipeline
from titlewright.web.access import Access
from titlewright.web.api import Service, router
from titlewright.web.dispatch import Dispatcher
from titlewright.web.gate import Answer, Gate, problem
from titlewright.web.libraries import Libraries
from titlewright.web.limits import Limits

_PAGE = Path(__file__).parent / "page"
_STATUS = {InputError: 422, UsageError: 422, ModelError: 502}


def create_app(pipelines: Mapping[str, Pipeline], access: Access, limits: Limits) -> FastAPI:
    workers = max(pipeline.model.hardware.workers for pipeline in pipelines.values())
    service = Service(pipelines, limits, Dispatcher(workers), Libraries(limits))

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
        telemetry={"auto_configure": False, "logs": False},  # Logs may quote a user's text.
        exception_handlers={
            TitlewrightError: _refused,
            RequestValidationError: _invalid,
            405: _wrong_method,
        },
    )
    app.state.service = service
    app.add_middleware(Gate, access, limits)
    # The gate checks the token, before any body is read. This puts it in the OpenAPI document.
    bearer = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    app.include_router(router, dependencies=bearer)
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


async def _wrong_method(request: Request, _: Exception) -> Answer:
    """Starlette would name the methods of a path's first route only."""
    routes = (route for route in router.routes if isinstance(route, APIRoute))
    path = request.scope["path"]
    methods = [m for route in routes if route.path_regex.match(path) for m in route.methods or ()]
    allowed = ", ".join(methods or ["GET"])
    return problem(405, f"This path takes {allowed}.", {"Allow": allowed})
