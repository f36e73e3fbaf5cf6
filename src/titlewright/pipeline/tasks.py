"""A document on its way to a result, and how a stream of them passes through a stage."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from titlewright.errors import InputError, ModelError
from titlewright.generators.base import Passage
from titlewright.records import Result, Sentence
from titlewright.runtime.batching import gathered
from titlewright.runtime.workers import WorkerPool
from titlewright.text.source import Source

# The batch key of a record that has its result already.
_SETTLED = -1


class Task(NamedTuple):
    """A prepared document."""

    id: str
    notes: tuple[str, ...]
    source: Source
    passage: Passage
    #: The selector's scores, if one chose the passage.
    sentences: list[Sentence] | None = None


#: A record's place in its input, and its task or, once it has one, its result.
Numbered = tuple[int, Task | Result]
Stage = Callable[[Sequence[Task]], Sequence[Task | Result]]


def staged(
    workers: WorkerPool,
    stage: Stage,
    stream: Iterable[Numbered],
    size: Callable[[int], int],
    key: Callable[[Task], int] = lambda _: 0,
) -> Iterator[Numbered]:
    """The stream after `stage`, which takes batches of at most `size(key)` tasks with one key.

    Results pass it by.
    """
    batches = gathered(
        stream,
        lambda item: key(item[1]) if isinstance(item[1], Task) else _SETTLED,
        lambda shared: 1 if shared == _SETTLED else size(shared),
        lambda item: len(item[1].source.text) if isinstance(item[1], Task) else 0,
    )
    return workers.as_finished(partial(_through, stage), batches)


def _through(stage: Stage, batch: list[Numbered]) -> list[Numbered]:
    if not (tasks := [task for _, task in batch if isinstance(task, Task)]):
        return batch
    return list(zip((number for number, _ in batch), guarded(stage, tasks), strict=True))


def guarded(stage: Stage, batch: Sequence[Task]) -> Sequence[Task | Result]:
    """What `stage` makes of a batch. A task on which it fails never stops the others."""
    try:
        return stage(batch)
    except ModelError:  # Every other record would meet the same error.
        raise
    except Exception as error:
        if len(batch) > 1:
            return [done for task in batch for done in guarded(stage, [task])]
        unforeseen = f"The model failed on this text ({type(error).__name__}: {error})."
        notes = [str(error) if isinstance(error, InputError) else unforeseen]
        return [Result(id=batch[0].id, status="failed", notes=notes)]
