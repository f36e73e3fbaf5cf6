"""The routes under /v1."""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from titlewright.checks.evidence import Evidence, evidence
from titlewright.errors import UsageError
from titlewright.formats import reading
from titlewright.pipeline.runner import Pipeline
from titlewright.pipeline.summary import summary
from titlewright.pipeline.tasks import Task
from titlewright.records import Check, Document, result_line
from titlewright.web import schemas
from titlewright.web.dispatch import Dispatcher
from titlewright.web.gate import Answer
from titlewright.web.libraries import Libraries
from titlewright.web.limits import Limits
from titlewright.web.uploads import received

_PROBLEMS = {
    400: "The body can't be parsed.",
    401: "The server needs its token.",
    403: "The Host or the Origin is another site's.",
    413: "The body is past its limit.",
    422: "An option or a file can't be used.",
    502: "A prompted model's endpoint failed.",
    503: "The queue is full. Retry-After says when to try again.",
}
_FORM = Form(media_type="multipart/form-data")


def _documented(problems: Mapping[int, str]) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": schemas.Problem, "description": why} for code, why in problems.items()}


_UNKNOWN = _documented({404: "There is no such library."})
router = APIRouter(prefix="/v1", responses=_documented(_PROBLEMS))


@dataclass(frozen=True)
class Service:
    pipelines: Mapping[str, Pipeline]
    limits: Limits
    dispatcher: Dispatcher
    libraries: Libraries

    def model(self, name: str | None, sentences: int | None = None) -> tuple[str, Pipeline]:
        """A request loads nothing: neither a model, nor a selector for one."""
        name = next(iter(self.pipelines)) if name is None else name
        if name not in self.pipelines:
            raise UsageError(f"The model must be one of these: {', '.join(self.pipelines)}.")
        if sentences and not self.pipelines[name].model.selects:
            raise UsageError(f"'{name}' was loaded with no selector, so it can't choose sentences.")
        return name, self.pipelines[name]


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


@router.post("/suggest", response_model=schemas.Suggestions)
async def suggest(request: schemas.SuggestRequest, service: Served) -> Answer:
    """Titles for a text, as `suggest --format json` gives them."""
    name, pipeline = service.model(request.model, request.options().sentences)
    options, document = request.options(), Document(id=request.id, text=request.text)
    result = await run_in_threadpool(pipeline.prepare, document, options)
    if isinstance(result, Task):
        result = await asyncio.wrap_future(service.dispatcher.submit(pipeline, options, result))
    return Answer(result_line(result, name, pipeline.model.revision))


@router.post("/check", response_model=Check)
def check(request: schemas.CheckRequest, service: Served) -> Answer:
    """How well a title fits a text, as `check --format json` says it."""
    checker = service.model(request.model)[1].model.checker
    document = Document(id=request.id, title=request.title, text=request.text)
    return Answer(asdict(checker.check(document, request.field)))


@router.post("/support", response_model=list[Evidence])
def support(request: schemas.SupportRequest) -> Answer:
    """For each title, the words and sentences of the text that stand behind it."""
    return Answer(list(map(asdict, evidence(request.text, request.titles))))


@router.post("/read", response_model=list[schemas.Record])
def read(request: Annotated[schemas.ReadRequest, _FORM], service: Served) -> Answer:
    """What is understood of a file, as `read` shows it, with each record's notes."""
    limits = service.limits

    def records() -> Iterator[dict[str, object]]:
        columns, size = request.model_dump(include={"text_column", "title_column"}), 0
        for count, document in enumerate(reading.read(upload.path, **columns), start=1):
            size += len(document.title) + len(document.text)
            if count > limits.read_records or size > limits.read_characters:
                raise HTTPException(413, "This is too much to read at once: send it as a library.")
            notes = [upload.told(note) for note in (*document.notes, document.error) if note]
            yield {
                "id": document.id,
                "title": document.title,
                "text": document.text,
                "notes": notes,
            }

    with received(request.file) as upload:
        return Answer(list(records()))


@router.get("/models", response_model=list[schemas.ModelSummary])
def models(service: Served) -> Answer:
    """The models that the operator loaded, the default first."""
    return Answer(
        [
            summary(pipeline.model.folder) | {"name": name, "revision": pipeline.model.revision}
            for name, pipeline in service.pipelines.items()
        ]
    )


@router.post("/libraries", status_code=202)
def start_library(
    request: Annotated[schemas.LibraryRequest, _FORM], service: Served
) -> schemas.LibraryState:
    """Start to title every record of a file, as `batch` does."""
    pipeline = service.model(request.model, request.options().sentences)[1]
    return service.libraries.start(request.file, pipeline, request)


@router.get("/libraries/{key}", responses=_UNKNOWN)
async def library_state(key: str, service: Served) -> schemas.LibraryState:
    """How far a library is."""
    return service.libraries.find(key).state


@router.get(
    "/libraries/{key}/result",
    response_class=FileResponse,
    responses={200: {"content": {"application/octet-stream": {}}}}
    | _UNKNOWN
    | {409: {"description": "It isn't done.", "content": {"application/json": {}}}},
)
async def library_result(key: str, service: Served) -> FileResponse:
    """The titled library."""
    entry = service.libraries.find(key)
    if entry.state.state != "done":
        raise HTTPException(409, entry.state.error or "The library isn't done yet.")
    kind = "application/octet-stream"
    return FileResponse(entry.job.output, media_type=kind, filename=entry.state.name)


@router.delete("/libraries/{key}", status_code=204, responses=_UNKNOWN)
def delete_library(key: str, service: Served) -> Response:
    """Stop a library if it is running, and delete it and its result."""
    service.libraries.delete(service.libraries.find(key).state.id)
    return Response(status_code=204)
