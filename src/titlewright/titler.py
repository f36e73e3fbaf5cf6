"""The public face of a loaded model."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Self

from titlewright.errors import UsageError
from titlewright.loading.folders import DEFAULT_MODEL, ModelFolder, open_model
from titlewright.options import USUAL_SUGGESTIONS, Options
from titlewright.pipeline.catalogue import Model
from titlewright.pipeline.keywords import many_texts, one_text
from titlewright.pipeline.runner import Pipeline
from titlewright.records import Check, Document, Result
from titlewright.runtime.batching import in_order
from titlewright.runtime.cores import Device, Hardware, hardware
from titlewright.text.screening import as_document


class Titler:
    """A loaded model. Make one with `Titler.load`; it can be shared between threads."""

    def __init__(
        self,
        folder: ModelFolder,
        workers: int,
        selector: ModelFolder | None,
        device: Device = "cpu",
    ) -> None:
        self._pipeline = Pipeline(Model(folder, Hardware(workers, device), selector))

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        workers: int | None = None,
        selector: str | os.PathLike[str] | None = None,
        device: Device = "cpu",
    ) -> Self:
        """Load a model, to run on `workers` cores (default: all), or on a GPU.

        With `selector`, an ordered model, it reads only the sentences that score best.
        """
        count, folder = hardware(workers, device).workers, open_model(model)
        return cls(folder, count, None if selector is None else open_model(selector), device)

    @property
    def name(self) -> str:
        return self._pipeline.model.name

    @property
    def revision(self) -> str:
        """Changes whenever the model's files do."""
        return self._pipeline.model.revision

    @one_text(Options)
    def suggest(
        self, text: str | Document, *, n: int = USUAL_SUGGESTIONS, **options: Any
    ) -> Result:
        """Up to `n` titles. A text that can't be titled gives a result that says why."""
        return next(self.suggest_many([text], n=n, **options))

    @many_texts(Options)
    def suggest_many(
        self, documents: Iterable[str | Document], *, n: int = 1, **options: Any
    ) -> Iterator[Result]:
        """A result for each document, lazily and in order."""
        if isinstance(documents, str):
            raise UsageError("suggest_many takes a list of texts; for one text, call suggest.")
        numbered = ((i, as_document(item, i)) for i, item in enumerate(documents))
        return in_order(self._pipeline.results(numbered, Options(n=n, **options)))

    def check(
        self, text: str | Document, title: str | None = None, *, field: str | None = None
    ) -> Check:
        """How well `title`, or else a document's own, fits the text."""
        document = as_document(text, 0)
        return self._pipeline.model.checker.check(
            document if title is None else replace(document, title=title), field
        )
