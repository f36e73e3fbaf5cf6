"""What each of the ranker's signals is worth: fitted on reserved pairs, measured on validation.

    python benchmarks/ranker.py CORPORA/science JOURNAL_DIR [MODEL]

The candidates are kept in JOURNAL_DIR, so a second run takes a minute.
"""

import sys
from pathlib import Path

import numpy as np

from titlewright.corpus.splits import Corpus
from titlewright.evaluation.intervals import paired_test
from titlewright.evaluation.overlap import Rouge
from titlewright.evaluation.tables import p_value
from titlewright.generators.channel.votes import Votes
from titlewright.loading.folders import open_model
from titlewright.pipeline.catalogue import Model, load_checker
from titlewright.reranking.signals import GROUPS, SIGNALS, ranked_score
from titlewright.runtime.cores import Hardware, usable_cores
from titlewright.text.words import count_words, words
from titlewright.training.pools import first_pools
from titlewright.training.ranker import graded, identities, unseen_pairs
from titlewright.training.regression import fit_ranking

PAIRS = 1500

corpus, journals = Corpus(Path(sys.argv[1]), group_column="field"), Path(sys.argv[2])
folder = open_model(sys.argv[3] if len(sys.argv) > 3 else "science")
model = Model(folder, Hardware(usable_cores()))
channel = Model(open_model("channel"), Hardware(1)).generator
fields = load_checker(open_model("science")).criteria.fields
rouge = Rouge(names=("rouge1", "rouge2"))
journals.mkdir(exist_ok=True)


def add_other_signals(text, titles, rows):
    """Those that the ranker doesn't use: method B's score a word, and the length for the field."""
    usual = fields.lengths(fields.guess(text))[1]
    choices = list(dict.fromkeys(word for title in titles for word in words(title)))
    step = channel.step(text, Votes(text, channel.model, channel.settings), choices)
    edge = len(choices)
    for title, row in zip(titles, rows, strict=True):
        path = np.array([edge, edge, *map(choices.index, words(title)), edge])
        row["channel"] = step(path[:-2], path[1:-1])[range(len(path) - 2), path[2:]].mean()
        row["length"] = np.log(count_words(title) / usual)
        row["excess"] = row["length"] ** 2


def prepared(pairs, name):
    pools = first_pools(
        model.generator, pairs, journals / name, model=identities(folder)[0], workers=usable_cores()
    )
    found = graded(pairs, pools, model)
    for (passage, _), (titles, (rows, _)) in zip(pools, found, strict=True):
        if titles:
            add_other_signals(passage.text, titles, rows)
    return pools, found


def scores(titles):
    rows = [
        (*rouge.score(title, pair.title).values(), count_words(title))
        for title, pair in zip(titles, validation, strict=True)
    ]
    return np.array(rows).T


def chosen(names, score=ranked_score):
    ranker = fit_ranking(training, names)
    return [
        titles[int(np.argmax([score(ranker, row) for row in rows]))] if titles else ""
        for titles, (rows, _) in found
    ]


_, reserved = prepared(unseen_pairs(corpus.pairs("train"), folder, PAIRS, 0), "reserved")
training = [group for titles, group in reserved if len(titles) > 1]
validation = corpus.pairs("validation")
pools, found = prepared(validation, "validation")

systems = {"The ranker": chosen(SIGNALS)}
for group, left_out in GROUPS.items():
    systems[f"… without {group}"] = chosen([name for name in SIGNALS if name not in left_out])
systems["… without the cost of blemishes"] = chosen(SIGNALS, lambda ranker, row: ranker(row))
systems["… with new words as a signal"] = chosen([*SIGNALS, "new_words"])
systems["… with length for the field"] = chosen([*SIGNALS, "length", "excess"])
systems["… with the channel score"] = chosen([*SIGNALS, "channel"])
systems["The first beam"] = [pool[0].title if pool else "" for _, pool in pools]
systems["The best candidate, by the author's title"] = [
    titles[int(np.argmax(gains))] if titles else "" for titles, (_, gains) in found
]

print(
    "| Choice | ROUGE-1 | ROUGE-2 | Words | Change in their mean | p |\n|---|--:|--:|--:|--:|--:|"
)
full = scores(systems["The ranker"])
for name, titles in systems.items():
    found_scores = scores(titles)
    one, two, length = found_scores.mean(axis=1)
    test = paired_test(found_scores[:2].mean(axis=0), full[:2].mean(axis=0), 0)
    change = "|" if name == "The ranker" else f"{100 * test['mean']:+.2f} | {p_value(test['p'])}"
    print(f"| {name} | {100 * one:.1f} | {100 * two:.1f} | {length:.1f} | {change} |")
