"""From a library's records to what the journal keeps of each."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from titlewright.batch.journal import Done, Outcome
from titlewright.formats.abstracts import tidy_title
from titlewright.formats.library import Library, Record
from titlewright.formats.placeholders import is_placeholder
from titlewright.formats.reading import document_of
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.records import Document, Result
from titlewright.text.cleaning import one_line

_HAS_TITLE = Result(id="", status="skipped", notes=["The record already has a title."])

#: A record's number; and its document, or its result if it is to keep its title.
Pending = tuple[int, Document | Result]
Outcomes = Iterator[tuple[int, Outcome]]


def pending(library: Library, done: Done, *, fill_missing: bool) -> Iterator[Pending]:
    for number, record in enumerate(library.records()):
        if number not in done:
            yield number, _work(library, record, number, fill_missing)


def _work(library: Library, record: Record, number: int, fill_missing: bool) -> Document | Result:
    if not fill_missing or record.error:
        return document_of(library, record, number)
    title = tidy_title(library.plain(record.title))
    if title and not is_placeholder(title):
        return _HAS_TITLE
    document = document_of(library, record, number)
    if old := one_line(record.title):
        note = f"The record's own title was a placeholder: “{old}”."
        return replace(document, notes=(*document.notes, note))
    return document


def outcomes_of(pipeline: Pipeline, records: Iterable[Pending], options: Options) -> Outcomes:
    return ((number, _outcome(result)) for number, result in pipeline.results(records, options))


def _outcome(result: Result) -> Outcome:
    warnings = result.suggestions[0].warnings if result.suggestions else []
    titles = [suggestion.title for suggestion in result.suggestions]
    score = result.suggestions[0].fit if result.suggestions else None
    return Outcome(result.status, " ".join([*result.notes, *warnings]), score, titles)
