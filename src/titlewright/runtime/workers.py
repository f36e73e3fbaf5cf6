"""Running batches on a few threads."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from typing import Self, TypeVar

_Item = TypeVar("_Item")
_Output = TypeVar("_Output")


class WorkerPool:
    """Threads that the stages of one job share. With one worker, the caller does the work."""

    def __init__(self, workers: int) -> None:
        self._pool = ThreadPoolExecutor(workers) if workers > 1 else None
        self._ahead = 2 * workers

    def as_finished(
        self, work: Callable[[_Item], list[_Output]], batches: Iterable[_Item]
    ) -> Iterator[_Output]:
        """The outputs of `work` on every batch. The next batches are made while it runs."""
        running: set[Future[list[_Output]]] = set()
        for batch in batches:
            if not self._pool:
                yield from work(batch)
                continue
            running.add(self._pool.submit(work, batch))
            patience = None if len(running) >= self._ahead else 0
            done, running = wait(running, patience, FIRST_COMPLETED)
            for future in done:
                yield from future.result()
        for future in as_completed(running):
            yield from future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
