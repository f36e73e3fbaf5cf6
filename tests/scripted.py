"""The whole way, with a generator that writes the titles that a test gives it."""

import copy
from functools import cache

from titlewright import Document
from titlewright.generators.base import Brief, Generator, Passage
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.records import Candidate


class Scripted(Generator):
    case = "sentence"

    def __init__(self, pools, window):
        self.pools, self.window, self.asked = pools, window, 0

    def read(self, text):
        return Passage(text[: self.window])

    def plan(self, source, passage, options, pools):
        return (Brief(passage, options) for _ in self.pools)

    def generate(self, brief):
        self.asked += 1
        return self.pools[self.asked - 1]


def pool(*titles):
    """Each less likely than the one before."""
    return [Candidate(title, -rank / 10) for rank, title in enumerate(titles)]


@cache
def _loaded():
    model = Pipeline.load("channel").model
    assert model.checker
    return model


def scripted(*pools, window=None, **parts):
    """A model with the built-in lexicon, and with `parts` in place of its own."""
    model = copy.copy(_loaded())
    vars(model).update(parts, generator=Scripted(pools, window))
    return Pipeline(model)


def result_of(pipeline, text, n=50, **options):
    return next(pipeline.results([(0, Document(text=text))], Options(n=n, **options)))[1]


def offered(pipeline, text, **options):
    """The generator's titles that are suggested, without any extract that stands in for them."""
    result = result_of(pipeline, text, **options)
    assert not any("model failed" in note for note in result.notes), result.notes
    return [s.title for s in result.suggestions if not any("Extracted" in w for w in s.warnings)]
