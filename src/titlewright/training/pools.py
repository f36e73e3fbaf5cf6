"""A generator's first pool for each of many texts, kept in a journal so that a run resumes."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from titlewright.corpus.splits import Pair
from titlewright.errors import InputError
from titlewright.generators.base import Generator, Passage
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.runtime.batching import like_batches
from titlewright.runtime.digests import digest
from titlewright.runtime.journal import Journal
from titlewright.runtime.progress import Meter
from titlewright.runtime.workers import WorkerPool
from titlewright.text.source import Source

POOLS = "pools.journal"
_FORMAT = 1

FirstPool = tuple[Passage, list[Candidate]]

log = logging.getLogger(__name__)


def first_pools(
    generator: Generator[Any],
    pairs: Sequence[Pair],
    journal: Path,
    *,
    model: str,
    former: Sequence[str] = (),
    workers: int,
    raw: bool = False,
) -> list[FirstPool]:
    """`model` names the generator and its settings, so that a journal is never another's.

    A journal that an earlier release of the model began, under a `former` name, is gone on with.
    """
    passages, options = [generator.read(pair.text) for pair in pairs], Options(raw=raw)
    runs = [{"run": digest(name, *(p.text for p in pairs))} for name in (model, *former)]
    kept = Journal(journal, _FORMAT, _entry)
    if not (journal.exists() and journal.stat().st_size):
        kept.start(runs[0])
    elif kept.run() not in runs:
        raise InputError(f"Can't resume: {journal} began with another model or other texts.")
    if done := dict(kept.entries()):
        log.info("Resuming after %d texts.", len(done))

    def work(batch: list[int]) -> list[tuple[int, list[tuple[object, ...]]]]:
        plans = (generator.plan(Source(pairs[i].text), passages[i], options, []) for i in batch)
        started = generator.start([next(plan) for plan in plans])
        return [
            (i, [(c.title, c.score, c.warnings, c.origin) for c in pool()])
            for i, pool in zip(batch, started, strict=True)
        ]

    left = (i for i in range(len(pairs)) if i not in done)
    size = partial(generator.batch_size, options)
    batches = like_batches(left, lambda i: len(passages[i].tokens), size)
    with (
        Meter("Generating", len(pairs), "texts", len(done)) as meter,
        WorkerPool(workers) as pool,
    ):
        kept.append(meter.counting(pool.as_finished(work, batches)))
    done = dict(kept.entries())
    return [(passage, done[i]) for i, passage in enumerate(passages)]


def _entry(number: int, pool: list[list[Any]]) -> tuple[int, list[Candidate]]:
    return number, [Candidate(title, score, tuple(w), origin) for title, score, w, origin in pool]
