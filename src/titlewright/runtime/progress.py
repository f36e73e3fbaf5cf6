"""Progress on standard error: a bar on a terminal, a line now and then in a log."""

import logging
import time
from collections.abc import Iterable, Iterator
from types import TracebackType
from typing import Self, TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")
_SECONDS_A_LINE = 30

log = logging.getLogger(__name__)


class Meter:
    """Silent unless the `titlewright` logger is at INFO, as it is on the command line."""

    def __init__(self, label: str, total: int | None, unit: str, done: int = 0) -> None:
        hidden = None if log.isEnabledFor(logging.INFO) else True  # tqdm's None: only on a terminal
        self._bar = tqdm(
            desc=label,
            total=total,
            initial=done,
            unit=f" {unit}",
            disable=hidden,
            leave=False,
            smoothing=0.02,
        )
        self._label, self._total, self._unit, self._done = label, total, unit, done
        self._logged = time.monotonic()

    def advance(self, count: int = 1, detail: str = "") -> None:
        self._done += count
        if not self._bar.disable:
            self._bar.set_postfix_str(detail, refresh=False)
            self._bar.update(count)
        elif time.monotonic() - self._logged > _SECONDS_A_LINE:
            self._logged = time.monotonic()
            share = f"{self._done:,}" + (f" of {self._total:,}" if self._total else "")
            log.info("%s: %s %s%s", self._label, share, self._unit, detail and f", {detail}")

    def counting(self, items: Iterable[_Item]) -> Iterator[_Item]:
        """Each item counts once the caller is done with it."""
        for item in items:
            yield item
            self.advance()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._bar.close()
