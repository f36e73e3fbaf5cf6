"""Beginnings of titles, and words to forbid, that steer a generator to a caller's constraints."""

from collections.abc import Sequence
from itertools import groupby

from titlewright.options import Options, style_of
from titlewright.text.lang.english.words import CONJUNCTIONS, PREPOSITIONS, STOP_WORDS, singular
from titlewright.text.lang.rules import Language
from titlewright.text.source import Source
from titlewright.text.words import count_words

_OPENINGS = 7


def forbidden(options: Options) -> list[str]:
    """The terms to avoid, as a title might spell them."""
    forms = [
        form
        for term in options.avoid
        for cased in (term, term.lower(), term.capitalize(), term.title())
        for form in (cased, singular(cased), f"{cased}s")
    ]
    return [f"{space}{form}" for form in dict.fromkeys(forms) for space in ("", " ")]


def style_openings(options: Options, titles: Sequence[str], source: Source) -> list[str]:
    """Ways to begin a question, or the parts of `titles` that could stand before a colon."""
    if options.style == "question":
        return (
            [options.start_with] if options.start_with else list(source.language.question_openings)
        )
    heads = [source.name] if source.name else []
    for title in titles[:3]:
        words = max(title.rstrip("?.").split(": "), key=len).split()
        ends = [i for i, word in enumerate(words) if i > 1 and word in PREPOSITIONS - {"of", "on"}]
        heads += [" ".join(words[:end]) for end in [*ends, len(words)]]
        runs = (list(run) for stop, run in groupby(words, _is_stop_word) if not stop)
        heads += [" ".join(run[-3:]).rstrip(",") for run in runs if len(run) > 1]
    room = (options.max_words or 99) / 2
    fitting = (
        h for h in heads if h and not _is_stop_word(h.split()[-1]) and count_words(h) <= room
    )
    openings = (f"{head.capitalize() if head.islower() else head}:" for head in fitting)
    return _usable(options, [f"{opening} x" for opening in openings], trim=" x")


def term_openings(options: Options, titles: Sequence[str], language: Language) -> list[str]:
    """Ways to begin that hold every term: the terms first, or where one of `titles` has room.

    A model finishes each, and its own score tells which read well.
    """
    stems = [options.start_with or ""] if options.style != "question" else []
    for title in titles[:2]:
        words = title.rstrip("?").split()
        joints = [i for i, word in enumerate(words) if word in PREPOSITIONS | CONJUNCTIONS]
        stems += [" ".join(words[: i + 1]) for i in joints]
        stems += [" ".join([*words, joint]) for joint in language.links]
    openings = [
        f"{stem} {language.conjunction.join(missing)}".strip()
        for stem in stems
        if (missing := options.missing(stem))
    ]
    if options.style == "colon":
        # A bare term before the colon would be no phrase: "taxonomy: The Risk of…".
        within = (o for o in openings if o != language.conjunction.join(options.include))
        openings = [o if style_of(o) == "colon" else f"{o}:" for o in within]
    return _usable(options, openings)


def _is_stop_word(word: str) -> bool:
    return word.lower() in STOP_WORDS


def _usable(options: Options, openings: list[str], trim: str = "") -> list[str]:
    allowed = (opening for opening in dict.fromkeys(openings) if not options.avoided(opening))
    fitting = (opening for opening in allowed if options.fits(opening) and options.starts(opening))
    return [opening.removesuffix(trim) for opening in fitting][:_OPENINGS]
