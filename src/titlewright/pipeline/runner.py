"""A loaded model at work on batches and threads: the interface of every shell."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Self

from titlewright.generators.base import Brief, Pool, Started
from titlewright.loading.folders import DEFAULT_MODEL, open_model
from titlewright.options import Options
from titlewright.pipeline.catalogue import Model
from titlewright.pipeline.signature import Signature, signature_of
from titlewright.pipeline.tasks import Numbered, Task, staged
from titlewright.pipeline.way import prepare, raw_titles_for, titles_for
from titlewright.records import Document, Result
from titlewright.runtime.cores import Device, hardware
from titlewright.runtime.workers import WorkerPool

# How many texts' sentences the selector batches together.
_ARRANGED = 32


class Pipeline:
    """A stream of documents goes to `results`. A server, which forms its own batches, calls
    `prepare`, and then `title` on tasks with one `batch_key`.
    """

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        workers: int | None = None,
        selector: str | os.PathLike[str] | None = None,
        device: Device = "cpu",
    ) -> Self:
        machine, folder = hardware(workers, device), open_model(model)
        return cls(Model(folder, machine, None if selector is None else open_model(selector)))

    def signature(self, options: Options) -> Signature:
        return signature_of(self.model, options)

    def allow_padding(self) -> None:
        """For a caller with few texts of equal length. It takes a few seconds."""
        self.model.generator.try_padding()

    def results(
        self, records: Iterable[tuple[int, Document | Result]], options: Options
    ) -> Iterator[tuple[int, Result]]:
        """Each numbered document's result as soon as it is ready, which is nearly in order.

        A record that is a result already is passed on. The caller's thread reads and prepares
        documents while the workers title earlier ones.
        """
        generator, arranges = self.model.generator, bool(self.model.arranger(options))
        stream: Iterator[Numbered] = (
            (number, self.prepare(record, options) if isinstance(record, Document) else record)
            for number, record in records
        )
        count = self.model.hardware.workers if generator.parallel or arranges else 1
        with WorkerPool(count) as workers:
            stage, size = self.title, self.batch_size
            if arranges and options.fast:  # Two stages, so that passages of equal length can meet.
                stream = staged(
                    workers, partial(self._arranged, options), stream, lambda _: _ARRANGED
                )
                stage, size = self._titled, generator.batch_size
            stream = staged(
                workers, partial(stage, options), stream, partial(size, options), self.batch_key
            )
            for number, result in stream:
                assert isinstance(result, Result)
                yield number, result

    def prepare(self, document: Document, options: Options) -> Task | Result:
        return prepare(document, self.model, options)

    def batch_key(self, task: Task) -> int:
        return self.model.generator.batch_key(task.passage)

    def batch_size(self, options: Options, tokens: int) -> int:
        """Scoring orders is so slow that an ordered model's text waits for no others."""
        return (
            1 if self.model.arranger(options) else self.model.generator.batch_size(options, tokens)
        )

    def title(self, options: Options, batch: Sequence[Task]) -> list[Result]:
        arranged = self._arranged(options, batch) if self.model.arranger(options) else batch
        return self._titled(options, arranged)

    def _arranged(self, options: Options, batch: Sequence[Task]) -> list[Task]:
        """The tasks, each with the passage that the selector and the order scorer make."""
        arranger, tasks = self.model.arranger(options), []
        assert arranger
        arranged = arranger.arrange([task.source.text for task in batch], options)
        for task, found in zip(batch, arranged, strict=True):
            passage = self.model.generator.read(found.text)
            source = replace(task.source, read=" ".join(each.text for each in found.sentences))
            notes = task.notes + found.notes + passage.notes
            tasks.append(Task(task.id, notes, source, passage, found.sentences))
        return tasks

    def _titled(self, options: Options, batch: Sequence[Task]) -> list[Result]:
        """The briefs that every text will need are started together, before any is waited for."""
        generator = self.model.generator
        started: dict[Brief, Started] = {}
        plans = (generator.plan(task.source, task.passage, options, []) for task in batch)
        for briefs in zip(
            *(islice(plan, generator.foreseen(options)) for plan in plans), strict=True
        ):
            started.update(zip(briefs, generator.start(briefs), strict=True))
        way = raw_titles_for if options.raw or generator.baseline else titles_for
        return [way(task, self.model, options, partial(self._generate, started)) for task in batch]

    def _generate(self, started: Mapping[Brief, Started], brief: Brief) -> Pool:
        return started[brief]() if brief in started else self.model.generator.generate(brief)
