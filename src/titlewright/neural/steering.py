"""Beginnings of titles that hold the terms a caller requires."""

from collections.abc import Sequence

from titlewright.options import Options
from titlewright.text.words import CONJUNCTIONS, PREPOSITIONS

_OPENINGS = 7


def openings_with(options: Options, titles: Sequence[str]) -> list[str]:
    """Ways to begin that hold every term: the terms first, or where one of `titles` has room.

    A model finishes each, and its own score tells which read well.
    """
    stems = [""]
    for title in titles[:2]:
        words = title.split()
        joints = [i for i, word in enumerate(words) if word in PREPOSITIONS | CONJUNCTIONS]
        stems += [" ".join(words[: i + 1]) for i in joints]
        stems += [f"{title} {joint}" for joint in ("and", "with", "in")]
    openings = (
        f"{stem} {' and '.join(missing)}".strip()
        for stem in dict.fromkeys(stems)
        if (missing := options.missing(stem))
    )
    return [opening for opening in openings if options.fits(opening)][:_OPENINGS]
