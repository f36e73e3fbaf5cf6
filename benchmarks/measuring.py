"""What the benchmarks share: running the command, and judging a figure against its target."""

import json
import os
import platform
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from titlewright.corpus.sampling import sample
from titlewright.corpus.splits import Corpus, Pair
from titlewright.runtime.cores import usable_cores

_missed: list[str] = []


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


def measured(*command: object) -> Cost:
    """The wall time and peak memory of a new process, from its start to its end."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - start, usage.ru_maxrss * unit / 1e6, output)


def titlewright(*arguments: object) -> Cost:
    return measured(sys.executable, "-m", "titlewright", *arguments)


def shuffled(corpus: Path, split: str) -> list[Pair]:
    """A split in a fixed random order, so that any start of it is a fair sample."""
    return sample(Corpus(corpus).pairs(split), None, 0)


def written(library: Path, texts: list[str]) -> Path:
    library.write_text("".join(json.dumps({"abstract": text}) + "\n" for text in texts))
    return library


def describe_machine() -> None:
    path = Path("/proc/cpuinfo")
    facts = path.read_text() if path.exists() else ""
    name = re.search(r"model name\s*: (.*)", facts)
    flags = sorted(set(re.findall(r"\b(?:avx2|avx512f|avx512_vnni|avx_vnni|amx_int8)\b", facts)))
    print(f"{name[1] if name else platform.machine()}; {usable_cores()} cores; {', '.join(flags)}")


def target(
    name: str, value: float, *, least: float | None = None, most: float | None = None
) -> None:
    met = (least is None or value >= least) and (most is None or value <= most)
    bound = f"at least {least:,}" if least is not None else f"at most {most:,}"
    print(f"{'met   ' if met else 'MISSED'} {name}: {value:,.2f} ({bound})", flush=True)
    if not met:
        _missed.append(name)


def finish() -> None:
    sys.exit(1 if _missed else 0)
