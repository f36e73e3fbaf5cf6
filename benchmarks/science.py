"""The default model's quality, and that of `check`, on the test split.

    python benchmarks/science.py CORPORA/science REPORT_DIR

Titles that REPORT_DIR already holds are used again: empty it when the model or the code changes.
"""

import json
import sys
from pathlib import Path

import numpy as np
from measuring import finish, target, titlewright
from scipy import stats

from titlewright import Titler
from titlewright.checks.form import form_fault
from titlewright.corpus.splits import Corpus
from titlewright.evaluation.lookalikes import lookalikes
from titlewright.evaluation.overlap import Rouge
from titlewright.text.casing import sentence_case
from titlewright.text.lang.english.rules import ENGLISH
from titlewright.text.spellings import Spellings

RUNS = {
    "science": ["-n", 5],
    "beam search": ["--model", "science:beam=4,patience=1", "--raw"],
    "float32": ["--model", "science:precision=float32"],
}

corpus, folder = map(Path, sys.argv[1:])
folder.mkdir(exist_ok=True)
files = {label: folder / f"{label}.jsonl" for label in RUNS}
for label, options in RUNS.items():
    if not files[label].exists():
        titlewright("batch", corpus / "test.jsonl.gz", "-o", files[label], "--resume", *options)
systems = [f"{label}={file}" for label, file in files.items()] + ["channel", "lead"]
print(titlewright("evaluate", corpus, "-m", *systems, "-o", folder).output)

report = json.loads((folder / "report.json").read_bytes())
ours, beam, float32 = (
    {name: score["mean"] for name, score in system["scores"].items()}
    for system in report["systems"][:3]
)
target("ROUGE-1", 100 * ours["rouge1"], least=50)
target("ROUGE-2", 100 * ours["rouge2"], least=28)
target("ROUGE-1 between int8 and float32", 100 * abs(ours["rouge1"] - float32["rouge1"]), most=0.5)
target("BERTScore over beam's", 100 * (ours["bertscore_f1"] - beam["bertscore_f1"]), least=0)
target("words from the authors' mean", abs(ours["words"] - report["authors"]["words"]), most=1)

pairs, rouge, titler = Corpus(corpus).pairs("test"), Rouge(names=["rouge1"]), Titler.load("lead")
rows = list(map(json.loads, files["science"].read_bytes().splitlines()))
fives = [[row[key] for key in row if key.startswith("suggested_title")] for row in rows]
scores = np.array(
    [
        [rouge.score(t, p.title)["rouge1"] for t in five]
        for five, p in zip(fives, pairs, strict=True)
    ]
)
target("ROUGE-1 of the best of five", 100 * scores.max(axis=1).mean(), least=56)
target("titles with a name or number that the text lacks", ours["invented"] * len(pairs), most=0)
ill_formed = sum(
    bool(form_fault(sentence_case(title, Spellings(pair.text)), ENGLISH))
    for five, pair in zip(fives, pairs, strict=True)
    for title in filter(None, five)
)
target("ill-formed titles, among all five", ill_formed, most=0)

own, other = np.array(
    [
        [titler.check(pair.text, title).score or 0 for title in (pair.title, lookalike)]
        for pair, lookalike in zip(pairs, lookalikes(pairs), strict=True)
    ]
).T
target("% of own titles that check prefers", 100 * (own > other).mean(), least=95)
print(f"Below 0.5: {(own < 0.5).mean():.1%} of own titles, {(other < 0.5).mean():.1%} of others")
fits = [row["suggestion_score"] or 0 for row in rows]
print(f"Spearman of suggestion_score with ROUGE-1: {stats.spearmanr(fits, scores[:, 0])[0]:.2f}")
finish()
