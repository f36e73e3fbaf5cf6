"""The way a document takes: text, candidates, checks, ranking, styling, suggestions."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, Self, Unpack

from titlewright.catalogue import load_arranger, load_checker, load_model
from titlewright.cores import worker_count
from titlewright.errors import InputError, ModelError, UsageError
from titlewright.method import Passage, Pools
from titlewright.options import Keywords, Options
from titlewright.ranking.checker import Checker
from titlewright.ranking.choice import choose
from titlewright.ranking.extracts import key_phrases
from titlewright.ranking.review import RawReview, Review
from titlewright.records import Candidate, Check, Document, Result, Sentence, Suggestion
from titlewright.scheduling import as_finished, in_order, like_batches, windows
from titlewright.screening import as_document, language_note, refusal
from titlewright.store import DEFAULT_MODEL, ModelFolder, digest, open_model
from titlewright.text.cleaning import clean, quieten


class _Job(NamedTuple):
    number: int
    document: Document
    text: str
    passage: Passage
    sentences: list[Sentence] | None = None


class Titler:
    """A loaded model. Make one with `Titler.load`; it can be shared between threads."""

    def __init__(self, folder: ModelFolder, workers: int, selector: ModelFolder | None) -> None:
        self._folder, self._selector = folder, selector
        self._method, self._knowledge = load_model(folder, workers)
        self._arranger = load_arranger(folder, selector, workers)
        self._workers = workers if self._method.parallel or self._arranger else 1

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        workers: int | None = None,
        selector: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Load a model, to run on `workers` cores (default: all).

        With `selector`, an ordered model, it reads only the sentences that score best.
        """
        count = worker_count(workers)
        return cls(open_model(model), count, None if selector is None else open_model(selector))

    @property
    def name(self) -> str:
        return self._folder.name

    @property
    def revision(self) -> str:
        """Changes whenever the model's files do."""
        own = self._folder.revision
        return digest(own, self._selector.revision)[:6] if self._selector else own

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

    def check(
        self, text: str | Document, title: str | None = None, *, field: str | None = None
    ) -> Check:
        """How well `title`, or else a document's own, fits the text."""
        document = as_document(text, 0)
        return self._checker.check(
            document if title is None else replace(document, title=title), field
        )

    @cached_property
    def _checker(self) -> Checker:
        return load_checker(self._folder, self._knowledge.lexicon)

    def _admit(self, number: int, document: Document, options: Options) -> _Job | Result:
        """A text in a language that the model doesn't know is titled only on `raw`."""
        if refused := refusal(document):
            return refused
        text = quieten(clean(document.text))
        if note := language_note(text, self._folder.manifest.language):
            document = replace(document, notes=(*document.notes, note))
            if not options.raw:
                return Result(id=document.id, status="skipped", notes=list(document.notes))
        return _Job(
            number, document, text, Passage("") if self._arranger else self._method.read(text)
        )

    def _arranged(self, job: _Job, options: Options) -> _Job:
        """Selection and ordering are slow, so a worker does them."""
        if not self._arranger:
            return job
        found = self._arranger.arrange(job.text, options.sentences)
        read = self._method.read(found.text)
        passage = replace(read, notes=found.notes + read.notes)
        return job._replace(passage=passage, sentences=found.sentences)

    def _title(self, options: Options, batch: list[_Job]) -> list[tuple[int, Result]]:
        try:
            jobs = [self._arranged(job, options) for job in batch]
            proposed = self._method.propose([job.passage for job in jobs], options)
            return [
                (job.number, self._result(job, pools, options))
                for job, pools in zip(jobs, proposed, strict=True)
            ]
        except ModelError:  # which every record would meet
            raise
        except Exception as error:  # One bad record never stops the others.
            if len(batch) > 1:
                return [result for job in batch for result in self._title(options, [job])]
            unforeseen = f"The model failed on this text ({type(error).__name__}: {error})."
            notes = [str(error) if isinstance(error, InputError) else unforeseen]
            return [
                (batch[0].number, Result(id=batch[0].document.id, status="failed", notes=notes))
            ]

    def _result(self, job: _Job, pools: Pools, options: Options) -> Result:
        text = " ".join(s.text for s in job.sentences) if job.sentences else job.passage.text
        notes = [*job.document.notes, *job.passage.notes]
        if unchecked := options.raw or self._method.baseline:
            review = RawReview(text, options)
            chosen = next(filter(None, map(review.passing, pools)), [])[: options.n]
        else:
            review = Review(text, options, self._knowledge, self._method.case)
            chosen = choose(pools, review, options.n)
            chosen = chosen or review.passing(key_phrases(text, options))[:1]
        if not chosen:
            return Result(id=job.document.id, status="failed", notes=[*notes, review.verdict()])
        suggestions = [self._suggestion(job.passage, candidate, options) for candidate in chosen]
        if not unchecked:
            fits = self._checker.scores(job.text, [candidate.title for candidate in chosen])
            suggestions = [replace(s, fit=fit) for s, fit in zip(suggestions, fits, strict=True)]
        return Result(
            id=job.document.id,
            status="ok",
            suggestions=suggestions,
            notes=notes,
            sentences=job.sentences if options.explain else None,
        )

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
    if options.sentences and not titler._arranger:
        raise UsageError("Choosing sentences needs an ordered model, as the model or its selector.")
    return _as_finished(titler, documents, options)


def _as_finished(
    titler: Titler, documents: Iterable[tuple[int, Document]], options: Options
) -> Iterator[tuple[int, Result]]:
    batch_size = (lambda _: 1) if titler._arranger else titler._method.batch_size
    for window in windows(documents, lambda item: len(item[1].text)):
        jobs = []
        for number, document in window:
            if isinstance(admitted := titler._admit(number, document, options), Result):
                yield number, admitted
            else:
                jobs.append(admitted)
        batches = like_batches(jobs, lambda job: len(job.passage.tokens), batch_size)
        yield from as_finished(partial(titler._title, options), batches, titler._workers)
