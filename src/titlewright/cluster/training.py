"""Training on Ray Train. Each worker holds the whole model, and takes a share of every batch."""

import logging
from dataclasses import dataclass
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from typing import Any
from unittest.mock import patch

import ray
import ray.train
from ray.train.torch import TorchTrainer, get_device
from ray.util.queue import Queue

from titlewright.cluster.connection import capacities, cause_of, this_node
from titlewright.errors import OutputError, TitlewrightError, UsageError
from titlewright.runtime.cores import Device
from titlewright.runtime.files import remove
from titlewright.training.loop import Loop, TrainingData
from titlewright.training.process_group import ProcessGroup

_ROUNDS = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    """A `Trainer`, for use while connected. By default, a worker for each node or GPU."""

    workers: int | None
    device: Device

    def __call__(self, loop: Loop, data: TrainingData) -> None:
        """After a worker is lost, the nodes that are left go on from the checkpoint."""
        storage = data.checkpoint.absolute().with_name(".ray")
        for tries_left in reversed(range(_ROUNDS)):
            remove(storage)
            storage.mkdir()
            try:
                self._round(loop, data, storage, first=tries_left == _ROUNDS - 1)
                break
            except (ray.train.TrainingFailedError, ray.exceptions.RayError) as error:
                if not tries_left:
                    raise TitlewrightError(
                        f"Ray's workers keep failing ({cause_of(error)}). Every node needs this "
                        f"release of Titlewright, and must share the folder {storage.parent}."
                    ) from error
                log.info("A worker was lost. Going on from the last checkpoint.")
            finally:
                remove(storage)
        loop.restore(data.checkpoint)

    def _round(self, loop: Loop, data: TrainingData, storage: Path, *, first: bool) -> None:
        workers, cores = self._layout(strict=first)
        log.info("Training on Ray, with %d worker%s.", workers, "s" * (workers > 1))
        lines, errors = (Queue(actor_options={"label_selector": this_node()}) for _ in range(2))
        listener = QueueListener(lines, *logging.getLogger("titlewright").handlers)
        listener.start()
        logging.getLogger("ray.train").setLevel(logging.CRITICAL)
        work = ray.put((loop, data.anywhere()))
        trainer = TorchTrainer(
            _work,
            train_loop_config={"work": work, "cores": cores, "lines": lines, "errors": errors},
            scaling_config=ray.train.ScalingConfig(
                num_workers=workers,
                use_gpu=self.device == "cuda",
                resources_per_worker={"GPU": 1} if self.device == "cuda" else {"CPU": cores},
            ),
            run_config=ray.train.RunConfig(name="run", storage_path=str(storage)),
        )
        try:
            # Ray's own handler would turn Ctrl-C into a silent success.
            with patch.object(TorchTrainer, "_register_sigint_handler"):
                trainer.fit()
        finally:
            listener.stop()
            if not errors.empty():
                raise errors.get()

    def _layout(self, *, strict: bool) -> tuple[int, int]:
        nodes = capacities(self.device)
        if strict and self.workers and self.workers > sum(nodes):
            raise UsageError(f"The Ray cluster has room for {sum(nodes)} workers at most.")
        if self.device == "cuda":
            return min(self.workers or sum(nodes), sum(nodes)), 1
        workers = min(self.workers or len(nodes), sum(nodes))
        return workers, cores_each(nodes, workers)


def cores_each(nodes: list[int], workers: int) -> int:
    """The most cores with which each of `workers` finds room on one node."""
    sizes = range(1, max(nodes) + 1)
    return max(size for size in sizes if sum(cores // size for cores in nodes) >= workers)


def _work(given: dict[str, Any]) -> None:
    context = ray.train.get_context()
    group = ProcessGroup(context.get_world_rank(), context.get_world_size(), given["cores"])
    if group.leads:
        logging.getLogger("titlewright").handlers = [QueueHandler(given["lines"])]
        logging.getLogger("titlewright").setLevel(logging.INFO)
    loop, data = ray.get(given["work"])
    try:
        if not data.checkpoint.parent.is_dir():
            raise OutputError(f"Every node must share the folder {data.checkpoint.parent}.")
        loop.move(get_device())
        loop.run(data, group)
    except TitlewrightError as error:
        given["errors"].put(error)
        raise
