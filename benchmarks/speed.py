"""Titlewright beside transformers and CTranslate2. Run it on an idle machine, with `[train]`.

    python benchmarks/speed.py CORPORA/science [--count 2000]

The abstracts are the test split's, and then the validation split's; ROUGE counts only the former.
Titlewright's rows are whole `batch` commands, from process start. The others' leave loading out.
"""

import argparse
import json
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measuring import describe_machine, finish, measured, shuffled, target, titlewright, written

from titlewright.evaluation.intervals import paired_test
from titlewright.evaluation.overlap import Rouge

HERE = Path(__file__).parent

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--count", type=int, default=2000)
given = parser.parse_args()
test = shuffled(given.corpus, "test")
pairs = (test + shuffled(given.corpus, "validation"))[: given.count]
scratch, rouge = tempfile.TemporaryDirectory(), Rouge(names=["rouge1"])
library, output = Path(scratch.name, "library.jsonl"), Path(scratch.name, "titled.jsonl")


@dataclass(frozen=True)
class Run:
    titles: list[str]
    seconds: float
    wall: float
    megabytes: float

    @property
    def rate(self):
        return len(self.titles) / self.seconds

    @property
    def rouge(self):
        found = zip(self.titles, test, strict=False)
        return 100 * np.array([rouge.score(title, pair.title)["rouge1"] for title, pair in found])


def baseline(way, batch):
    def run(count):
        file = written(library, [pair.text for pair in pairs[:count]])
        cost = measured(sys.executable, HERE / "baselines.py", way, batch, file)
        return Run(**json.loads(cost.output), wall=cost.seconds, megabytes=cost.megabytes)

    return run


def batch(*options):
    def run(count):
        return titled([pair.text for pair in pairs[:count]], *options)

    return run


def titled(texts, *options):
    output.unlink(missing_ok=True)
    cost = titlewright("batch", written(library, texts), "-o", output, *options)
    titles = [json.loads(line)["suggested_title"] for line in output.read_bytes().splitlines()]
    return Run(titles, cost.seconds, cost.seconds, cost.megabytes)


def row(name, run, share=1.0, *, scored=True):
    """Slow rows take a share of the abstracts."""
    found, first = run(max(1, round(share * len(pairs)))), run(1).wall
    score = f"{found.rouge.mean():.1f}" if scored else ""
    cells = [f"{len(found.titles):,}", f"{found.rate:.2f}", score, f"{found.megabytes:,.0f}"]
    print(f"| {name} | {' | '.join(cells)} | {first:.1f} |", flush=True)
    return found


describe_machine()
for model in ("science", "ordered"):
    titlewright("models", "--download", model)

starts = [titlewright("suggest", HERE.parent / "examples" / "abstract.txt") for _ in range(5)]
target("titles printed", len(starts[0].output.splitlines()), least=5)
target("seconds to five titles, median of 5", statistics.median(s.seconds for s in starts), most=2)
target("peak MB of suggest", max(start.megabytes for start in starts), most=700)

trials = {size: baseline("ctranslate2", size)(len(pairs) // 10).rate for size in (4, 8, 16)}
best = max(trials, key=trials.get)
print(f"CTranslate2's abstracts a second by batch size, on a tenth: {trials}")

print("| | Abstracts | A second | ROUGE-1 | Peak MB | Seconds to a first title |")
slow = row("transformers, batches of 8", baseline("transformers", 8), 0.1)
stock = row(f"CTranslate2, batches of {best}", baseline("ctranslate2", best))
usual = row("Titlewright", batch(), 0.5)
fast = row("Titlewright --fast", batch("--fast"))
row("The encoder alone", baseline("encoder", 4), 0.15, scored=False)
scoring = row("ordered", batch("-m", "ordered"), 0.1)
pooling = row("ordered --fast", batch("-m", "ordered", "--fast"), 0.1)

target("default, times transformers", usual.rate / slow.rate, least=5)
target("--fast, times transformers", fast.rate / slow.rate, least=9)
target("--fast, times CTranslate2", fast.rate / stock.rate, least=1.5)
print(f"--fast less plain beam search, paired: {paired_test(fast.rouge, stock.rouge, 0)}")
target("--fast's ROUGE-1, less plain beam search's", (fast.rouge - stock.rouge).mean(), least=-0.5)
target("peak MB of batch", max(usual.megabytes, fast.megabytes), most=700)
target("ordered --fast, times ordered", pooling.rate / scoring.rate, least=8)
target("peak MB of ordered", max(scoring.megabytes, pooling.megabytes), most=2000)

tenth = batch("--fast")(len(pairs) // 10)
target("--fast's time for ten times the records", fast.seconds / tenth.seconds, most=11)
words = " ".join(pair.text for pair in pairs).split()
for fewer, more, count in ((200, 2000, 20), (12_000, 120_000, 4)):
    short, long = (
        titled([" ".join(words[i * 200 :][:size]) for i in range(count)]).seconds
        for size in (fewer, more)
    )
    target(f"the time for texts of {more:,} words, over {fewer:,}", long / short, most=11)
finish()
