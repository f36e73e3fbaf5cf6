"""Whether a title keeps to what the caller asked for."""

from collections.abc import Iterator

from titlewright.checks.base import Criteria, Remark, Title
from titlewright.text.source import Source


def constraints(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    if unmet := criteria.options.unmet(title.plain):
        yield Remark("limit", f"The title {unmet}.", unmet)
