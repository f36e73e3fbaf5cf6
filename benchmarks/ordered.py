"""What each stage of method A is worth. It needs `[train]`, and hours; it resumes.

    python benchmarks/ordered.py CORPORA/ml-filtered WORK CORPORA/science [--limit 400]

It trains on the first corpus, with the laptop preset, and measures on the test split of each.
WORK keeps the models, every label and state, the titles and the reports.
"""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import describe_machine, finish, target, titlewright

from titlewright.cores import usable_cores
from titlewright.corpus.splits import Corpus
from titlewright.neural.generator import Generator
from titlewright.neural.ordering import Scorer, in_order, random_order
from titlewright.neural.selection import SELECTOR
from titlewright.neural.settings import BART_BASE, MINILM, ROBERTA_BASE, revision_of, settings_of
from titlewright.store import open_model
from titlewright.training.labels import Labeller
from titlewright.training.ordered import SHELF
from titlewright.training.pools import first_pools
from titlewright.training.scorer import kendall_tau
from titlewright.training.selector import rank_correlation
from titlewright.training.shelf import Shelf
from titlewright.training.stages import Stages, metered

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("work", type=Path)
parser.add_argument("others", type=Path, nargs="*")
parser.add_argument("--limit", type=int, default=400, help="test records of each corpus")
parser.add_argument("--base", default=BART_BASE)
parser.add_argument("--encoder", default=ROBERTA_BASE)
parser.add_argument("--embedder", default=MINILM)
parser.add_argument("--bfloat16", action="store_true")
parser.add_argument("--no-bertscore", action="store_true")
given = parser.parse_args()
work = given.work
describe_machine()

common = [given.corpus, "--base", given.base, "--limit", 4000, "--resume"]
common += ["--bfloat16"] * given.bfloat16
staged = ["--work", work, "--encoder", given.encoder, "--embedder", given.embedder]
titlewright("train", "ordered", *common, *staged, "-o", work / "ordered")
titlewright("train", "ordered", *common, *staged, "-o", work / "selected", "--order", "original")
titlewright("train", "generator", *common, "-o", work / "whole")

folder, shelf = open_model(work / "ordered"), Shelf(work / SHELF)
settings, scorer = settings_of(folder), Scorer.load(folder.files)
stages = Stages(folder.files / SELECTOR, settings, shelf, "cpu")
labeller = Labeller(given.embedder, revision_of(given.embedder), shelf)


def timed(stage, work_on, pairs):
    start = time.perf_counter()
    found = [work_on(pair) for pair in metered(stage, pairs)]
    seconds = (time.perf_counter() - start) / len(pairs)
    print(f"{stage}: {seconds:.2f} s a text (near 0 if it was kept from an earlier run)")
    return found


def inputs(pairs):
    """For each row: its generator, and what that reads in each of its runs."""
    scores = timed("Selecting", lambda pair: stages.scores(pair.text), pairs)
    print(f"The selector's Spearman: {rank_correlation(scores, labeller.labels(pairs))}")
    choices = [stages.choices(pair.text, settings.orders) for pair in pairs]
    texts = timed("Ordering", lambda p: stages.supervised(p, settings.orders, "int8"), pairs)
    heads = range(len(scorer))
    print(f"Kendall's tau with the int8 proxy: {[kendall_tau(scorer, h, texts) for h in heads]}")

    def best(values):
        return [found[int(np.argmax(values(t)))] for found, t in zip(choices, texts, strict=True)]

    kept = [stages.kept(pair.text) for pair in pairs]
    return {
        "whole": ("whole", [[pair.text for pair in pairs]]),
        "selected": ("selected", [[found[0] for found in choices]]),
        "random order": ("ordered", [[in_order(each, random_order(each)) for each in kept]]),
        "learned order": (
            "ordered",
            [best(lambda text, h=h: scorer.scores(text.states, h)) for h in heads],
        ),
        "oracle order": ("ordered", [best(lambda text: text.proxies)]),
    }


def title_files(label, model, runs, pairs, place):
    """Beam 4's first title of at most 32 tokens, with no checks: what `--raw` gives."""
    loaded = open_model(f"{work / model}:beam=4,patience=1,title_tokens=32")
    generator = Generator(loaded, usable_cores())
    for number, texts in enumerate(runs):
        file, start = place / f"{label}-{number}.txt", time.perf_counter()
        read = [replace(pair, text=text) for pair, text in zip(pairs, texts, strict=True)]
        journal = file.with_suffix(".journal")
        pools = first_pools(
            generator, read, journal, model=loaded.revision, workers=usable_cores(), raw=True
        )
        print(f"Generating, {label}: {(time.perf_counter() - start) / len(pairs):.2f} s a text")
        file.write_text("".join(f"{p[0].title if p else ''}\n" for _, p in pools), "utf-8")
        yield f"{label}={file}"


for corpus in [given.corpus, *given.others]:
    pairs, place = Corpus(corpus).pairs("test")[: given.limit], work / f"on-{corpus.name}"
    place.mkdir(exist_ok=True)
    systems = [
        system
        for label, (model, runs) in inputs(pairs).items()
        for system in title_files(label, model, runs, pairs, place)
    ]
    options = ["--limit", len(pairs), "-o", place, *["--no-bertscore"] * given.no_bertscore]
    print(titlewright("evaluate", corpus, "-m", *systems, *options).output)
    report = json.loads((place / "report.json").read_bytes())
    rouge = {s["label"]: 100 * s["scores"]["rouge1"]["mean"] for s in report["systems"]}
    del rouge["oracle order"]  # which reads the true title
    if corpus.name == "ml-filtered":
        target("ROUGE-1 of the best row", max(rouge.values()), least=59.7)
    elif corpus.name == "science":
        target("ROUGE-1 of the learned order", rouge["learned order"], least=40)
finish()
