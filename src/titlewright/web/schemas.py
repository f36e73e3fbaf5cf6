"""What the API takes and gives. The names are those of the command line's options."""

from typing import Annotated, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from titlewright.checks.checker import MAX_TITLE_CHARACTERS
from titlewright.options import MAX_SENTENCES, MAX_SUGGESTIONS, MAX_TERMS, Case, Options, Style
from titlewright.records import Sentence, Status, Suggestion

Model = Annotated[str | None, Field(description="A name from /v1/models. Default: the first.")]
Count = Annotated[int, Field(ge=1, le=MAX_SUGGESTIONS)]
Length = Annotated[int | None, Field(ge=1)]
Terms = Annotated[list[str], Field(max_length=MAX_TERMS)]
Id = Annotated[str, Field(description="Given back in the answer.")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Wishes(_Request):
    model: Model = None
    n: Count = 1
    max_words: Length = None
    max_chars: Length = None
    case: Case | None = None
    include: Terms = []
    avoid: Terms = []
    start_with: str | None = None
    style: Style | None = None
    sentences: Annotated[int | None, Field(ge=1, le=MAX_SENTENCES)] = None
    fast: bool = False
    raw: bool = False

    def options(self) -> Options:
        return Options(**self.model_dump(include=set(vars(Options()))))


class SuggestRequest(Wishes):
    model_config = ConfigDict(strict=True)

    text: str
    id: Id = "text"
    n: Count = 5
    explain: bool = False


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


class LibraryRequest(Wishes, ReadRequest):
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
