"""The variants of a generator's candidates: named, cut to fit, and respelt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from titlewright.checks.base import title_for
from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.text.cleaning import one_line
from titlewright.text.lang.rules import Language
from titlewright.text.lexicon import Lexicon
from titlewright.text.phrases import shorter_phrases
from titlewright.text.source import Source
from titlewright.text.words import content_words, words

_NAMED = 5
# The cost of a cut, in the generator's own score.
_CUT_COST = 0.3


def expand(
    source: Source, pool: Sequence[Candidate], options: Options, name: str | None, lexicon: Lexicon
) -> list[Candidate]:
    """The pool and its variants, in sentence case and spelt as the text spells their words."""
    found = [replace(c, title=one_line(c.title).rstrip(".。 ")) for c in pool]
    # A name before it would pass off a title that has lost the subject, or a broken question.
    sound = [c for c in found if c.origin != "view" and not c.title.endswith("?")]
    found += named(sound, name, source.language) if name else []
    found += list(_cut_to_fit(found, options, source.language))
    return [
        replace(c, title=title_for(source, c.title, lexicon).plain, written=c.title) for c in found
    ]


def named(pool: Sequence[Candidate], name: str, language: Language) -> list[Candidate]:
    """Titles of the form "NAME: …"."""
    found: dict[str, Candidate] = {}
    for candidate in pool:
        shorter = sorted(shorter_phrases(candidate.title, language), key=len)[::-1]
        for phrase in [candidate.title, *shorter]:
            if ": " not in phrase and not _holds(phrase, name) and len(content_words(phrase)) > 2:
                title = f"{name}: {phrase}"
                found.setdefault(title, Candidate(title, candidate.score, origin="named"))
                break
    return list(found.values())[:_NAMED]


def _holds(phrase: str, name: str) -> bool:
    return f" {' '.join(words(name))} " in f" {' '.join(words(phrase))} "


def _cut_to_fit(
    pool: Sequence[Candidate], options: Options, language: Language
) -> Iterator[Candidate]:
    for candidate in pool:
        if not options.fits(candidate.title):
            for phrase in shorter_phrases(candidate.title, language):
                yield replace(
                    candidate, title=phrase, score=candidate.score - _CUT_COST, origin="cut"
                )
