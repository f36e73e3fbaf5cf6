"""Dropping the candidates that can't be suggested, and saying why if that is all of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from titlewright.checks.base import Criteria, Title
from titlewright.checks.checker import remarks
from titlewright.checks.limits import unmet
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.text.source import Source

#: How many candidates were dropped for each reason.
Refusals = Counter[str]


def check(
    source: Source, candidates: Iterable[Candidate], criteria: Criteria, refusals: Refusals
) -> list[Candidate]:
    """The candidates with no grave finding, each with its warnings."""
    passed = []
    for candidate in candidates:
        title, warnings = Title(candidate.title, candidate.written), []
        for remark in remarks(source, title, criteria, with_advice=False):
            if remark.refusal:
                refusals[remark.refusal] += 1
                break
            warnings.append(remark.warning)
        else:
            passed.append(
                replace(candidate, warnings=(*candidate.warnings, *filter(None, warnings)))
            )
    return passed


def check_constraints(
    source: Source, candidates: Iterable[Candidate], options: Options, refusals: Refusals
) -> list[Candidate]:
    """For raw titles, which need meet only the caller's own constraints."""
    passed = []
    for candidate in candidates:
        if refusal := unmet(source, candidate.title, options) or (
            not candidate.title and "was empty"
        ):
            refusals[refusal] += 1
        else:
            passed.append(candidate)
    return passed


def why_none(refusals: Refusals) -> str:
    if not refusals:
        return "The model proposed no title for this text."
    reasons = " or ".join(reason for reason, _ in refusals.most_common(3))
    return f"No title could be made: each candidate {reasons}."
