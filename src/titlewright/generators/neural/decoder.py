"""Searching and scoring with an encoder-decoder on CTranslate2."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from titlewright.errors import ModelError
from titlewright.generators.base import Passage
from titlewright.generators.neural.steering import forbidden
from titlewright.loading.brief_format import TOKENS
from titlewright.loading.settings import CONFIG, TOKENIZER, GeneratorSettings
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.runtime.cores import Hardware

#: A search that has been started. `Decoder.candidates` waits for it.
Search = Any
#: The origin to give the candidates of `Decoder.alternatives`.
ALTERNATIVE = "alternative"
# A greedy search that runs longer than this is rambling.
_ALTERNATIVE_TOKENS = 28


class Decoder:
    _engine = ctranslate2.Translator

    def __init__(self, path: Path, settings: GeneratorSettings, hardware: Hardware) -> None:
        on_gpu = hardware.device == "cuda"
        try:
            # Each worker is one thread over shared weights, so no result depends on their number.
            self._model = self._engine(
                str(path),
                device=hardware.device,
                compute_type=settings.precision,
                inter_threads=hardware.workers,
                intra_threads=1,
                max_queued_batches=-1,
            )
            self.tokenizer = Tokenizer.from_file(str(path / TOKENIZER))
            self._end = json.loads((path / CONFIG).read_bytes())["eos_token"]
        except Exception as error:  # The tokenizers library raises bare Exceptions.
            if on_gpu:
                raise _gpu_failure(error) from error
            raise ModelError(
                f"The converted model in {path} is damaged ({error}). "
                "Delete it if it is in the cache; otherwise copy or train the model again."
            ) from error
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "</s>" in a text is text
        self._prefix, self._longest = settings.prefix.split(), settings.title_tokens
        if on_gpu:
            try:  # CUDA's libraries are loaded only when they are first needed.
                self.scores(Passage("", tuple(self.tokens("a text"))), ["a title"])
            except RuntimeError as error:
                raise _gpu_failure(error) from error

    def search(
        self,
        passages: Sequence[Passage],
        options: Options,
        *,
        beam: int,
        opening: str = "",
        tokens: int | None = None,
        **decoding: Any,
    ) -> list[Search]:
        """Start a search for each passage, for titles of at most `tokens` tokens."""
        forced = [self._title_tokens(p, opening or options.start_with or "") for p in passages]
        given = len(self._prefix) + max(len(passage.lead) for passage in passages)
        budget = self._longest if tokens is None else min(given + tokens, self._longest)
        common = {
            "asynchronous": True,
            "beam_size": beam,
            "num_hypotheses": beam * decoding.get("patience", 1),
            "no_repeat_ngram_size": 3,
            "suppress_sequences": self._suppressed(options) or None,
            "end_token": self._ends(options),
            "return_scores": True,
            "return_end_token": True,
        }
        return self._start(passages, forced, budget, common | decoding)

    def alternatives(self, passage: Passage, options: Options, n: int) -> Search:
        """Start a search for `n` titles that each open with another word.

        CTranslate2 makes these one passage at a time, so a batch would gain nothing.
        """
        # CTranslate2 omits the first token from an alternative's mean score, so ask for the sum.
        return self.search(
            [passage],
            options,
            beam=1,
            tokens=_ALTERNATIVE_TOKENS,
            num_hypotheses=n,
            return_alternatives=True,
            length_penalty=0,
        )[0]

    def candidates(self, search: Search, origin: str, *, cut_too: bool = False) -> list[Candidate]:
        """The titles that ended within the budget, scored by their mean log-probability a token."""
        found = []
        for tokens, score in self._finish(search):
            if cut_too or tokens[-1:] in ([self._end], ["?"]):
                # The engine's mean counts a brief's tokens, which cost nothing.
                own = len(tokens) - sum(token in TOKENS for token in tokens)
                mean = score / own if origin == ALTERNATIVE else score * (len(tokens) / own)
                found.append(Candidate(self._text(tokens), mean, origin=origin))
        return found

    def scores(self, passage: Passage, titles: Sequence[str]) -> list[float]:
        """Each title's mean log-probability a token. A search counts forced tokens as free."""
        targets = [self._title_tokens(passage, title) for title in titles]
        scored = self._model.score_batch(
            [list(passage.tokens)] * len(titles), targets, max_batch_size=1, max_input_length=0
        )
        lead = range(len(self._prefix), len(self._prefix) + len(passage.lead))
        own = ([p for i, p in enumerate(result.log_probs) if i not in lead] for result in scored)
        return [sum(log_probs) / len(log_probs) for log_probs in own]

    def _start(
        self,
        passages: Sequence[Passage],
        forced: list[list[str]],
        budget: int,
        decoding: dict[str, Any],
    ) -> list[Search]:
        started = self._model.translate_batch(
            [list(passage.tokens) for passage in passages],
            target_prefix=forced if any(forced) else None,
            disable_unk=True,
            max_input_length=0,
            max_decoding_length=max(budget, max(map(len, forced)) + 2),
            **decoding,
        )
        return list(started)

    def _finish(self, search: Search) -> list[tuple[list[str], float]]:
        result = search.result()
        return list(zip(result.hypotheses, result.scores, strict=True))

    def _title_tokens(self, passage: Passage, title: str) -> list[str]:
        return [*self._prefix, *passage.lead, *self.tokens(title)]

    def _ends(self, options: Options) -> list[str]:
        return [self._end, *(self._known("?") if options.style == "question" else [])]

    def _suppressed(self, options: Options) -> list[list[str]]:
        marks = self._known(":", "?") if options.style in ("plain", "finding") else []
        terms = list(filter(None, map(self.tokens, forbidden(options))))
        return [[mark] for mark in marks] + terms + [way for t in terms for way in self._detours(t)]

    def _detours(self, tokens: list[str]) -> list[list[str]]:
        """Other ways into a word of several tokens: denied "FastFold", a model tries "FastFOLD"."""
        rest = "".join(tokens[1:2])
        starts = (rest[:end] for end in range(1, len(rest) + 1) if rest.isascii())
        forms = {form for start in starts for form in (start, start.lower(), start.upper())}
        spaced = [t for r in (rest, rest.capitalize()) for t in self.tokens(f" {r}")[:1] if forms]
        return [[tokens[0], token] for token in self._known(*sorted(forms)) + spaced]

    def _known(self, *tokens: str) -> list[str]:
        return [token for token in tokens if self.tokenizer.token_to_id(token) is not None]

    def tokens(self, text: str) -> list[str]:
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids if text else []
        return [token for token in map(self.tokenizer.id_to_token, ids) if token]

    def _text(self, tokens: list[str]) -> str:
        ids = [i for i in map(self.tokenizer.token_to_id, tokens) if i is not None]
        return str(self.tokenizer.decode(ids)).strip()


def _gpu_failure(error: Exception) -> ModelError:
    return ModelError(f"The model can't run on this GPU ({error}): leave out --device cuda.")
