"""The way a document takes: text, candidates, checks, ranking, styling, suggestions."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple, Self, Unpack

from titlewright.catalogue import load_model
from titlewright.cores import usable_cores
from titlewright.errors import UsageError
from titlewright.method import Passage, Pools
from titlewright.options import Keywords, Options
from titlewright.ranking.choice import choose
from titlewright.ranking.extracts import key_phrases
from titlewright.ranking.review import RawReview, Review
from titlewright.records import Candidate, Document, Result, Suggestion
from titlewright.scheduling import as_finished, in_order, like_batches, windows
from titlewright.screening import as_document, refusal
from titlewright.store import DEFAULT_MODEL, ModelFolder, open_model
from titlewright.text.cleaning import clean, quieten


class _Job(NamedTuple):
    number: int
    document: Document
    passage: Passage


class Titler:
    """A loaded model. Make one with `Titler.load`; it can be shared between threads."""

    def __init__(self, folder: ModelFolder, workers: int) -> None:
        self._folder = folder
        self._method, self._knowledge = load_model(folder, workers)
        self._workers = workers if self._method.parallel else 1

    @classmethod
    def load(
        cls, model: str | os.PathLike[str] = DEFAULT_MODEL, *, workers: int | None = None
    ) -> Self:
        """Load a built-in model or a model folder, to run on `workers` cores (default: all)."""
        if workers is not None and workers < 1:
            raise UsageError("The number of workers must be at least 1.")
        return cls(open_model(model), min(workers or usable_cores(), 4 * usable_cores()))

    @property
    def name(self) -> str:
        return self._folder.name

    @property
    def revision(self) -> str:
        """Changes whenever the model's files do."""
        return self._folder.revision

    def suggest(self, text: str | Document, *, n: int = 5, **options: Unpack[Keywords]) -> Result:
        """Up to `n` titles. A text that can't be titled gives a result that says why."""
        return next(self.suggest_many([text], n=n, **options))

    def suggest_many(
        self, documents: Iterable[str | Document], *, n: int = 1, **options: Unpack[Keywords]
    ) -> Iterator[Result]:
        """A result for each document, lazily and in order."""
        if isinstance(documents, str):
            raise UsageError("suggest_many takes a list of texts; for one text, call suggest.")
        numbered = ((i, as_document(item, i)) for i, item in enumerate(documents))
        return in_order(results_as_finished(self, numbered, Options(n=n, **options)))

    def _title(self, options: Options, batch: list[_Job]) -> list[tuple[int, Result]]:
        try:
            proposed = self._method.propose([job.passage for job in batch], options)
            return [
                (job.number, self._result(job, pools, options))
                for job, pools in zip(batch, proposed, strict=True)
            ]
        except Exception as error:  # One bad record never stops the others.
            if len(batch) > 1:
                return [result for job in batch for result in self._title(options, [job])]
            note = f"The model failed on this text ({type(error).__name__}: {error})."
            return [
                (batch[0].number, Result(id=batch[0].document.id, status="failed", notes=[note]))
            ]

    def _result(self, job: _Job, pools: Pools, options: Options) -> Result:
        text, notes = job.passage.text, [*job.document.notes, *job.passage.notes]
        if options.raw or self._method.baseline:
            review = RawReview(text, options)
            chosen = next(filter(None, map(review.passing, pools)), [])[: options.n]
        else:
            review = Review(text, options, self._knowledge, self._method.case)
            chosen = choose(pools, review, options.n)
            chosen = chosen or review.passing(key_phrases(text, options))[:1]
        if not chosen:
            return Result(id=job.document.id, status="failed", notes=[*notes, review.verdict()])
        suggestions = [self._suggestion(job.passage, candidate, options) for candidate in chosen]
        return Result(id=job.document.id, status="ok", suggestions=suggestions, notes=notes)

    def _suggestion(self, passage: Passage, candidate: Candidate, options: Options) -> Suggestion:
        return Suggestion(
            title=candidate.title,
            score=round(candidate.score, 4),
            warnings=list(candidate.warnings),
            explanation=self._method.explain(passage, candidate.title) if options.explain else None,
        )


def results_as_finished(
    titler: Titler, documents: Iterable[tuple[int, Document]], options: Options
) -> Iterator[tuple[int, Result]]:
    """Each numbered document's result as soon as it is ready, which is nearly in order.

    Padding changes int8 output, so only passages with equal numbers of tokens share a batch.
    """
    method = titler._method
    for window in windows(documents, lambda item: len(item[1].text)):
        jobs = []
        for number, document in window:
            if refused := refusal(document):
                yield number, refused
            else:
                jobs.append(_Job(number, document, method.read(quieten(clean(document.text)))))
        batches = like_batches(jobs, lambda job: len(job.passage.tokens), method.batch_size)
        yield from as_finished(partial(titler._title, options), batches, titler._workers)
