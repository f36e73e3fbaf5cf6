"""Every metric, for every document."""

from collections.abc import Sequence

import numpy as np

from titlewright.checks.support import invented
from titlewright.corpus.cards import is_english
from titlewright.corpus.splits import Pair
from titlewright.evaluation.bertscore import BERTSCORE, BertScore, greedy_match
from titlewright.evaluation.overlap import Rouge, word_f1
from titlewright.loading.folders import open_model
from titlewright.runtime.arrays import Array
from titlewright.runtime.progress import Meter
from titlewright.text.casing import sentence_case
from titlewright.text.lexicon import Lexicon
from titlewright.text.source import Source
from titlewright.text.words import count_words

#: Each metric's values, in the order of the documents.
Scores = dict[str, Array]

_CHUNK = 500


def score_titles(
    runs: Sequence[Sequence[str]], pairs: Sequence[Pair], rouge: Rouge
) -> list[Scores]:
    """Overlap, length, and whether a title holds a name or number that its text lacks."""
    # A title in title case hides its names; the built-in lexicon knows the ordinary words.
    lexicon = Lexicon.load(open_model("channel").files) if is_english(pairs) else None
    rows: list[list[dict[str, float]]] = [[] for _ in runs]
    with Meter("Scoring", len(pairs), "documents") as meter:
        for place, pair in enumerate(pairs):
            source = Source(pair.text, "en" if lexicon else "")
            for titles, found in zip(runs, rows, strict=True):
                title = titles[place]
                found.append(
                    {
                        **rouge.score(title, pair.title),
                        "word_f1": word_f1(title, pair.title),
                        "words": count_words(title),
                        "invented": bool(
                            invented(source, sentence_case(title, source.spellings), lexicon)
                        ),
                    }
                )
            meter.advance()
    return [{name: np.array([row[name] for row in run], float) for name in run[0]} for run in rows]


def score_meaning(
    runs: Sequence[Sequence[str]], pairs: Sequence[Pair], scorer: BertScore
) -> list[Scores]:
    """BERTScore. Each distinct title of a chunk is encoded once."""
    values = np.zeros((len(runs), len(pairs), len(BERTSCORE)))
    with Meter("BERTScore", len(pairs), "documents") as meter:
        for start in range(0, len(pairs), _CHUNK):
            places = range(start, min(start + _CHUNK, len(pairs)))
            titles = [pairs[i].title for i in places] + [run[i] for run in runs for i in places]
            distinct = list(dict.fromkeys(titles))
            vectors = dict(zip(distinct, scorer.vectors(distinct), strict=True))
            for run, found in zip(runs, values, strict=True):
                found[places] = [
                    greedy_match(vectors[run[i]], vectors[pairs[i].title]) for i in places
                ]
            meter.advance(len(places))
    return [dict(zip(BERTSCORE, run.T, strict=True)) for run in values]
