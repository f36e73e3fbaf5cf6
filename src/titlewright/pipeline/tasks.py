"""A document on its way to a result, and how a stream of them passes through a stage."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from titlewright.errors import InputError, ModelError
from titlewright.generators.base import Passage
from titlewright.records import Document, Result, Sentence
from titlewright.runtime.batching import gathered
from titlewright.runtime.workers import WorkerPool
from titlewright.text.cleaning import clean, quieten
from titlewright.text.screening import language_note, refusal

_SETTLED = -1


class Task(NamedTuple):
    number: int
    document: Document
    text: str = ""
    #: What the method reads, and the text against which its titles are reviewed.
    passage: Passage = Passage("")
    read: str = ""
    sentences: list[Sentence] | None = None
    #: Once there is one, later stages pass the job by.
    result: Result | None = None


Stage = Callable[[list[Task]], list[Task]]


def admitted(number: int, document: Document, language: str, *, raw: bool) -> Task:
    """A text in a language that the model doesn't know is titled only on `raw`."""
    if refused := refusal(document):
        return Task(number, document, result=refused)
    text = quieten(clean(document.text))
    notes = (*document.notes, *filter(None, [note := language_note(text, language)]))
    if note and not raw:
        skipped = Result(id=document.id, status="skipped", notes=list(notes))
        return Task(number, document, result=skipped)
    return Task(number, Document(id=document.id, notes=notes), text)


def staged(
    workers: WorkerPool,
    stage: Stage,
    tasks: Iterable[Task],
    size: Callable[[int], int],
    key: Callable[[Task], int] = lambda _: 0,
) -> Iterator[Task]:
    """The jobs after `stage`, which takes batches of at most `size(key)` jobs with one key."""
    batches = gathered(
        tasks,
        lambda task: _SETTLED if task.result else key(task),
        lambda shared: 1 if shared == _SETTLED else size(shared),
        lambda task: len(task.text),
    )
    return workers.as_finished(partial(guarded, stage), batches)


def guarded(stage: Stage, batch: list[Task]) -> list[Task]:
    """One bad record never stops the others."""
    try:
        return batch if batch[0].result else stage(batch)
    except ModelError:  # which every record would meet
        raise
    except Exception as error:
        if len(batch) > 1:
            return [done for task in batch for done in guarded(stage, [task])]
        unforeseen = f"The model failed on this text ({type(error).__name__}: {error})."
        notes = [str(error) if isinstance(error, InputError) else unforeseen]
        failed = Result(id=batch[0].document.id, status="failed", notes=notes)
        return [batch[0]._replace(result=failed)]
