"""A generator's first pool for each of many texts, kept in a journal so that a run resumes."""

import json
import logging
from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from pathlib import Path

from titlewright.corpus.splits import Pair
from titlewright.errors import InputError
from titlewright.files import writing
from titlewright.method import Method, Passage
from titlewright.options import Options
from titlewright.progress import Meter
from titlewright.records import Candidate
from titlewright.scheduling import Crew, like_batches
from titlewright.store import digest

POOLS = "pools.journal"
_FORMAT = 1

Pool = tuple[Passage, list[Candidate]]

log = logging.getLogger(__name__)


def first_pools(
    method: Method,
    pairs: Sequence[Pair],
    journal: Path,
    *,
    model: str,
    workers: int,
    raw: bool = False,
) -> list[Pool]:
    """`model` names the generator and its settings, so that a journal is never another's."""
    passages, options = [method.read(pair.text) for pair in pairs], Options(raw=raw)
    head = {"format": _FORMAT, "run": digest(model, *(pair.text for pair in pairs))}
    done = _resume(journal, head)
    if done:
        log.info("Resuming after %d texts.", len(done))

    def work(batch: list[int]) -> list[tuple[int, list[Candidate]]]:
        proposed = method.propose([passages[i] for i in batch], options)
        return [(i, next(pools)) for i, pools in zip(batch, proposed, strict=True)]

    left = (i for i in range(len(pairs)) if i not in done)
    size = partial(method.batch_size, options)
    batches = like_batches(left, lambda i: len(passages[i].tokens), size)
    meter, crew = Meter("Generating", len(pairs), "texts", len(done)), Crew(workers)
    with writing(journal), journal.open("a", 1, encoding="ascii") as file, meter, crew:
        for number, pool in crew.as_finished(work, batches):
            file.write(json.dumps([number, list(map(astuple, pool))]) + "\n")
            done[number] = pool
            meter.advance()
    return [(passage, done[i]) for i, passage in enumerate(passages)]


def _resume(journal: Path, head: dict[str, object]) -> dict[int, list[Candidate]]:
    """A line that a kill cut short is dropped."""
    with writing(journal):
        *lines, _ = journal.read_bytes().split(b"\n") if journal.exists() else [b""]
        if not lines:
            journal.write_text(json.dumps(head) + "\n")
            return {}
        try:
            saved, *entries = map(json.loads, lines)
            done = {
                number: [
                    Candidate(title, score, tuple(w), origin) for title, score, w, origin in pool
                ]
                for number, pool in entries
            }
        except (ValueError, TypeError) as error:
            raise InputError(f"Can't resume: {journal} is damaged. Delete it.") from error
        if saved != head:
            raise InputError(f"Can't resume: {journal} began with another model or other texts.")
        with journal.open("rb+") as file:
            file.truncate(sum(len(line) + 1 for line in lines))
    return done
