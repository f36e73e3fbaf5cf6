"""How good and how different a model's five titles are, and how well it keeps to a style.

    python benchmarks/sets.py CORPORA/science [--model M] [--split S] [--every K] [--show N]

`--every 5 --offset 2` takes every fifth record, from the third.
"""

import argparse
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np

from titlewright import Titler
from titlewright.corpus.splits import Corpus
from titlewright.evaluation.intervals import interval
from titlewright.evaluation.overlap import Rouge

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--model", default="science")
parser.add_argument("--split", default="validation")
parser.add_argument("--every", type=int, default=1)
parser.add_argument("--offset", type=int, default=0)
parser.add_argument("--style")
parser.add_argument("-n", type=int, default=5)
parser.add_argument("--show", type=int, default=0, help="Print this many sets, to read.")
given = parser.parse_args()

pairs = Corpus(given.corpus).pairs(given.split)[given.offset :: given.every]
titler, rouge, start = Titler.load(given.model), Rouge(names=["rouge1"]), time.process_time()
results = list(titler.suggest_many([pair.text for pair in pairs], n=given.n, style=given.style))
seconds = time.process_time() - start
sets = [[suggestion.title for suggestion in result.suggestions] for result in results]

for pair, result in list(zip(pairs, results, strict=True))[: given.show]:
    print(f"# {pair.id}: {pair.title}")
    for suggestion in result.suggestions:
        print(f"  {getattr(suggestion, 'kind', ''):9}{suggestion.title}")


def score(title, other):
    return 100 * rouge.score(title, other)["rouge1"]


scores = [
    [score(t, pair.title) for t in titles] or [0] for titles, pair in zip(sets, pairs, strict=True)
]
figures = {
    "ROUGE-1 of the first": [each[0] for each in scores],
    "ROUGE-1 of the best": list(map(max, scores)),
    "ROUGE-1 between two": [
        np.mean([score(*two) for two in combinations(t, 2)]) for t in sets if t[1:]
    ],
    "Titles a text": list(map(len, sets)),
    "% of texts with a title": [100 * bool(titles) for titles in sets],
}
for name, values in figures.items():
    if values:
        found = interval(np.array(values, float), 0)
        print(f"{name}: {found['mean']:.2f} ± {(found['high'] - found['low']) / 2:.2f}")
print(Counter(getattr(s, "kind", "") for result in results for s in result.suggestions))
print(f"{len(pairs)} texts, {seconds / len(pairs):.2f} core-seconds each")
