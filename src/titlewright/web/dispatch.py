"""Callers' texts, titled in turn on a few threads. Those that wait together may share a batch."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.pipeline.tasks import Task, guarded
from titlewright.records import Result


@dataclass(eq=False)
class _Ticket:
    pipeline: Pipeline
    options: Options
    key: int
    task: Task
    future: Future[Result] = field(default_factory=Future)

    def is_like(self, other: "_Ticket") -> bool:
        return (self.key, self.pipeline, self.options) == (other.key, other.pipeline, other.options)


class Dispatcher:
    """No text waits for a batch to fill, and none is overtaken by a later batch."""

    def __init__(self, workers: int) -> None:
        self._pool, self._lock = ThreadPoolExecutor(workers), threading.Lock()
        self._waiting: list[_Ticket] = []

    def submit(self, pipeline: Pipeline, options: Options, task: Task) -> Future[Result]:
        ticket = _Ticket(pipeline, options, pipeline.batch_key(task), task)
        with self._lock:
            self._waiting.append(ticket)
        self._pool.submit(self._serve)
        return ticket.future

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _serve(self) -> None:
        if not (batch := [t for t in self._take() if t.future.set_running_or_notify_cancel()]):
            return
        stage = partial(batch[0].pipeline.title, batch[0].options)
        try:
            results = guarded(stage, [ticket.task for ticket in batch])
        except Exception as error:
            for ticket in batch:
                ticket.future.set_exception(error)
            return
        for ticket, result in zip(batch, results, strict=True):
            assert isinstance(result, Result)
            ticket.future.set_result(result)

    def _take(self) -> list[_Ticket]:
        with self._lock:
            if not self._waiting:  # This call's ticket left in an earlier batch.
                return []
            first = self._waiting[0]
            size = first.pipeline.batch_size(first.options, first.key)
            batch = list(filter(first.is_like, self._waiting))[:size]
            self._waiting = [ticket for ticket in self._waiting if ticket not in batch]
        return batch
