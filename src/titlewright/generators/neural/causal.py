"""Searching and scoring with a decoder-only model, which writes the title after the text."""

from collections.abc import Sequence
from typing import Any

import ctranslate2

from titlewright.generators.base import Passage
from titlewright.generators.neural.decoder import Decoder, Search


class CausalDecoder(Decoder):
    _engine = ctranslate2.Generator

    def scores(self, passage: Passage, titles: Sequence[str]) -> list[float]:
        targets = [[*self._title_tokens(passage, title), self._end] for title in titles]
        scored = self._model.score_batch(
            [[*passage.tokens, *target] for target in targets], max_batch_size=1, max_input_length=0
        )
        return [
            sum(result.log_probs[-len(target) :]) / len(target)
            for result, target in zip(scored, targets, strict=True)
        ]

    def _start(
        self,
        passages: Sequence[Passage],
        forced: list[list[str]],
        budget: int,
        decoding: dict[str, Any],
    ) -> list[Search]:
        opening = forced[0]  # It is the same for all, since these models take no briefs.
        started = self._model.generate_batch(
            [[*passage.tokens, *opening] for passage in passages],
            include_prompt_in_result=False,
            max_length=max(budget - len(opening), 2),
            **decoding,
        )
        return [(search, opening) for search in started]

    def _finish(self, search: Search) -> list[tuple[list[str], float]]:
        result, forced = search[0].result(), search[1]
        return [(forced + new, s) for new, s in zip(result.sequences, result.scores, strict=True)]

    def _title_tokens(self, passage: Passage, title: str) -> list[str]:
        return self.tokens(title and f" {title}")
