"""Titles from an encoder-decoder on CTranslate2."""

from collections.abc import Iterator, Sequence
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from titlewright.errors import ModelError
from titlewright.method import Method, Passage, Pools
from titlewright.neural.conversion import converted
from titlewright.neural.settings import TOKENIZER, GeneratorSettings
from titlewright.neural.steering import openings_with
from titlewright.neural.window import fit_window
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.store import ModelFolder

_BATCH, _BATCH_TOKENS = 8, 1500
_ALTERNATIVES = 5
_WIDE_BEAM = 12


class Generator(Method):
    """Beam search first; then, only if needed, searches that are wider, shorter or steered."""

    parallel = True

    def __init__(self, folder: ModelFolder, workers: int) -> None:
        self.settings = folder.settings(GeneratorSettings)
        self.case = "title" if self.settings.case == "title" else "sentence"
        path = converted(folder)
        try:
            # One thread a worker, over one copy of the weights: results never depend on how many.
            self._translator = ctranslate2.Translator(
                str(path),
                compute_type=self.settings.precision,
                inter_threads=workers,
                intra_threads=1,
                max_queued_batches=-1,
            )
            self._tokenizer = Tokenizer.from_file(str(path / TOKENIZER))
        except Exception as error:  # The tokenizers library raises bare Exceptions.
            raise ModelError(
                f"The converted model in {path} is damaged ({error}). "
                "Delete it if it is in the cache; otherwise copy or train the model again."
            ) from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "</s>" in a text is text
        self._prefix = self.settings.prefix.split()

    def batch_size(self, tokens: int) -> int:
        return max(1, min(_BATCH, _BATCH_TOKENS // tokens))

    def read(self, text: str) -> Passage:
        return fit_window(text, self._tokenizer, self.settings.window, self.settings.prompt)

    def propose(self, passages: Sequence[Passage], options: Options) -> list[Pools]:
        beams = self._search(passages, beam=self.settings.beam, patience=self.settings.patience)
        # Started now, so that an idle core works on them beside the beams.
        wanted = options.n > 1 and not options.raw and not options.include
        others = self._alternatives(passages) if wanted else [None] * len(passages)
        return [
            self._pools(passage, options, first, second)
            for passage, first, second in zip(passages, beams, others, strict=True)
        ]

    def _pools(self, passage: Passage, options: Options, beams: Any, others: Any) -> Pools:
        pool = self._candidates(beams)
        if options.raw:
            yield pool
            return
        if options.limits and not all(options.fits(candidate.title) for candidate in pool):
            pool += self._short(passage, options)
        yield pool
        if options.include:
            yield from self._steered(passage, options, pool)
            return
        yield self._candidates(others or self._alternatives([passage])[0])
        yield self._candidates(self._search([passage], beam=_WIDE_BEAM, patience=2)[0])
        if options.n > _WIDE_BEAM:
            yield self._candidates(self._search([passage], beam=options.n, patience=2)[0])

    def _alternatives(self, passages: Sequence[Passage]) -> list[Any]:
        """Titles that each open with another word."""
        return self._search(
            passages, beam=1, num_hypotheses=_ALTERNATIVES, return_alternatives=True
        )

    def _short(self, passage: Passage, options: Options) -> list[Candidate]:
        """The titles that the model ends by itself within about the caller's limits."""
        words = min(options.max_words or 99, (options.max_chars or 999) // 6)
        budget = len(self._prefix) + words * 3 // 2 + 3
        search = self._search(
            [passage],
            beam=_WIDE_BEAM,
            patience=4,
            max_decoding_length=min(budget, self.settings.title_tokens),
        )
        return self._candidates(search[0])

    def _steered(self, passage: Passage, options: Options, pool: list[Candidate]) -> Pools:
        """Titles with the terms to include: first by a hint in the input, then by force."""
        hinted = self.read(f"{', '.join(options.include)}. {passage.text}")
        yield self._candidates(self._search([hinted], beam=_WIDE_BEAM)[0])
        openings = openings_with(options, [candidate.title for candidate in pool])
        yield list(self._completions(passage, openings))

    def _completions(self, passage: Passage, openings: list[str]) -> Iterator[Candidate]:
        """Each opening, finished by the model, and scored whole: forced tokens are free."""
        titles = []
        for search in [self._search([passage], opening, beam=3)[0] for opening in openings]:
            titles += [candidate.title for candidate in self._candidates(search)][:1]
        targets = [self._prefix + self._tokens(title) for title in titles]
        scored = self._translator.score_batch(
            [list(passage.tokens)] * len(titles), targets, max_batch_size=1, max_input_length=0
        )
        for title, result in zip(titles, scored, strict=True):
            yield Candidate(title, sum(result.log_probs) / len(result.log_probs))

    def _search(
        self, passages: Sequence[Passage], opening: str = "", *, beam: int, **decoding: Any
    ) -> list[Any]:
        """Start decoding; `_candidates` waits for each result."""
        prefix = self._prefix + self._tokens(opening)
        defaults = {
            "num_hypotheses": beam * decoding.get("patience", 1),
            "max_decoding_length": self.settings.title_tokens,
        }
        return list(
            self._translator.translate_batch(
                [list(passage.tokens) for passage in passages],
                target_prefix=[prefix] * len(passages) if prefix else None,
                asynchronous=True,
                beam_size=beam,
                no_repeat_ngram_size=3,
                disable_unk=True,
                max_input_length=0,
                return_scores=True,
                return_end_token=True,
                **(defaults | decoding),
            )
        )

    def _candidates(self, search: Any) -> list[Candidate]:
        """The finished titles of a search, scored by their mean log-probability a token."""
        result, candidates = search.result(), []
        for tokens, score in zip(result.hypotheses, result.scores, strict=True):
            ids = [i for i in map(self._tokenizer.token_to_id, tokens) if i is not None]
            ended = not self._tokenizer.decode(ids[-1:])  # on the end token, not on the budget
            if ended:
                candidates.append(Candidate(self._tokenizer.decode(ids).strip(), score))
        return candidates

    def _tokens(self, title: str) -> list[str]:
        return list(self._tokenizer.encode(title, add_special_tokens=False).tokens) if title else []
