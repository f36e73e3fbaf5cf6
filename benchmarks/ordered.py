"""What each stage of method A is worth. It needs `[train]`, and hours; it resumes.

    python benchmarks/ordered.py CORPORA/ml-filtered WORK CORPORA/science [--decoder BASE]

It trains on the first corpus, with the laptop preset, and measures on the test split of each.
WORK keeps the models, every label and state, the titles and the reports.
"""

import argparse
import json
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measuring import describe_machine, finish, target, titlewright, written

from titlewright.corpus.splits import Corpus
from titlewright.evaluation.intervals import paired_test
from titlewright.evaluation.overlap import Rouge
from titlewright.loading.folders import open_model
from titlewright.loading.settings import MINILM, revision_of, settings_of
from titlewright.pipeline.catalogue import Model
from titlewright.runtime.cores import hardware
from titlewright.runtime.digests import digest
from titlewright.selection.ordering import FAST_SCORER, SCORER, Scorer, in_order, random_order
from titlewright.selection.selector import SELECTOR
from titlewright.training.feature_cache import FeatureCache
from titlewright.training.labels import Labeller
from titlewright.training.ordered import FEATURE_CACHE
from titlewright.training.pools import first_pools
from titlewright.training.scorer import kendall_tau
from titlewright.training.selector import rank_correlation
from titlewright.training.stages import Stages, metered

TIMED_TEXTS = 10

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("work", type=Path)
parser.add_argument("others", type=Path, nargs="*")
parser.add_argument("--limit", type=int, default=400, help="test records of each corpus")
parser.add_argument("--scorer-pairs", type=int, default=500)
parser.add_argument("--training-orders", type=int, default=6)
parser.add_argument("--decoder", metavar="BASE", help="a decoder-only model to fine-tune too")
parser.add_argument("--decoder-pairs", type=int, default=1500)
parser.add_argument("--prompted", metavar="NAME@URL", help="a chat model to measure too")
parser.add_argument("--bfloat16", action="store_true")
parser.add_argument("--no-bertscore", action="store_true")
given = parser.parse_args()
work, cores = given.work, hardware(None)
describe_machine()


def train(kind, name, *options):
    if kind == "ordered":
        options += ("--work", work, "--scorer-pairs", given.scorer_pairs)
        options += ("--training-orders", given.training_orders)
    options += ("--resume", *["--bfloat16"] * given.bfloat16)
    titlewright("train", kind, given.corpus, "-o", work / name, *options)


train("ordered", "ordered")
train("ordered", "selected", "--order", "original")
train("generator", "whole", "--limit", 4000)
if given.decoder:
    base = "--base", given.decoder
    train("generator", "decoder-whole", *base, "--limit", given.decoder_pairs)
    train("ordered", "decoder-ordered", *base, "--generator-pairs", given.decoder_pairs)

folder, cache = open_model(work / "ordered"), FeatureCache(work / FEATURE_CACHE)
settings, selector = settings_of(folder), folder.files / SELECTOR
scorer, fast_scorer = (Scorer.load(folder.files / file) for file in (SCORER, FAST_SCORER))
stages = Stages(selector, settings, cache, "cpu")
labeller = Labeller(MINILM, revision_of(MINILM), cache)


def time_stages(pairs):
    """With an empty feature cache, after a first text has loaded the models."""
    with tempfile.TemporaryDirectory() as scratch:
        new = Stages(selector, settings, FeatureCache(Path(scratch, FEATURE_CACHE)), "cpu")
        for stage, run in {
            "Selecting": new.scores,
            "Ordering": lambda text: new.states(new.choices(text, settings.orders), "int8"),
        }.items():
            run(pairs[0].text)
            start = time.process_time()
            for pair in pairs[1:]:
                run(pair.text)
            print(f"{stage}: {(time.process_time() - start) / len(pairs[1:]):.2f} core-s a text")


def inputs(pairs):
    """For each row: its generator, and what that reads in each of its runs."""
    scores = [stages.scores(pair.text) for pair in pairs]
    print(f"The selector's Spearman: {rank_correlation(scores, labeller.labels(pairs))}")
    choices = [stages.choices(pair.text, settings.orders) for pair in pairs]
    texts = [stages.supervised(p, settings.orders, "int8") for p in metered("Ordering", pairs)]
    pooled = [
        replace(text, states=stages.pooled(pair.text, settings.orders))
        for pair, text in zip(pairs, texts, strict=True)
    ]
    for name, judge, read in (("scorer", scorer, texts), ("fast scorer", fast_scorer, pooled)):
        taus = [kendall_tau(judge, head, read) for head in range(len(judge))]
        print(f"The {name}'s Kendall tau with the int8 proxy: {taus}")

    def best(values):
        return [found[int(np.argmax(v))] for found, v in zip(choices, values, strict=True)]

    kept = [stages.kept(pair.text) for pair in pairs]
    learned = [best(scorer.scores(t.states, head) for t in texts) for head in range(len(scorer))]
    return {
        "whole": ("whole", [[pair.text for pair in pairs]]),
        "selected": ("selected", [[found[0] for found in choices]]),
        "random order": ("ordered", [[in_order(each, random_order(each)) for each in kept]]),
        "learned order": ("ordered", learned),
        "fast order": ("ordered", [best(fast_scorer.scores(text.states) for text in pooled)]),
        "oracle order": ("ordered", [best(text.proxies for text in texts)]),
    }


def first_titles(model, texts, like, place):
    """By text: beam 4's first title of at most 32 tokens, with no checks, as `--raw` gives it."""
    loaded, texts = open_model(f"{work / model}:beam=4,patience=1,title_tokens=32"), sorted(texts)
    generator, read = Model(loaded, cores).generator, [replace(like, text=text) for text in texts]
    journal, start = place / f"{model}-{digest(*texts)[:8]}.journal", time.process_time()
    is_new = not journal.exists()
    pools = first_pools(
        generator, read, journal, model=loaded.revision, workers=cores.workers, raw=True
    )
    if is_new:
        print(
            f"Generating, {model}: {(time.process_time() - start) / len(texts):.2f} core-s a text"
        )
    return {t: pool[0].title if pool else "" for t, (_, pool) in zip(texts, pools, strict=True)}


def titled(rows, pairs, place):
    """Each row's runs of titles. A text that several rows share is titled once."""
    wanted = {model: set() for model, _ in rows.values()}
    for model, runs in rows.values():
        wanted[model].update(*runs)
    found = {model: first_titles(model, texts, pairs[0], place) for model, texts in wanted.items()}
    return {
        label: [[found[model][text] for text in run] for run in runs]
        for label, (model, runs) in rows.items()
    }


def prompted_titles(pairs, place):
    """From a batch, which resumes. A reply that holds no title gives an empty one."""
    texts = [pair.text for pair in pairs]
    output = place / f"prompted-{digest(given.prompted, *texts)[:8]}.jsonl"
    if not output.exists():
        library = written(place / "abstracts.jsonl", texts)
        titlewright("batch", library, "-o", output, "-m", given.prompted, "--raw", "--resume")
    titles = [json.loads(row)["suggested_title"] for row in output.read_bytes().splitlines()]
    scores = rouge_1(titles, pairs)[[bool(title) for title in titles]]
    print(f"The prompted model gave {len(scores)} titles, with a ROUGE-1 of {scores.mean():.1f}")
    return titles


def rouge_1(titles, pairs):
    rouge, found = Rouge(names=["rouge1"]), zip(titles, pairs, strict=True)
    return 100 * np.array([rouge.score(title, pair.title)["rouge1"] for title, pair in found])


def compare(titles, pairs, ours, theirs):
    """The first run of one row less that of another, in ROUGE-1."""
    found = paired_test(*(rouge_1(titles[row][0], pairs) for row in (ours, theirs)), 0)
    print(f"{ours} less {theirs}: " + ", ".join(f"{k} {v:.3f}" for k, v in found.items()))
    return found


def evaluated(corpus, titles, pairs, place):
    systems = []
    for label, runs in titles.items():
        for number, run in enumerate(runs):
            (file := place / f"{label}-{number}.txt").write_text("\n".join([*run, ""]), "utf-8")
            systems.append(f"{label}={file}")
    options = [
        "--raw",
        "--limit",
        len(pairs),
        "-o",
        place,
        *["--no-bertscore"] * given.no_bertscore,
    ]
    print(titlewright("evaluate", corpus, "-m", *systems, *options).output)
    report = json.loads((place / "report.json").read_bytes())
    return {s["label"]: 100 * s["scores"]["rouge1"]["mean"] for s in report["systems"]}


for corpus in [given.corpus, *given.others]:
    pairs, place = Corpus(corpus).pairs("test")[: given.limit], work / f"on-{corpus.name}"
    place.mkdir(exist_ok=True)
    if corpus == given.corpus:
        time_stages(pairs[: TIMED_TEXTS + 1])
    rows = inputs(pairs)
    if given.decoder:
        rows["decoder whole"] = "decoder-whole", rows["whole"][1]
        rows["decoder ordered"] = "decoder-ordered", rows["learned order"][1][:1]
    titles = titled(rows, pairs, place)
    if given.prompted:
        titles["prompted"] = [prompted_titles(pairs, place)]
    rouge = evaluated(corpus, titles, pairs, place)
    compare(titles, pairs, "learned order", "random order")
    compare(titles, pairs, "learned order", "selected")
    if "decoder whole" in titles:
        compare(titles, pairs, "decoder ordered", "decoder whole")
    change = compare(titles, pairs, "fast order", "learned order")
    target("the top of the interval for the fast order's gain", change["high"], least=0)
    del rouge["oracle order"]  # which reads the true title
    if corpus.name == "ml-filtered":
        target("ROUGE-1 of the best row", max(rouge.values()), least=59.7)
    elif corpus.name == "science":
        target("ROUGE-1 of the learned order", rouge["learned order"], least=40)
finish()
