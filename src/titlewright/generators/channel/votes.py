"""How strongly a document votes for each title word."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from titlewright.generators.channel.model import ChannelModel
from titlewright.generators.channel.settings import ChannelSettings
from titlewright.runtime.arrays import Array
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import words

_VOTERS = 3


def source_weights(counts: Array, idf: Array, distil: float) -> Array:
    """g(dw, D) = tf · idf / Σ tf · idf. With `distil` at 0 it is the 1999 model's tf / |D|."""
    weights = counts * np.maximum(idf, 1e-6) ** distil
    normalised: Array = weights / weights.sum()
    return normalised


class Votes:
    """Σ_dw P(tw|dw) · g(dw, D) for one document, with the copy term mixed in."""

    def __init__(self, text: str, model: ChannelModel, settings: ChannelSettings) -> None:
        self.model, self.copy = model, settings.copy
        counts = Counter(words(text))
        rows = model.lexicon.rows(list(counts))
        weights = source_weights(
            np.array(list(counts.values())), model.lexicon.idf[rows], settings.distil
        )
        self.own = dict(zip(counts, weights.tolist(), strict=True))
        known = rows < len(model.lexicon.spellings)
        self._voters = [word for word, is_known in zip(counts, known, strict=True) if is_known]
        self._weights = weights[known].astype(np.float32)
        self._table = model.translation[rows[known]]  # [voters, title words]
        self._translated = np.append(self._table.T @ self._weights, np.float32(0))

    def of(self, title_words: Sequence[str]) -> Array:
        translated = self._translated[self.model.lexicon.rows(title_words)]
        copied = np.array([self.own.get(word, 0) for word in title_words])
        votes: Array = (1 - self.copy) * translated + self.copy * copied
        return votes

    def best(self, count: int) -> list[str]:
        """The content words with the most votes."""
        translated = self._translated[:-1]
        top = np.flatnonzero(translated >= np.sort(translated)[-count:][0].clip(1e-30))
        found = {self.model.lexicon.spellings[row].lower() for row in top}
        pool = sorted((found | self.own.keys() if self.copy else found) - STOP_WORDS)
        votes = self.of(pool)
        return [pool[i] for i in np.argsort(-votes, kind="stable")[:count] if votes[i] > 0]

    def shares(self, word: str) -> dict[str, float]:
        """The words of the text that gave `word` most of its vote."""
        votes = Counter({word: self.copy * self.own.get(word, 0)})
        if (row := self.model.lexicon.index.get(word)) is not None:
            given = (1 - self.copy) * self._table[:, [row]].toarray()[:, 0] * self._weights
            votes.update(dict(zip(self._voters, given.tolist(), strict=True)))
        total = sum(votes.values())
        best = (
            (voter, round(vote / total, 3)) for voter, vote in votes.most_common(_VOTERS) if vote
        )
        return {voter: share for voter, share in best if share >= 0.01}
