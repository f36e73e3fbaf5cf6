"""The server under load, and Ray, beside `batch`. Run it on an idle machine, with `[dev]`.

    python benchmarks/scaling.py CORPORA/science [--callers 32] [--seconds 300]

Each caller asks for one title at a time, as `batch` gives one. They share the server's cores.
"""

import argparse
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from measuring import describe_machine, finish, shuffled, target, titlewright, written

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--callers", type=int, default=32)
parser.add_argument("--seconds", type=float, default=300)
parser.add_argument("--count", type=int, default=1000, help="abstracts, which callers repeat")
given = parser.parse_args()
texts = [pair.text for pair in shuffled(given.corpus, "test")[: given.count]]
describe_machine()
titlewright("models", "--download", "science")


def batch(*options):
    """Its abstracts a second, from process start, and its titles by text."""
    with tempfile.TemporaryDirectory() as scratch:
        library, output = written(Path(scratch, "in.jsonl"), texts), Path(scratch, "out.jsonl")
        seconds = titlewright("batch", library, "-o", output, *options).seconds
        rows = map(json.loads, output.read_bytes().splitlines())
        return len(texts) / seconds, {row["abstract"]: row["suggested_title"] for row in rows}


def call(place, waiting, deadline):
    """For each of one caller's requests: its seconds, and whether it gave `batch`'s title."""
    connection, calls = http.client.HTTPConnection(place), []
    while (start := time.perf_counter()) < deadline:
        body = json.dumps({"text": (text := next(waiting)), "n": 1})
        connection.request("POST", "/v1/suggest", body, {"Content-Type": "application/json"})
        answer = connection.getresponse()
        found = [each["title"] for each in json.load(answer).get("suggestions", [])]
        is_right = answer.status == 200 and "".join(found) == titles[text]
        calls.append((time.perf_counter() - start, is_right))
    return calls


def watch(place, server, deadline):
    """Four times a second: how long /health takes, and the server's MB."""
    while (start := time.perf_counter()) < deadline:
        connection = http.client.HTTPConnection(place)
        connection.request("GET", "/health")
        assert connection.getresponse().status == 200
        yield time.perf_counter() - start, server.memory_info().rss / 1e6
        connection.close()
        time.sleep(0.25)


local, titles = batch()
print(f"batch: {local:.2f} abstracts a second")

command = [sys.executable, "-m", "titlewright", "serve", "--port", "0"]
with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        place, waiting = urlsplit(server.stdout.readline().strip()).netloc, cycle(texts)
        with ThreadPoolExecutor(given.callers) as pool:
            deadline = (start := time.perf_counter()) + given.seconds
            callers = [pool.submit(call, place, waiting, deadline) for _ in range(given.callers)]
            health, memory = zip(*watch(place, server, deadline), strict=True)
            waits, right = zip(*(each for c in callers for each in c.result()), strict=True)
        rate = len(waits) / (time.perf_counter() - start)
    finally:
        server.terminate()

fifth = len(memory) // 5
peaks = [round(max(memory[i * fifth :][:fifth])) for i in range(5)]
print(f"serve: {len(waits):,} requests, {rate:.2f} a second, peak MB by fifths {peaks}")
print(f"Median seconds: {statistics.median(waits):.1f}; /health {statistics.median(health):.3f}")
print(f"The slowest /health was call {health.index(max(health)) + 1} of {len(health)}")
target("errors, and titles unlike batch's", right.count(False), most=0)
target("serve's percentage of batch's throughput", 100 * rate / local, least=85)
target("the slowest /health, in ms", 1000 * max(health), most=200)
target("memory's growth from the second fifth, in %", 100 * (peaks[4] / peaks[1] - 1), most=10)

rate, spread = batch("--ray", "local")
print(f"batch --ray local: {rate:.2f} abstracts a second")
target("titles unlike batch's", sum(spread[text] != titles[text] for text in texts), most=0)
target("Ray's percentage of batch's throughput", 100 * rate / local, least=75)
finish()
