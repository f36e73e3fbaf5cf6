"""The default model's speed, memory and quality. Run it on an idle machine, with `[train]`.

python benchmarks/science.py CORPORA/science REPORT_DIR
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import describe_machine, finish, measured, target, titlewright

HERE = Path(__file__).parent
BASELINE_DOCUMENTS = 48

corpus, report = map(Path, sys.argv[1:])
test = corpus / "test.jsonl.gz"
describe_machine()
titlewright("models", "--download", "science")

starts = [titlewright("suggest", HERE.parent / "examples" / "abstract.txt") for _ in range(5)]
target("titles printed", len(starts[0].output.splitlines()), least=5)
target("seconds to five titles, median of 5", statistics.median(s.seconds for s in starts), most=3)

with tempfile.TemporaryDirectory() as scratch:
    int8, float32 = Path(scratch, "int8.jsonl"), Path(scratch, "float32.jsonl")
    batch = titlewright("batch", test, "-o", int8)
    ours = len(int8.read_bytes().splitlines()) / batch.seconds
    baseline = HERE / "transformers_baseline.py"
    theirs = float(measured(sys.executable, baseline, "science", test, BASELINE_DOCUMENTS).output)
    print(f"Documents a second: batch {ours:.2f}, transformers {theirs:.2f}")
    target("times transformers' speed", ours / theirs, least=4)
    target("peak MB of batch", batch.megabytes, most=1000)

    titlewright("batch", test, "-o", float32, "--model", "science:precision=float32")
    systems = [f"science={int8}", f"float32={float32}", "lead"]
    print(titlewright("evaluate", corpus, "-m", *systems, "--no-bertscore", "-o", report).output)

science, unquantised, _ = json.loads((report / "report.json").read_bytes())["systems"]
target("ROUGE-1", 100 * science["scores"]["rouge1"]["mean"], least=46)
gap = 100 * unquantised["against_baseline"]["rouge1"]["mean"]
target("ROUGE-1 between int8 and float32", abs(gap), most=0.5)
finish()
