"""Uploaded libraries, titled one after another, and kept only until their results are fetched."""

import secrets
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from fastapi import HTTPException, UploadFile

from titlewright.batch.job import BatchJob, run_batch
from titlewright.errors import TitlewrightError
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.detection import open_library
from titlewright.formats.writing import own_suffix, plan_output
from titlewright.pipeline.runner import Pipeline
from titlewright.web.gate import log_fault
from titlewright.web.limits import Limits, busy
from titlewright.web.schemas import LibraryRequest, LibraryState
from titlewright.web.uploads import Upload


@dataclass
class LibraryEntry:
    upload: Upload
    job: BatchJob
    state: LibraryState
    expiry: threading.Timer | None = None
    deleted: threading.Event = field(default_factory=threading.Event)

    @property
    def is_over(self) -> bool:
        return self.state.state in ("done", "failed")

    def advance(self, done: int, total: int) -> None:
        if self.deleted.is_set():
            raise CancelledError
        self.state.done, self.state.total = done, total


class Libraries:
    def __init__(self, limits: Limits) -> None:
        self._limits, self._pool, self._lock = limits, ThreadPoolExecutor(1), threading.Lock()
        self._entries: dict[str, LibraryEntry] = {}

    def start(self, sent: UploadFile, pipeline: Pipeline, request: LibraryRequest) -> LibraryState:
        """Whatever the first records show to be wrong is refused at once."""
        upload = Upload(sent)
        try:
            job = _job(upload.path, request)
            state = LibraryState(id=secrets.token_urlsafe(16), name=job.output.name)
            self._admit(entry := LibraryEntry(upload, job, state))
        except BaseException as error:
            upload.delete()
            if isinstance(error, TitlewrightError):
                raise type(error)(upload.told(error)) from error
            raise
        self._pool.submit(self._run, entry, pipeline)
        return state

    def find(self, key: str) -> LibraryEntry:
        if not (entry := self._entries.get(key)):
            raise HTTPException(404, "There is no such library: it may have been deleted.")
        return entry

    def delete(self, key: str) -> None:
        """A run stops at its next record, and then removes its own files."""
        with self._lock:
            if entry := self._entries.pop(key, None):
                entry.deleted.set()
                if entry.expiry:
                    entry.expiry.cancel()
                if entry.state.state != "running":
                    entry.upload.delete()

    def close(self) -> None:
        for key in list(self._entries):
            self.delete(key)
        self._pool.shutdown()

    def _admit(self, entry: LibraryEntry) -> None:
        with self._lock:
            waiting = sum(not other.is_over for other in self._entries.values())
            full = len(self._entries) >= self._limits.kept_libraries
            if full or waiting >= self._limits.waiting_libraries:
                raise busy("libraries")
            self._entries[entry.state.id] = entry

    def _run(self, entry: LibraryEntry, pipeline: Pipeline) -> None:
        with self._lock:
            if entry.deleted.is_set():
                return
            entry.state.state = "running"
        error = _failure(entry, pipeline)
        with self._lock:
            entry.job.input.unlink(missing_ok=True)
            if error or entry.deleted.is_set():
                entry.upload.delete()
            entry.state.error, entry.state.state = error, "failed" if error else "done"
            if not entry.deleted.is_set():
                seconds = self._limits.kept_seconds
                entry.expiry = threading.Timer(seconds, self.delete, [entry.state.id])
                entry.expiry.daemon = True
                entry.expiry.start()


def _job(path: Path, request: LibraryRequest) -> BatchJob:
    spec = ColumnSpec(request.text_column, request.title_column)
    library = open_library(path, spec)
    suffix = f".{request.format}" if request.format else own_suffix(library)
    output = path.with_name(f"{Path(path.name.removesuffix('.gz')).stem}-titled{suffix}")
    plan_output(output, library)
    options, fills = request.options(), request.fill_missing
    return BatchJob(input=path, output=output, options=options, spec=spec, fill_missing=fills)


def _failure(entry: LibraryEntry, pipeline: Pipeline) -> str:
    """Run the batch, and say what stopped it, if anything did."""
    try:
        entry.state.counts = dict(run_batch(entry.job, lambda: pipeline, watch=entry.advance))
    except (TitlewrightError, CancelledError) as error:
        return entry.upload.told(error) or "It was stopped."
    except Exception as error:
        log_fault(error)
        return "The server failed on this library."
    return ""
