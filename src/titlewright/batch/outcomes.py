"""From a library's records to what the journal keeps of each."""

from collections.abc import Iterable, Iterator

from titlewright.batch.journal import Done, Outcome
from titlewright.formats.abstracts import tidy_title
from titlewright.formats.library import Library
from titlewright.formats.reading import document_of
from titlewright.options import Options
from titlewright.records import Document, Result
from titlewright.titler import Titler, results_as_finished

_HAS_TITLE = Outcome("skipped", "The record already has a title.", None, [])

#: A record's number, and its document unless it is to keep its title.
Pending = tuple[int, Document | None]
Outcomes = Iterator[tuple[int, Outcome]]


def pending(library: Library, done: Done, *, fill_missing: bool) -> Iterator[Pending]:
    for number, record in enumerate(library.records()):
        if number not in done:
            keeps = fill_missing and not record.error and tidy_title(library.plain(record.title))
            yield number, None if keeps else document_of(library, record, number)


def outcomes_of(titler: Titler, records: Iterable[Pending], options: Options) -> Outcomes:
    titled: set[int] = set()

    def documents() -> Iterator[tuple[int, Document]]:
        for number, document in records:
            if not document:
                titled.add(number)
            # An empty one passes the model by, and keeps its place in the stream.
            yield number, document or Document()

    for number, result in results_as_finished(titler, documents(), options):
        yield number, _HAS_TITLE if number in titled else _outcome(result)
        titled.discard(number)


def _outcome(result: Result) -> Outcome:
    warnings = result.suggestions[0].warnings if result.suggestions else []
    titles = [suggestion.title for suggestion in result.suggestions]
    score = result.suggestions[0].fit if result.suggestions else None
    return Outcome(result.status, " ".join([*result.notes, *warnings]), score, titles)
