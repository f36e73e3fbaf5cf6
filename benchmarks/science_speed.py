"""The default model's speed and memory. Run it on an idle machine, with `[train]`.

python benchmarks/science_speed.py CORPORA/science
"""

import statistics
import sys
import tempfile
from pathlib import Path

from measuring import describe_machine, finish, measured, target, titlewright

HERE = Path(__file__).parent
BASELINE_DOCUMENTS = 24

library = Path(sys.argv[1], "test.jsonl.gz")
describe_machine()
titlewright("models", "--download", "science")

starts = [titlewright("suggest", HERE.parent / "examples" / "abstract.txt") for _ in range(5)]
target("titles printed", len(starts[0].output.splitlines()), least=5)
target("seconds to five titles, median of 5", statistics.median(s.seconds for s in starts), most=3)
target("peak MB of suggest", max(start.megabytes for start in starts), most=1000)

with tempfile.TemporaryDirectory() as scratch:
    output = Path(scratch, "titled.jsonl")
    batch = titlewright("batch", library, "-o", output)
    ours = len(output.read_bytes().splitlines()) / batch.seconds
target("peak MB of batch", batch.megabytes, most=1000)
baseline = HERE / "transformers_baseline.py"
theirs = float(measured(sys.executable, baseline, "science", library, BASELINE_DOCUMENTS).output)
print(f"Documents a second: batch {ours:.2f}, transformers {theirs:.2f}")
target("times transformers' speed", ours / theirs, least=4)
finish()
