"""The word lists that `scripts/learn_english.py` learns from a corpus."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

VERBS = Path(__file__).with_name("verbs.txt")
MODIFIERS = Path(__file__).with_name("modifiers.txt")


class Verb(NamedTuple):
    """One form of a verb. `share` is how often that form is a verb, and not a noun."""

    plain: str
    is_third_person: bool
    share: float


@cache
def verbs() -> dict[str, Verb]:
    forms = {}
    for line in VERBS.read_text("utf-8").splitlines()[1:]:
        plain, plain_share, third, third_share = line.split()
        forms[plain] = Verb(plain, False, float(plain_share))
        forms[third] = Verb(plain, True, float(third_share))
    return forms


@cache
def modifiers() -> frozenset[str]:
    """Words that need another after them, such as "efficient" and "double-blind"."""
    return frozenset(MODIFIERS.read_text("utf-8").splitlines()[1:])
