"""Titles from an encoder-decoder: which searches to run, and in what order."""

from collections.abc import Mapping, Sequence
from functools import partial

from titlewright.generators.base import Generator, Passage, Pools
from titlewright.generators.neural.causal import CausalDecoder
from titlewright.generators.neural.decoder import ALTERNATIVE, Decoder, Search
from titlewright.generators.neural.steering import style_openings, term_openings
from titlewright.generators.neural.window import condensed, fit_window
from titlewright.loading.conversion import converted
from titlewright.loading.folders import ModelFolder
from titlewright.loading.settings import settings_of
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.runtime.cores import Hardware

# The most hypotheses and tokens in a batch. On a CPU, a hypothesis of bart-base takes 3 MB.
_BATCHES = {"cpu": (32, 1500), "cuda": (1024, 16_384)}
# Passages whose lengths round up to the same multiple of this may be padded into one batch.
_LIKE_LENGTHS = 64
# Past these, matrix libraries split a sum in blocks, whose bounds padding moves.
_TRIED_LENGTHS = (64, 128, 192, 256, 320)
_TRIED_TEXT = "We compare 7 ways to title a paper, and find that short titles are read more. "
_ALTERNATIVES = 6
_WIDE_BEAM = 12
_AN_OPENING = 2


class NeuralGenerator(Generator):
    """Beam search first; then, only if needed, searches that are wider, shorter or steered."""

    parallel = True
    _pads_exactly = False

    def __init__(self, folder: ModelFolder, hardware: Hardware) -> None:
        self.settings, self._device = settings_of(folder), hardware.device
        self.case = "title" if self.settings.case == "title" else "sentence"
        decoder = CausalDecoder if self.settings.decoder_only else Decoder
        self._decoder = decoder(converted(folder), self.settings, hardware)

    def batch_key(self, passage: Passage) -> int:
        on_gpu = self._device == "cuda" and not self.settings.decoder_only
        is_exact = self._pads_exactly and len(passage.tokens) <= _TRIED_LENGTHS[-1]
        return _like_length(passage) if on_gpu or is_exact else len(passage.tokens)

    def try_padding(self) -> None:
        """With AVX-512, padding changes no bit of a beam search. With AVX2 it changes most."""
        *body, end = self.read(_TRIED_TEXT * 30).tokens

        def found(*lengths: int) -> list[Candidate]:
            passages = [Passage("", [*body[: length - 1], end]) for length in lengths]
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

    def condense(self, passage: Passage, probabilities: Mapping[str, float]) -> Passage:
        tokenizer, window = self._decoder.tokenizer, self.settings.fast_window
        return self.read(condensed(passage.text, tokenizer, window, probabilities))

    def propose(self, passages: Sequence[Passage], options: Options) -> list[Pools]:
        beam, patience = self._beam(options), self.settings.patience
        beams = self._decoder.search(passages, options, beam=beam, patience=patience)
        # Started now, so that an idle core works on them beside the beams.
        wanted = options.n > 1 and not options.raw and not _is_steered(options)
        others = [self._alternatives(passage, options) if wanted else None for passage in passages]
        return [
            self._pools(passage, options, first, second)
            for passage, first, second in zip(passages, beams, others, strict=True)
        ]

    def _pools(self, passage: Passage, options: Options, beams: Search, others: Search) -> Pools:
        pool = self._decoder.candidates(beams, "beam", cut_too=options.raw)
        if options.raw:
            yield pool
            return
        if options.limits and not all(options.fits(candidate.title) for candidate in pool):
            pool += self._short(passage, options)
        yield pool
        if _is_steered(options):
            yield from self._steered(passage, options, [candidate.title for candidate in pool])
            return
        others = others or self._alternatives(passage, options)
        yield self._decoder.candidates(others, ALTERNATIVE)
        yield self._wide(passage, options, _WIDE_BEAM, patience=2)
        if options.n > _WIDE_BEAM:
            yield self._wide(passage, options, options.n, patience=2)

    def _alternatives(self, passage: Passage, options: Options) -> Search:
        """CTranslate2 searches for these one passage at a time, so a batch would gain nothing."""
        return self._decoder.alternatives([passage], options, _ALTERNATIVES)[0]

    def _wide(
        self,
        passage: Passage,
        options: Options,
        beam: int,
        patience: int,
        tokens: int | None = None,
    ) -> list[Candidate]:
        search = self._decoder.search(
            [passage], options, beam=beam, tokens=tokens, patience=patience
        )
        return self._decoder.candidates(search[0], "beam")

    def _short(self, passage: Passage, options: Options) -> list[Candidate]:
        """The titles that the model ends by itself within about the caller's limits."""
        return self._wide(passage, options, _WIDE_BEAM, patience=4, tokens=_budget(options))

    def _steered(self, passage: Passage, options: Options, titles: list[str]) -> Pools:
        """Terms to include go in first by a hint in the input, and then by force."""
        hinted = passage
        if options.include:
            hinted = self.read(f"{', '.join(options.include)}. {passage.text}")
            yield self._wide(hinted, options, _WIDE_BEAM, patience=1)
        if options.style in ("colon", "question"):
            styled = self._finished(hinted, options, style_openings(options, titles, passage.text))
            yield styled
            titles = [candidate.title for candidate in styled] or titles
        if options.include:
            yield self._finished(passage, options, term_openings(options, titles))

    def _finished(self, passage: Passage, options: Options, openings: list[str]) -> list[Candidate]:
        """Each opening as the model finishes it, best first."""
        search = partial(self._decoder.search, [passage], options, tokens=_budget(options))
        beam = _WIDE_BEAM if options.limits else 3
        searches = [search(opening=opening, beam=beam, patience=2) for opening in openings]
        titles = []
        for (started,) in searches:
            found = [candidate.title for candidate in self._decoder.candidates(started, "forced")]
            titles += sorted(found, key=lambda title: bool(options.unmet(title)))[:_AN_OPENING]
        scored = sorted(zip(self._decoder.scores(passage, titles), titles, strict=True))
        return [Candidate(title, score, origin="forced") for score, title in reversed(scored)]


def _like_length(passage: Passage) -> int:
    return len(passage.tokens) + -len(passage.tokens) % _LIKE_LENGTHS


def _is_steered(options: Options) -> bool:
    return bool(options.include) or options.style in ("colon", "question")


def _budget(options: Options) -> int:
    """About as many tokens as the caller's limits leave room for."""
    return min(options.max_words or 999, (options.max_chars or 9999) // 6) * 3 // 2 + 3
