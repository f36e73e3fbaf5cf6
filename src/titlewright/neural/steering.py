"""Beginnings of titles, and words to forbid, that steer a generator to a caller's wishes."""

from collections.abc import Sequence

from titlewright.options import Options, style_of
from titlewright.text.names import own_name
from titlewright.text.words import CONJUNCTIONS, PREPOSITIONS, STOP_WORDS, singular

_OPENINGS = 7
_QUESTIONS = ("Does", "Do", "Can", "Is", "How does", "How do", "What")


def forbidden(options: Options) -> list[str]:
    """The terms to avoid, as a title might spell them."""
    forms = [
        form
        for term in options.avoid
        for cased in (term, term.lower(), term.capitalize(), term.title())
        for form in (cased, singular(cased), f"{cased}s")
    ]
    return [f"{space}{form}" for form in dict.fromkeys(forms) for space in ("", " ")]


def style_openings(options: Options, titles: Sequence[str], text: str) -> list[str]:
    """Ways to begin a question, or the parts of `titles` that could stand before a colon."""
    if options.style == "question":
        return [options.start_with] if options.start_with else list(_QUESTIONS)
    heads = [name] if (name := own_name(text)) else []
    for title in titles[:3]:
        words = title.partition(": ")[0].rstrip("?.").split()
        ends = [i for i, word in enumerate(words) if i > 1 and word in PREPOSITIONS - {"of", "on"}]
        heads += [" ".join(words[:end]) for end in [*ends, len(words)]]
    openings = (f"{head}:" for head in heads if head and head.split()[-1] not in STOP_WORDS)
    return _usable(options, [f"{opening} x" for opening in openings], trim=" x")


def term_openings(options: Options, titles: Sequence[str]) -> list[str]:
    """Ways to begin that hold every term: the terms first, or where one of `titles` has room.

    A model finishes each, and its own score tells which read well.
    """
    stems = [options.start_with or ""] if options.style != "question" else []
    for title in titles[:2]:
        words = title.rstrip("?").split()
        joints = [i for i, word in enumerate(words) if word in PREPOSITIONS | CONJUNCTIONS]
        stems += [" ".join(words[: i + 1]) for i in joints]
        stems += [" ".join([*words, joint]) for joint in ("and", "with", "in")]
    openings = [
        f"{stem} {' and '.join(missing)}".strip()
        for stem in stems
        if (missing := options.missing(stem))
    ]
    if options.style == "colon":
        openings = [o if style_of(o) == "colon" else f"{o}:" for o in openings]
    return _usable(options, openings)


def _usable(options: Options, openings: list[str], trim: str = "") -> list[str]:
    fitting = (o for o in dict.fromkeys(openings) if options.fits(o) and options.starts(o))
    return [opening.removesuffix(trim) for opening in fitting][:_OPENINGS]
