"""A batch on Ray Data. The caller's machine reads and writes; actors title, with a model each."""

import logging
import os
import pickle
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import pyarrow as pa
import ray
import ray.data

from titlewright.batch.job import BatchJob, run_batch
from titlewright.batch.journal import Done
from titlewright.batch.outcomes import Outcomes, Pending, outcomes_of, pending
from titlewright.cluster.chunks import chunks
from titlewright.cluster.connection import capacities, cause_of, connected, this_node
from titlewright.errors import ModelError, TitlewrightError
from titlewright.formats.detection import open_library
from titlewright.loading.folders import BUILT_IN, open_model
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.runtime.cores import Device

_FRUITLESS_ROUNDS = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Titling:
    model: str
    selector: str | None
    #: By default, one for each core or GPU.
    actors: int | None
    device: Device

    def run(self, job: BatchJob, address: str) -> Counter[str]:
        """The model is loaded here too, so that a wrong one is refused before Ray starts."""
        with ExitStack() as stack:

            def load() -> Pipeline:
                pipeline = Pipeline.load(self.model, selector=self.selector, workers=self.actors)
                stack.enter_context(connected(address))
                capacities(self.device)
                return pipeline

            return run_batch(job, load, spread=self._outcomes)

    def _outcomes(self, job: BatchJob, pipeline: Pipeline, done: Done, total: int) -> Outcomes:
        """After a worker is lost, a new round takes what is left to the nodes that are left.

        Ray's own retries would wait for ever for a lost node's cores.
        """
        job, fruitless = replace(job, input=job.input.absolute()), 0
        while (before := len(done)) < total:
            try:
                for number, outcome in self._round(job, pipeline.model.revision, done, total):
                    if number not in done:
                        done.add(number)
                        yield number, outcome
                return
            except ray.exceptions.RayError as error:
                fruitless = (fruitless + 1) * (len(done) == before)
                if fruitless == _FRUITLESS_ROUNDS:
                    raise TitlewrightError(
                        f"Ray's workers keep failing ({cause_of(error)}). "
                        "Run the same command with --resume to go on."
                    ) from error
                log.info("A worker was lost. Going on after %d records.", len(done))

    def _round(self, job: BatchJob, revision: str, done: Done, total: int) -> Outcomes:
        left, room = total - len(done), sum(capacities(self.device))
        actors = min(self.actors or room, room, left)
        log.info("Titling on Ray, with %d actor%s.", actors, "s" * (actors > 1))
        _configure()
        model, selector = _anywhere(self.model), self.selector and _anywhere(self.selector)
        load = partial(Pipeline.load, model, workers=1, selector=selector, device=self.device)
        titled = (
            ray.data.from_items([0])
            .map_batches(
                _read,
                fn_args=(job, pickle.dumps(done), left, actors),
                batch_size=None,
                num_cpus=0,
                label_selector=this_node(),
            )
            .map_batches(
                _Actor,
                fn_constructor_args=(load, revision, job.options),
                batch_size=None,
                batch_format="pyarrow",
                # The pool has a fixed size: with one task an actor, Ray would never regrow it.
                compute=ray.data.ActorPoolStrategy(size=actors, max_tasks_in_flight_per_actor=1),
                num_cpus=1,
                num_gpus=int(self.device == "cuda"),
                max_restarts=0,  # Ray 2.64 drops this argument, hence the extra's upper bound
            )
        )
        for block in titled.iter_batches(batch_size=None, batch_format="pyarrow"):
            for content in _unpacked(block):
                if isinstance(content, TitlewrightError):
                    raise content
                yield from content


def _configure() -> None:
    context = ray.data.DataContext.get_current()
    context.target_max_block_size = context.target_min_block_size = 1  # a chunk is a task
    context.enable_progress_bars = context.print_on_execution_start = False
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)


def _anywhere(model: str) -> str:
    """A model's name for a process with another working folder."""
    is_named = open_model(model).path.is_relative_to(BUILT_IN)
    return model if is_named else os.path.abspath(os.path.expanduser(model))


def _packed(content: object) -> Any:
    """A block of one row: a chunk, its outcomes, or an error that the user can mend."""
    return pa.table({"content": pa.array([pickle.dumps(content)], pa.large_binary())})


def _unpacked(block: Any) -> Iterator[Any]:
    return map(pickle.loads, block["content"].to_pylist() if len(block) else [])


def _read(_: object, job: BatchJob, done: bytes, left: int, actors: int) -> Iterator[Any]:
    try:
        library = open_library(job.input, job.spec)
        records = pending(library, pickle.loads(done), fill_missing=job.fill_missing)
        yield from map(_packed, chunks(records, left, actors))
    except TitlewrightError as error:
        yield _packed(error)


class _Actor:
    def __init__(self, load: Callable[[], Pipeline], revision: str, options: Options) -> None:
        self._load, self._revision, self._options = load, revision, options

    @cached_property
    def _pipeline(self) -> Pipeline:
        if (pipeline := self._load()).model.revision != self._revision:
            raise ModelError(
                f"'{pipeline.model.name}' has other files than on the machine that calls."
            )
        pipeline.allow_padding()  # A chunk has few texts of equal length.
        return pipeline

    def __call__(self, block: Any) -> Iterator[Any]:
        for content in _unpacked(block):
            if not isinstance(content, TitlewrightError):
                content = self._titled(content)
            yield _packed(content)

    def _titled(self, chunk: list[Pending]) -> object:
        try:
            return list(outcomes_of(self._pipeline, chunk, self._options))
        except TitlewrightError as error:
            return type(error)(f"On the node {ray.util.get_node_ip_address()}: {error}")
