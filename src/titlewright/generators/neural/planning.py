"""Which searches a neural generator runs for a text, and in what order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from titlewright.generators.base import Brief, Passage, Pool
from titlewright.generators.neural.steering import style_openings, term_openings
from titlewright.loading.brief_format import text_tokens, title_tokens, with_text_brief
from titlewright.loading.settings import GeneratorSettings
from titlewright.options import USUAL_SUGGESTIONS, Options
from titlewright.records import Kind
from titlewright.reranking.word_model import WordModel
from titlewright.selection.views import View, views_of
from titlewright.text.source import Source

WIDE_BEAM = 12
# With its space, a word of a title has about this many characters.
_WORD_CHARACTERS = 8
# For a set of titles: each view, and the kind that suits it. A text that marks no result, as one
# that describes a tool may not, is not pushed to state one or to ask after one.
_Angles = tuple[tuple[View, Kind], ...]
_ALWAYS: _Angles = (("problem", "topic"), ("method", "subtitle"))
_WITH_RESULT: _Angles = (("result", "finding"), ("result", "question"))
_WITHOUT_RESULT: _Angles = (("result", "topic"), ("method", "short"))


@dataclass(frozen=True)
class SearchBrief(Brief):
    """`first` is the usual beam search. `alternatives` opens each title with another word."""

    way: Literal["first", "views", "alternatives", "wide", "forced"] = "first"
    views: tuple[Passage, ...] = ()
    #: For a wide search.
    beam: int = WIDE_BEAM
    patience: int = 2
    #: For a forced one: how its titles begin.
    openings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Planner:
    """A model that was taught briefs is told the kind, the length and the terms. Any other gets
    its variety from views alone, and is steered by force.
    """

    settings: GeneratorSettings
    read: Callable[[str], Passage]
    tokenize: Callable[[str], list[str]]
    word_model: WordModel

    def briefs(
        self, source: Source, passage: Passage, options: Options, pools: Sequence[Pool]
    ) -> Iterator[SearchBrief]:
        told = self._told(passage, options.kind, options)
        yield SearchBrief(told, options)
        if options.raw:
            return
        if self._tries_views(options):
            yield SearchBrief(told, options, "views", views=self._views(source.head, options))
        if _is_steered(options):
            yield from self._steered(source, told, options, pools)
            return
        yield SearchBrief(told, options, "alternatives")
        # A wide search is slow, and mostly adds near copies, unless terms to avoid thin the pools.
        is_spare = options.n <= USUAL_SUGGESTIONS and not options.avoid
        yield SearchBrief(told, options, "wide", is_last_resort=is_spare)
        if options.n > WIDE_BEAM:
            yield SearchBrief(told, options, "wide", beam=options.n)

    def has_fixed_second(self, options: Options) -> bool:
        """Whether the second brief depends on no pool."""
        return self._tries_views(options) or not _is_steered(options)

    def _tries_views(self, options: Options) -> bool:
        return self.settings.views and (self.settings.briefs or not _is_steered(options))

    def within_limits(self, passage: Passage, options: Options) -> Passage:
        """The passage, with a brief for titles of about the caller's limit."""
        limits = [options.max_chars, options.max_words and options.max_words * _WORD_CHARACTERS]
        if not (self.settings.briefs and any(limits)):
            return passage
        return replace(
            passage, lead=(*passage.lead, *title_tokens(None, min(filter(None, limits))))
        )

    def _told(self, passage: Passage, kind: Kind | None, options: Options) -> Passage:
        if not self.settings.briefs:
            return passage
        tokens = with_text_brief(
            passage.tokens, text_tokens(options.include, "", self.tokenize), self.settings.window
        )
        return replace(passage, tokens=tuple(tokens), lead=tuple(title_tokens(kind, None)))

    def _views(self, source: Source, options: Options) -> tuple[Passage, ...]:
        views = views_of(source, self.word_model.probabilities(source))
        has_result = source.language.tells_result(views["result"])
        passages = (
            self._told(self.read(views[view]), options.kind or kind, options)
            for view, kind in _ALWAYS + (_WITH_RESULT if has_result else _WITHOUT_RESULT)
            if options.style != "plain" or kind not in ("subtitle", "question")
        )
        return tuple(dict.fromkeys(passages))

    def _steered(
        self, source: Source, passage: Passage, options: Options, pools: Sequence[Pool]
    ) -> Iterator[SearchBrief]:
        """Terms to include go in first by a hint in the input, and then by force."""
        hinted, titles = passage, [candidate.title for candidate in pools[0]]
        if options.include:
            if not self.settings.briefs:
                hinted = self.read(f"{', '.join(options.include)}. {passage.text}")
            yield SearchBrief(hinted, options, "wide", patience=1)
        if options.style in ("colon", "question"):
            openings = style_openings(options, titles, source.part(passage.text))
            yield SearchBrief(hinted, options, "forced", openings=tuple(openings))
            titles = [candidate.title for candidate in pools[-1]] or titles
        if options.include:
            openings = term_openings(options, titles, source.language)
            yield SearchBrief(passage, options, "forced", openings=tuple(openings))


def _is_steered(options: Options) -> bool:
    return bool(options.include) or options.style in ("colon", "question")
