"""How the channel model's training scales, and how fast it titles. Run it on an idle machine.

python benchmarks/channel_speed.py CORPORA/science
"""

import gzip
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from measuring import describe_machine, finish, target, titlewright

from titlewright import Titler, read

corpus = Path(sys.argv[1])
describe_machine()

texts = [document.text for document in read(corpus / "test.jsonl.gz")]
titler = Titler.load("channel:words=6,copy=0")
start = time.perf_counter()
count = sum(result.status == "ok" for result in titler.suggest_many(texts))
target("six-word titles a second", count / (time.perf_counter() - start), least=100)


def write_first(count: int, path: Path) -> int:
    """The corpus's first training records, never all in memory: a child starts at our size."""
    written = 0
    with path.open("wb") as out:
        for file in sorted(corpus.glob("train*.jsonl.gz")):
            with gzip.open(file) as lines:
                for line in islice(lines, count - written):
                    written += bool(out.write(line))
    return written


costs = {}
with tempfile.TemporaryDirectory() as scratch:
    for wanted in (10_000, 30_000, 10**9):
        pairs = write_first(wanted, Path(scratch, "pairs.jsonl"))
        cost = titlewright("train", "channel", f"{scratch}/pairs.jsonl", "-o", f"{scratch}/{pairs}")
        print(f"{pairs:,} pairs: {cost.seconds:.1f} s, {cost.megabytes:,.0f} MB", flush=True)
        costs[pairs] = cost

few, most = min(costs), max(costs)
target("seconds to train on all", costs[most].seconds, most=180)
target("peak MB", costs[most].megabytes, most=2000)
growth = most / few
target(
    "seconds a pair, all over 10,000", costs[most].seconds / costs[few].seconds / growth, most=1.2
)
target(
    "MB a pair, all over 10,000", costs[most].megabytes / costs[few].megabytes / growth, most=1.2
)
finish()
