"""Titles from a neural model: the searches that `planning.py` asks for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from titlewright.generators.base import Generator, Passage, Pool, Started
from titlewright.generators.neural.causal import CausalDecoder
from titlewright.generators.neural.decoder import ALTERNATIVE, Decoder, Search
from titlewright.generators.neural.planning import WIDE_BEAM, Planner, SearchBrief
from titlewright.generators.neural.window import fit_window
from titlewright.loading.conversion import converted
from titlewright.loading.folders import ModelFolder
from titlewright.loading.settings import settings_of
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.reranking.word_model import WordModel
from titlewright.runtime.cores import Hardware
from titlewright.selection.condensing import condensed
from titlewright.text.source import Source

# The most hypotheses and tokens in a batch. On a CPU, a hypothesis of bart-base takes 3 MB.
_BATCHES = {"cpu": (32, 1500), "cuda": (1024, 16_384)}
# Passages whose lengths round up to the same multiple of this may be padded into one batch.
_LIKE_LENGTHS = 64
# The padded lengths that `try_padding` tests. Past the last, matrix libraries add up in blocks, and
# padding moves the blocks' bounds, which changes the rounding.
_TRIED_LENGTHS = (64, 128, 192, 256, 320)
_TRIED_TEXT = "We compare 7 ways to title a paper, and find that short titles are read more. "
_ALTERNATIVES = 6
_VIEW_BEAM, _VIEW_TOKENS = 2, 32
_AN_OPENING = 2


class NeuralGenerator(Generator[SearchBrief]):
    parallel = True
    _pads_exactly = False

    def __init__(self, folder: ModelFolder, hardware: Hardware, word_model: WordModel) -> None:
        self.settings, self._device = settings_of(folder), hardware.device
        self.case = "title" if self.settings.case == "title" else "sentence"
        decoder = CausalDecoder if self.settings.decoder_only else Decoder
        self._decoder = decoder(converted(folder), self.settings, hardware)
        self._planner = Planner(self.settings, self.read, self._decoder.tokens, word_model)

    def batch_key(self, passage: Passage) -> int:
        on_gpu = self._device == "cuda" and not self.settings.decoder_only
        is_exact = self._pads_exactly and len(passage.tokens) <= _TRIED_LENGTHS[-1]
        return _like_length(passage) if on_gpu or is_exact else len(passage.tokens)

    def try_padding(self) -> None:
        """With AVX-512, padding changes no bit of a beam search. With AVX2 it changes most."""
        *body, end = self.read(_TRIED_TEXT * 30).tokens

        def found(*lengths: int) -> list[Candidate]:
            passages = [Passage("", (*body[: length - 1], end)) for length in lengths]
            search = self._decoder.search(passages, Options(), beam=self.settings.beam, tokens=3)
            return self._decoder.candidates(search[0], "beam", cut_too=True)

        def is_exact(length: int) -> bool:
            short = length - _LIKE_LENGTHS + 11
            return length <= len(body) and found(short) == found(short, length)

        self._pads_exactly = not self.settings.decoder_only and all(map(is_exact, _TRIED_LENGTHS))

    def batch_size(self, options: Options, tokens: int) -> int:
        hypotheses, total = _BATCHES[self._device]
        return max(1, min(hypotheses // self._beam(options), total // tokens))

    def _beam(self, options: Options) -> int:
        beam = self.settings.beam
        return min(beam, self.settings.fast_beam) if options.fast else beam

    def read(self, text: str) -> Passage:
        settings, tokenizer = self.settings, self._decoder.tokenizer
        return fit_window(text, tokenizer, settings.window, settings.prompt, settings.suffix)

    def condense(self, source: Source, probabilities: Mapping[str, float]) -> Passage:
        tokenizer, window = self._decoder.tokenizer, self.settings.fast_window
        return self.read(condensed(source, tokenizer, window, probabilities))

    def plan(
        self, source: Source, passage: Passage, options: Options, pools: Sequence[Pool]
    ) -> Iterator[SearchBrief]:
        return self._planner.briefs(source, passage, options, pools)

    def foreseen(self, options: Options) -> int:
        """The second search too, so that an idle core works on it beside the first."""
        wants_more = options.n > 1 and not options.raw
        return 2 if wants_more and self._planner.has_fixed_second(options) else 1

    def generate(self, brief: SearchBrief) -> Pool:
        return self.start([brief])[0]()

    def start(self, briefs: Sequence[SearchBrief]) -> list[Started]:
        decoder, brief = self._decoder, briefs[0]
        passages, options = [each.passage for each in briefs], brief.options
        if brief.way == "forced":
            return [partial(self._finished, b.passage, options, b.openings) for b in briefs]
        if brief.way == "alternatives":
            searches = [decoder.alternatives(each, options, _ALTERNATIVES) for each in passages]
            return [partial(decoder.candidates, search, ALTERNATIVE) for search in searches]
        if brief.way == "views":
            return [self._views(each) for each in briefs]
        if brief.way == "wide":
            searches = decoder.search(passages, options, beam=brief.beam, patience=brief.patience)
            return [partial(decoder.candidates, search, _origin(brief)) for search in searches]
        beam, patience = self._beam(options), self.settings.patience
        searches = decoder.search(passages, options, beam=beam, patience=patience)
        return [partial(self._first_pool, *both) for both in zip(briefs, searches, strict=True)]

    def _views(self, brief: SearchBrief) -> Started:
        """One text's views are one batch, so padding can't tie its titles to another text."""
        views = [self._planner.within_limits(view, brief.options) for view in brief.views]
        budget = min(_VIEW_TOKENS, _budget(brief.options))
        # A decoder-only model can't pad: its title follows the text at once.
        batches = [[view] for view in views] if self.settings.decoder_only else [views]
        start = partial(self._decoder.search, options=brief.options, beam=_VIEW_BEAM, tokens=budget)
        searches = [search for batch in batches for search in start(batch)]
        return lambda: [c for search in searches for c in self._decoder.candidates(search, "view")]

    def _first_pool(self, brief: SearchBrief, search: Search) -> Pool:
        """If a title is too long, those that the model ends within about the limit are added."""
        options = brief.options
        pool = self._decoder.candidates(search, _origin(brief), cut_too=options.raw)
        if options.raw or all(options.fits(candidate.title) for candidate in pool):
            return pool
        passage = self._planner.within_limits(brief.passage, options)
        (short,) = self._decoder.search(
            [passage], options, beam=WIDE_BEAM, tokens=_budget(options), patience=4
        )
        return pool + self._decoder.candidates(short, "brief")

    def _finished(self, passage: Passage, options: Options, openings: Sequence[str]) -> Pool:
        """Each opening as the model finishes it, best first."""
        search = partial(self._decoder.search, [passage], options, tokens=_budget(options))
        beam = WIDE_BEAM if options.limits else 3
        searches = [search(opening=opening, beam=beam, patience=2) for opening in openings]
        titles = []
        for (started,) in searches:
            found = [candidate.title for candidate in self._decoder.candidates(started, "forced")]
            titles += sorted(found, key=lambda title: bool(options.unmet(title)))[:_AN_OPENING]
        scored = sorted(zip(self._decoder.scores(passage, titles), titles, strict=True))
        return [Candidate(title, score, origin="forced") for score, title in reversed(scored)]


def _origin(brief: SearchBrief) -> str:
    return "brief" if brief.passage.lead else "beam"


def _like_length(passage: Passage) -> int:
    return len(passage.tokens) + -len(passage.tokens) % _LIKE_LENGTHS


def _budget(options: Options) -> int:
    """About as many tokens as the caller's limits leave room for."""
    return min(options.max_words or 999, (options.max_chars or 9999) // 6) * 3 // 2 + 3
