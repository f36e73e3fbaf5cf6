"""Memory and speed of `batch --model lead` on line-based libraries. Run it on an idle machine.

    python benchmarks/streaming.py CORPORA/science [--largest 1000000] [--formats jsonl csv ris]

The libraries repeat the corpus's validation records. A million of them take 1.5 GB of disk.
"""

import argparse
import csv
import json
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from measuring import describe_machine, finish, target, titlewright

from titlewright import read

SMALLEST = 10_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--largest", type=int, default=1_000_000)
parser.add_argument("--formats", nargs="+", default=["jsonl", "csv", "ris"])
parser.add_argument("--only", choices=["reading", "memory"])
arguments = parser.parse_args()
documents = list(read(arguments.corpus / "validation.jsonl.gz"))


def write_library(path: Path, count: int) -> Path:
    rows = ((i, d.title, d.text) for i, d in enumerate(islice(cycle(documents), count)))
    names = ("id", "title", "abstract")
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerow(names)
            csv.writer(file).writerows(rows)
        elif path.suffix == ".ris":
            entry = "TY  - JOUR\nID  - {}\nTI  - {}\nAB  - {}\nER  - \n\n"
            file.writelines(entry.format(*row) for row in rows)
        else:
            file.writelines(json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in rows)
    return path


def measure_reading(library: Path) -> None:
    write_library(library, 3 * SMALLEST)
    start = time.perf_counter()
    rate = sum(1 for _ in read(library)) / (time.perf_counter() - start)
    target(f"{library.suffix}: records read a second", rate, least=5000)


def measure_memory(library: Path) -> None:
    output, peaks = library.with_stem("out"), []
    for size in (SMALLEST, arguments.largest):
        cost = titlewright("batch", write_library(library, size), "-o", output, "-m", "lead")
        peaks.append(cost.megabytes)
        print(
            f"{library.suffix}, {size:,}: {size / cost.seconds:,.0f} a second, {peaks[-1]:.0f} MB"
        )
    target(f"{library.suffix}: peak memory, largest over smallest", peaks[1] / peaks[0], most=1.2)


describe_machine()
for suffix in arguments.formats:
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only != "memory":
            measure_reading(Path(scratch, f"in.{suffix}"))
        if arguments.only != "reading":
            measure_memory(Path(scratch, f"in.{suffix}"))
finish()
