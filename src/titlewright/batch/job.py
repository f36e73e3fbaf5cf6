"""A batch in three passes: survey the library, title it into a journal, write the output."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from titlewright.batch.journal import Done, Journal, Outcome
from titlewright.errors import InputError, OutputError
from titlewright.files import exclusively, remove, remove_drafts, replacing
from titlewright.formats.abstracts import tidy_title
from titlewright.formats.columns import Wanted
from titlewright.formats.detection import open_library
from titlewright.formats.folder import input_files
from titlewright.formats.output import Output, Titled
from titlewright.formats.reading import document_of
from titlewright.formats.source import reading
from titlewright.formats.writing import plan_output, writer_for
from titlewright.options import Options
from titlewright.progress import Meter
from titlewright.records import Document, Result
from titlewright.store import digest, file_digest
from titlewright.titler import Titler, results_as_finished

_HAS_TITLE = Outcome("skipped", "The record already has a title.", None, [])

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Job:
    input: Path
    output: Path
    options: Options = field(default_factory=Options)
    wanted: Wanted = field(default_factory=Wanted)
    fill_missing: bool = False
    resume: bool = False


def run_batch(job: Job, load_titler: Callable[[], Titler]) -> Counter[str]:
    """Write the output, and return the count of records by status.

    Whatever can be refused is refused before the model loads.
    """
    journal = Journal(job.output)
    library = open_library(job.input, job.wanted)
    _check_target(job)
    output = plan_output(job.output, library)
    with exclusively(job.output.with_name(f".{job.output.name}.lock"), job.output):
        unfinished = journal.path.exists()
        if unfinished and not job.resume:
            raise OutputError(
                f"An unfinished run left {journal.path}: add --resume, or delete it to start again."
            )
        contents = _contents(job.input)
        output.survey(job.options.n, fill_missing=job.fill_missing)
        write = writer_for(output)
        titler = load_titler()
        run = {
            "input": contents,
            "options": _choices(job),
            "model": [titler.revision, titler.name.partition(":")[2] if "=" in titler.name else ""],
        }
        done = journal.resume(run) if unfinished else journal.start(run)
        if done:
            log.info("Resuming: %d of %d records are done.", len(done), output.records)
        journal.append(_outcomes(job, output, titler, done))

        counts: Counter[str] = Counter()
        remove_drafts(job.output)
        with replacing(job.output) as draft:
            write(draft, output, _titled(job, output, journal, counts))
            if _contents(job.input) != contents:
                raise InputError(f"{job.input} changed during the run.")
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        remove(journal.path)
    return counts


def _check_target(job: Job) -> None:
    if os.path.exists(job.output) and job.output.samefile(job.input):
        raise OutputError(f"The output {job.output} is the input: choose another name.")
    if os.path.isdir(job.output):
        raise OutputError(f"Can't write {job.output}: it is a folder.")
    if not os.path.isdir(job.output.parent):
        raise OutputError(f"Can't write {job.output}: there is no folder {job.output.parent}.")
    if os.path.exists(job.output) and not os.access(job.output, os.W_OK):
        raise OutputError(f"Can't write {job.output}: it is read-only.")


def _contents(path: Path) -> str:
    with reading(path):
        return digest(*map(file_digest, input_files(path)))


def _choices(job: Job) -> dict[str, object]:
    """The options that differ from their defaults, so that new options leave old runs valid."""
    chosen = asdict(job.options) | asdict(job.wanted) | {"fill_missing": job.fill_missing}
    return {key: value for key, value in chosen.items() if value}


def _outcomes(
    job: Job, output: Output, titler: Titler, done: Done
) -> Iterator[tuple[int, Outcome]]:
    titled: set[int] = set()

    def documents() -> Iterator[tuple[int, Document]]:
        for number, record in enumerate(output.library.records()):
            if number in done:
                continue
            if (
                job.fill_missing
                and tidy_title(output.library.plain(record.title))
                and not record.error
            ):
                titled.add(number)
                yield number, Document()  # passes the model by, and keeps its place in the stream
            else:
                yield number, document_of(output.library, record, number)

    with Meter("Titling", output.records, "records", len(done)) as meter:
        for number, result in results_as_finished(titler, documents(), job.options):
            yield number, _HAS_TITLE if number in titled else _outcome(result)
            titled.discard(number)
            meter.advance()


def _outcome(result: Result) -> Outcome:
    warnings = result.suggestions[0].warnings if result.suggestions else []
    titles = [suggestion.title for suggestion in result.suggestions]
    score = result.suggestions[0].fit if result.suggestions else None
    return Outcome(result.status, " ".join([*result.notes, *warnings]), score, titles)


def _titled(job: Job, output: Output, journal: Journal, counts: Counter[str]) -> Iterator[Titled]:
    # Not strict: if the counts differ the input changed, which the caller checks and reports.
    for record, outcome in zip(output.library.records(), journal.outcomes(), strict=False):
        counts[outcome.status] += 1
        titles = outcome.titles + [""] * (job.options.n - len(outcome.titles))
        fills = job.fill_missing and bool(outcome.titles)
        yield Titled(record, titles, outcome.status, outcome.note, outcome.score, fills)
