"""What goes in and what comes out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Status = Literal["ok", "skipped", "failed"]
Kind = Literal["topic", "finding", "subtitle", "question", "short"]

# For each word of a title, the words of the text that voted for it, with their shares.
Explanation = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A text to title.

    `title` is its present title, which no model sees. `fields` is its record as the file
    gives it. `notes` say how it was read, and `error` why it couldn't be.
    """

    id: str = ""
    title: str = ""
    text: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    error: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A title as a generator proposes it, before any check. A higher score is better."""

    title: str
    score: float
    warnings: tuple[str, ...] = ()
    #: How it was made, where a generator has several ways.
    origin: str = ""
    #: What the generator wrote, once `title` has been respelt.
    written: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    """A title. Scores order one document's suggestions and promise no more.

    `fit` is the score that `Titler.check` gives it. A raw or baseline title has none.
    """

    title: str
    score: float
    warnings: list[str] = field(default_factory=list)
    fit: float | None = None
    explanation: Explanation | None = None
    kind: Kind = "topic"


@dataclass(frozen=True, slots=True)
class Sentence:
    """A selector's score for a sentence, and its position, from 1, in what the model read."""

    text: str
    score: float
    position: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """The suggestions for one document, best first. With none, the last note says why."""

    id: str
    status: Status
    suggestions: list[Suggestion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: With `explain`, if a selector read the text.
    sentences: list[Sentence] | None = None


def result_line(result: Result, model: str, revision: str) -> dict[str, Any]:
    """A result as the command line and the HTTP API give it."""
    line: dict[str, Any] = {"id": result.id, "model": model, "revision": revision} | asdict(result)
    if line["sentences"] is None:
        del line["sentences"]
    for suggestion in line["suggestions"]:
        if suggestion["explanation"] is None:
            del suggestion["explanation"]
    return line


@dataclass(frozen=True, slots=True)
class Finding:
    """Something about a title that an editor would point out."""

    kind: str
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    """How well a title fits its text, from 0 to 1. With no score, the last note says why."""

    id: str
    title: str
    status: Status
    score: float | None = None
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
