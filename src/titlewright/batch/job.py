"""A batch in three passes: survey the library, title it into a journal, write the output."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from titlewright.batch.journal import BatchJournal, Done
from titlewright.batch.outcomes import Outcomes, outcomes_of, pending
from titlewright.batch.target import Target
from titlewright.errors import InputError, OutputError
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.detection import open_library
from titlewright.formats.folder import input_files
from titlewright.formats.source import reading
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.runtime.digests import digest, file_digest
from titlewright.runtime.files import exclusively, remove, remove_drafts, replacing
from titlewright.runtime.progress import Meter

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class BatchJob:
    input: Path
    output: Path
    options: Options = field(default_factory=Options)
    spec: ColumnSpec = field(default_factory=ColumnSpec)
    fill_missing: bool = False
    resume: bool = False


#: Told how many records are done, and of how many. It can stop a run by raising.
Watch = Callable[[int, int], None]
#: Titles elsewhere the records that aren't done, given how many records there are in all.
Spread = Callable[[BatchJob, Pipeline, Done, int], Outcomes]


def run_batch(
    job: BatchJob,
    load_pipeline: Callable[[], Pipeline],
    *,
    watch: Watch = lambda done, total: None,
    spread: Spread | None = None,
) -> Counter[str]:
    """Write the output, and return the count of records by status.

    Whatever can be refused is refused before the model loads.
    """
    library = open_library(job.input, job.spec)
    target = Target(job.output, library, job.input)
    journal = BatchJournal(job.output)
    with exclusively(job.output.with_name(f".{job.output.name}.lock"), job.output):
        unfinished = journal.path.exists()
        if unfinished and not job.resume:
            raise OutputError(
                f"An unfinished run left {journal.path}: add --resume, or delete it to start again."
            )
        contents = _contents(job.input)
        total = target.survey(job.options.n, fill_missing=job.fill_missing)
        pipeline = load_pipeline()
        signature = pipeline.signature(job.options).over(
            contents, **asdict(job.spec), fill_missing=job.fill_missing
        )
        done = journal.resume(signature) if unfinished else journal.start(signature)
        if done:
            log.info("Resuming: %d of %d records are done.", len(done), total)
        if spread:
            outcomes = spread(job, pipeline, done, total)
        else:
            records = pending(library, done, fill_missing=job.fill_missing)
            outcomes = outcomes_of(pipeline, records, job.options)
        journal.append(_watched(outcomes, len(done), total, watch))

        remove_drafts(job.output)
        with replacing(job.output) as draft:
            target.write(draft, journal.outcomes())
            if _contents(job.input) != contents:
                raise InputError(f"{job.input} changed during the run.")
        remove(journal.path)
    return target.counts


def _contents(path: Path) -> str:
    with reading(path):
        return digest(*map(file_digest, input_files(path)))


def _watched(outcomes: Outcomes, done: int, total: int, watch: Watch) -> Outcomes:
    watch(done, total)
    with Meter("Titling", total, "records", done) as meter:
        for count, outcome in enumerate(outcomes, start=done + 1):
            yield outcome
            meter.advance()
            watch(count, total)
