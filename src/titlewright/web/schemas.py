"""What the API takes and gives. The names are those of the command line's options."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, create_model

from titlewright.checks.checker import MAX_TITLE_CHARACTERS
from titlewright.options import (
    DECLARED,
    MAX_SUGGESTIONS,
    MAX_TERMS,
    USUAL_SUGGESTIONS,
    Option,
    Options,
)
from titlewright.records import Sentence, Status, Suggestion

Model = Annotated[str | None, Field(description="A name from /v1/models. Default: the first.")]
Id = Annotated[str, Field(description="Given back in the answer.")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Titling(_Request):
    model: Model = None

    def options(self) -> Options:
        return Options(**self.model_dump(include={option.name for option in DECLARED}))


def _with_options(options: Iterable[Option], **defaults: object) -> type[_Titling]:
    fields: dict[str, Any] = {}
    for option in options:
        kind, default = option.type, defaults.get(option.name, option.default)
        bounds: dict[str, Any] = {"ge": 1, "le": option.about.most} if option.is_count else {}
        if option.holds_terms:
            kind, default, bounds = list[str], [], {"max_length": MAX_TERMS}
        fields[option.name] = kind, Field(default, description=option.about.help, **bounds)
    return create_model("Titling", __base__=_Titling, **fields)


if TYPE_CHECKING:  # A type checker can't follow a class that is made at run time.
    _OneText = _Titling
    _InBulk = _Titling
else:
    _OneText = _with_options(DECLARED, n=USUAL_SUGGESTIONS)
    _InBulk = _with_options(option for option in DECLARED if option.about.in_bulk)


class SuggestRequest(_OneText):
    model_config = ConfigDict(strict=True)

    text: str
    id: Id = "text"


class CheckRequest(_Request):
    text: str
    title: str
    id: Id = "text"
    field: str | None = None
    model: Model = None


class SupportRequest(_Request):
    text: str
    titles: Annotated[
        list[Annotated[str, Field(max_length=MAX_TITLE_CHARACTERS)]],
        Field(max_length=MAX_SUGGESTIONS),
    ]


class ReadRequest(_Request):
    file: UploadFile
    text_column: str | None = None
    title_column: str | None = None


class LibraryRequest(_InBulk, ReadRequest):
    fill_missing: bool = False
    format: Annotated[
        Literal["csv", "tsv", "xlsx", "jsonl", "json", "parquet", "ris", "bib"] | None,
        Field(description="Default: the library's own if that can be written, or else CSV."),
    ] = None


class Suggestions(BaseModel):
    id: str
    model: str
    revision: str
    status: Status
    suggestions: list[Suggestion]
    notes: list[str]
    sentences: list[Sentence] | None = None


class Record(BaseModel):
    id: str
    title: str
    text: str
    notes: list[str]


class ModelSummary(BaseModel):
    name: str
    kind: str
    revision: str
    ready: bool
    description: str
    credits: list[str]


class LibraryState(BaseModel):
    id: str
    name: Annotated[str, Field(description="The result's file name.")]
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    done: int = 0
    total: int | None = None
    counts: Annotated[dict[str, int], Field(description="Records by status, when done.")] = {}
    error: str = ""


class Problem(BaseModel):
    detail: str
