"""The way a document takes: text, candidates, checks, ranking, styling, suggestions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from titlewright.checks.checker import Checker
from titlewright.generators.base import Passage, Pools
from titlewright.generators.extracts import key_phrases
from titlewright.loading.folders import SELECTOR_MODEL, ModelFolder, open_model
from titlewright.options import Options
from titlewright.pipeline.catalogue import load_arranger, load_checker, load_model
from titlewright.pipeline.review import RawReview, Review
from titlewright.pipeline.tasks import Task, admitted, staged
from titlewright.records import Candidate, Document, Result, Suggestion
from titlewright.reranking.variety import choose
from titlewright.runtime.cores import Hardware
from titlewright.runtime.workers import WorkerPool

if TYPE_CHECKING:
    from titlewright.selection.arranger import Arranger

# How many texts' sentences the selector batches together.
_ARRANGED = 32


class Pipeline:
    def __init__(
        self, folder: ModelFolder, hardware: Hardware, selector: ModelFolder | None
    ) -> None:
        self.folder, self.hardware = folder, hardware
        self.method, self._knowledge = load_model(folder, hardware)
        self._own_arranger = load_arranger(folder, selector, hardware)

    @cached_property
    def checker(self) -> Checker:
        return load_checker(self.folder, self._knowledge.lexicon, self._knowledge.word_model)

    @cached_property
    def _built_in_arranger(self) -> "Arranger | None":
        return load_arranger(self.folder, open_model(SELECTOR_MODEL), self.hardware)

    @property
    def selects(self) -> bool:
        """Whether it was loaded with a selector."""
        return self._own_arranger is not None

    def warm_up(self) -> None:
        """Do now what would slow a server's first answers, or its later ones."""
        _ = self.checker
        self.method.try_padding()

    def _arranger(self, options: Options) -> "Arranger | None":
        return self._own_arranger or (self._built_in_arranger if options.sentences else None)

    def results(
        self, documents: Iterable[tuple[int, Document]], options: Options
    ) -> Iterator[tuple[int, Result]]:
        """The caller's thread reads documents while the workers title earlier ones."""
        method, key, arranger = self.method, self._batch_key, self._arranger(options)
        tasks: Iterator[Task] = (self.admit(*numbered, options) for numbered in documents)
        with WorkerPool(self.hardware.workers if method.parallel or arranger else 1) as workers:
            if arranger and options.fast:  # so that arranged texts of equal length can meet
                tasks = staged(
                    workers, partial(self._arranged, options), tasks, lambda _: _ARRANGED
                )
                size = partial(method.batch_size, options)
                tasks = staged(workers, partial(self._titled, options), tasks, size, key)
            else:
                size = partial(self.batch_size, options)
                tasks = staged(workers, partial(self.title, options), tasks, size, key)
            for task in tasks:
                assert task.result
                yield task.number, task.result

    def admit(self, number: int, document: Document, options: Options) -> Task:
        """The quick steps. With `fast`, the method reads less of a text than the review does."""
        task = admitted(number, document, self.folder.manifest.language, raw=options.raw)
        if task.result or self._arranger(options):
            return task
        passage = self.method.read(task.text)
        task = task._replace(passage=passage, read=passage.text)
        if options.fast and (word_model := self._knowledge.word_model):
            short = self.method.condense(passage, word_model.probabilities(passage.text))
            return task._replace(passage=replace(short, notes=passage.notes))
        return task

    def batch_size(self, options: Options, tokens: int) -> int:
        """For `title`. Scoring orders is so slow that a text waits for no others."""
        return 1 if self._arranger(options) else self.method.batch_size(options, tokens)

    def title(self, options: Options, batch: list[Task]) -> list[Task]:
        """The slow steps, for admitted jobs that may share a batch."""
        arranged = self._arranged(options, batch) if self._arranger(options) else batch
        return self._titled(options, arranged)

    def _batch_key(self, task: Task) -> int:
        return self.method.batch_key(task.passage)

    def _arranged(self, options: Options, batch: list[Task]) -> list[Task]:
        arranger, tasks = self._arranger(options), []
        assert arranger
        arranged = arranger.arrange([task.text for task in batch], options)
        for task, found in zip(batch, arranged, strict=True):
            passage = self.method.read(found.text)
            passage = replace(passage, notes=found.notes + passage.notes)
            read = " ".join(sentence.text for sentence in found.sentences)
            tasks.append(task._replace(passage=passage, read=read, sentences=found.sentences))
        return tasks

    def _titled(self, options: Options, batch: list[Task]) -> list[Task]:
        proposed = self.method.propose([task.passage for task in batch], options)
        return [
            task._replace(result=self._result(task, pools, options))
            for task, pools in zip(batch, proposed, strict=True)
        ]

    def _result(self, task: Task, pools: Pools, options: Options) -> Result:
        text, notes = task.read, [*task.document.notes, *task.passage.notes]
        if unchecked := options.raw or self.method.baseline:
            review = RawReview(text, options)
            chosen = next(filter(None, map(review.passing, pools)), [])[: options.n]
        else:
            review = Review(text, options, self._knowledge, self.method.case)
            chosen = choose(pools, review, options.n)
            chosen = chosen or review.passing(key_phrases(text, options))[:1]
        if not chosen:
            return Result(id=task.document.id, status="failed", notes=[*notes, review.verdict()])
        suggestions = [self._suggestion(task.passage, candidate, options) for candidate in chosen]
        if not unchecked:
            fits = self.checker.scores(task.text, [candidate.title for candidate in chosen])
            suggestions = [replace(s, fit=fit) for s, fit in zip(suggestions, fits, strict=True)]
        return Result(
            id=task.document.id,
            status="ok",
            suggestions=suggestions,
            notes=notes,
            sentences=task.sentences if options.explain else None,
        )

    def _suggestion(self, passage: Passage, candidate: Candidate, options: Options) -> Suggestion:
        return Suggestion(
            title=candidate.title,
            score=round(candidate.score, 4),
            warnings=list(candidate.warnings),
            explanation=self.method.explain(passage, candidate.title) if options.explain else None,
        )
