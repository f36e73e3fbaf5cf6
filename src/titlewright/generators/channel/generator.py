"""The dual noisy-channel model of Jin and Hauptmann (2002), and the 1999 model before it.

P(T|D) ∝ [P(T) / Π P(tw)^divide] · Π_tw Σ_dw P(tw|dw) · g(dw, D)
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from titlewright.generators.base import Brief, Generator, Passage, Pool, first_characters
from titlewright.generators.channel.model import ChannelModel
from titlewright.generators.channel.search import Step, beam_search
from titlewright.generators.channel.settings import ChannelSettings
from titlewright.generators.channel.votes import Votes
from titlewright.options import Options
from titlewright.records import Candidate, Explanation
from titlewright.runtime.arrays import Array
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.source import Source
from titlewright.text.words import join_words, words

_FUNCTION_WORDS = 12
_LONGEST, _RARE_LENGTH = 30, 0.2
_KEPT_A_LENGTH = 6
_LENGTH_WEIGHT = 0.5
_PHRASE_SHARE = 0.5
_READ = 50_000
_REMEMBERED = 8


def word_order(following: Array, unigram: Array, divide: float) -> Array:
    """log [P(tw | history) / P(tw)^divide]: divided, the title model judges only word order."""
    score: Array = np.log(following) - divide * np.log(unigram)
    return score


@dataclass(frozen=True)
class Page(Brief):
    """Some of the titles that begin with `opening`, by their rank."""

    opening: str
    first: int
    size: int


class Channel(Generator[Page]):
    def __init__(self, model: ChannelModel, settings: ChannelSettings) -> None:
        self.model, self.settings = model, settings
        self._searched = lru_cache(_REMEMBERED)(self._search)  # The pages of a plan share one.
        self.case = "title" if settings.case == "title" else "sentence"
        self.baseline = bool(
            settings.words
        )  # The paper's titles of K words are no phrases to check.
        self._titles = model.bare if settings.words else model.readable
        counts = model.readable.arrays["unigrams"]
        known = sorted(STOP_WORDS & model.lexicon.index.keys() - {"s", "t", "i"})
        used = [word for word in known if counts[model.lexicon.index[word]]]
        used.sort(key=lambda word: -int(counts[model.lexicon.index[word]]))
        self._function_words = [] if settings.words else used[:_FUNCTION_WORDS]
        # How usual each length is among titles, from 0 to 1.
        lengths = np.convolve(np.pad(model.lengths, (0, 100)), [1, 2, 1], "same") + 0.1
        self._usual = lengths / lengths.max()
        self._longest = min(_LONGEST, int(np.flatnonzero(self._usual > _RARE_LENGTH)[-1]))

    def read(self, text: str) -> Passage:
        return first_characters(text, _READ)

    def plan(
        self, source: Source, passage: Passage, options: Options, pools: Sequence[Pool]
    ) -> Iterator[Page]:
        """A search's titles a few at a time, so that only those needed are spelt and checked."""
        start = options.start_with or ""
        openings = [start]
        if terms := options.missing(start):
            openings += [f"{start} {gap.join(terms)}" for gap in (source.language.conjunction, " ")]
        for opening in dict.fromkeys(map(str.strip, openings)):
            first, size = 0, _KEPT_A_LENGTH
            while not first or len(pools[-1]) == size // 2:
                yield Page(passage, options, opening, first, size)
                first, size = first + size, 2 * size

    def generate(self, brief: Page) -> Pool:
        text, opening = brief.passage.text, brief.opening
        votes, found = self._searched(text, brief.options, opening)
        lower = text.lower()
        return [
            Candidate(join_words([opening, self._spelt(title, votes, lower)]).strip(), score)
            for score, title in found[brief.first :][: brief.size]
        ]

    def explain(self, passage: Passage, title: str) -> Explanation:
        votes = Votes(passage.text, self.model, self.settings)
        return {word: {} if word in STOP_WORDS else votes.shares(word) for word in words(title)}

    def _search(
        self, text: str, options: Options, opening: str
    ) -> tuple[Votes, list[tuple[float, list[str]]]]:
        """The text's votes; and the score and further words of each title, best first."""
        votes = Votes(text, self.model, self.settings)
        settings, given = self.settings, words(opening)
        commands = () if settings.words else re.findall(r"\\([a-z]+)", text)
        best = votes.best(settings.candidates)
        content = [word for word in best if word not in commands and not options.avoided(word)]
        choices = list(dict.fromkeys(content + self._function_words + given))
        # In the order of the title model's keys, which makes its look-ups much faster.
        choices = [choices[i] for i in np.argsort(self.model.lexicon.rows(choices), kind="stable")]
        free = max(self._longest, len(given) + 3)
        beams = beam_search(
            self.step(text, votes, choices),
            len(choices),
            beam=settings.beam,
            longest=settings.words or min(free, options.max_words or free),
            opening=[choices.index(word) for word in given],
        )
        ended = sorted(self._ended(beams, len(given)), key=lambda found: -found[0])
        spelt = np.array(choices, object)
        return votes, [(float(score), spelt[path[len(given) :]].tolist()) for score, path in ended]

    def _ended(
        self, beams: Iterator[tuple[Array, Array]], given: int
    ) -> Iterator[tuple[float, Array]]:
        """Finished titles with their scores a word. Readable ones compete across lengths."""
        if self.settings.words:
            for paths, scores in list(beams)[-1:]:
                yield from zip(scores / paths.shape[1], paths, strict=True)
            return
        for paths, totals in beams:
            length = paths.shape[1]
            usual = self._usual[min(length, len(self._usual) - 1)]
            scores = totals / (length + 1 - given) + _LENGTH_WEIGHT * np.log(usual)
            yield from ((scores[i], paths[i]) for i in np.argsort(-scores)[:_KEPT_A_LENGTH])

    def step(self, text: str, votes: Votes, choices: Sequence[str]) -> Step:
        """The score of each next word among `choices`: its word order, and its vote."""
        titles, settings = self._titles, self.settings
        ids = np.append(self.model.lexicon.rows(choices), titles.edge)
        unigram = titles.unigram[ids]
        # Every text votes alike for a function word, and for the end: with its share in titles.
        unvoted = np.array([word in STOP_WORDS for word in choices] + [True])
        voted = np.append(np.maximum(votes.of(choices), 1e-9), 1)
        selection = np.log(np.where(unvoted, unigram, voted))
        bigram = titles.bigram(ids, ids)
        # The copy term mixes the text's own phrases into the title model, and so into P(tw).
        share = 0 if settings.words else _PHRASE_SHARE * settings.copy
        phrases = _own_bigrams(text, choices) if share else np.zeros_like(bigram)
        unigram = (1 - share) * unigram + share * np.array(
            [*(votes.own.get(w, 0) for w in choices), 0]
        )

        def score(before: Array, last: Array) -> Array:
            following = titles.trigram(ids[before], ids[last], ids, bigram[last])
            following = (1 - share) * following + share * phrases[last]
            return word_order(following, unigram, settings.divide) + selection

        return score

    def _spelt(self, title: list[str], votes: Votes, lower_text: str) -> str:
        """Words from the corpus take its spelling, and compounds get back the text's hyphens."""
        spelt = [word if word in votes.own else self.model.lexicon.spelling(word) for word in title]
        if self.settings.words:
            return join_words(spelt)
        joined = spelt[:1]
        for (left, right), word in zip(pairwise(title), spelt[1:], strict=True):
            if lower_text.count(f"{left}-{right}") > lower_text.count(f"{left} {right}"):
                joined[-1] += f"-{word}"
            else:
                joined.append(word)
        return join_words(joined)


def _own_bigrams(text: str, choices: Sequence[str]) -> Array:
    """P(next | last) within the text's own clauses, as [choices + 1, choices + 1]."""
    place = {word: i for i, word in enumerate(choices)}
    counts, totals = np.zeros((len(choices) + 1,) * 2), np.ones(len(choices) + 1)
    for clause in re.split(r"[,.;:()，。；：、]", text):
        for left, right in pairwise(words(clause)):
            if left in place:
                totals[place[left]] += 1
                if right in place:
                    counts[place[left], place[right]] += 1
    return counts / totals[:, None]
