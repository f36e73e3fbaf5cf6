"""What a caller may ask of a title."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, TypedDict, get_args

from titlewright.errors import UsageError
from titlewright.text.words import MATHS, count_words, has_term, singular, term_pattern, words

Case = Literal["title", "sentence"]
Style = Literal["plain", "colon", "question"]
MAX_SUGGESTIONS = 50
MAX_SENTENCES = 100
MAX_TERMS = 10
MAX_TERM_CHARACTERS = 200


class Keywords(TypedDict, total=False):
    """The keyword options of `Titler.suggest` and `Titler.suggest_many`, beside `n`."""

    max_words: int | None
    max_chars: int | None
    case: Case | None
    include: Sequence[str]
    avoid: Sequence[str]
    start_with: str | None
    style: Style | None
    sentences: int | None
    fast: bool
    raw: bool
    explain: bool


@dataclass(kw_only=True)
class Options:
    n: int = 1
    max_words: int | None = None
    max_chars: int | None = None
    case: Case | None = None
    include: Sequence[str] = ()
    avoid: Sequence[str] = ()
    start_with: str | None = None
    style: Style | None = None
    sentences: int | None = None
    fast: bool = False
    raw: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        self.include, self.avoid = _terms(self.include, "include"), _terms(self.avoid, "avoid")
        self.start_with = _terms([self.start_with], "start with")[0] if self.start_with else None
        if not 1 <= self.n <= MAX_SUGGESTIONS:
            raise UsageError(f"The number of titles must be from 1 to {MAX_SUGGESTIONS}.")
        if any(limit is not None and limit < 1 for limit in (self.max_words, self.max_chars)):
            raise UsageError("A limit on words or characters must be at least 1.")
        if self.case not in (None, "title", "sentence"):
            raise UsageError(f"The case must be 'title' or 'sentence', not {self.case!r}.")
        if self.sentences is not None and not 1 <= self.sentences <= MAX_SENTENCES:
            raise UsageError(f"The number of sentences must be from 1 to {MAX_SENTENCES}.")
        if self.style not in (None, *get_args(Style)):
            raise UsageError(f"The style must be plain, colon or question, not {self.style!r}.")
        # A term inside a longer one comes with it.
        unique = list({term.lower(): term for term in self.include}.values())
        self.include = [t for t in unique if not any(t != u and has_term(u, t) for u in unique)]
        self._refuse_contradictions()

    def _refuse_contradictions(self) -> None:
        start = self.start_with or ""
        required = [start, *self.missing(start)]
        if not self.fits(" ".join(required).strip()):
            raise UsageError(f"The words asked for are longer than the limit of {self.limits}.")
        for part in required:
            if term := self.avoided(part):
                raise UsageError(f"'{part}' is asked for, but '{term}' is to be avoided.")
        if self.style == "plain" and any(style_of(f"{part} x") != "plain" for part in required):
            raise UsageError("A plain title has no colon or question mark, but one is asked for.")

    @property
    def limits(self) -> str:
        """The length limits in words, such as "6 words and 40 characters"; "" if none."""
        limits = {"word": self.max_words, "character": self.max_chars}
        return " and ".join(f"{n} {unit}{'s' * (n > 1)}" for unit, n in limits.items() if n)

    def fits(self, title: str) -> bool:
        return (self.max_chars is None or len(title) <= self.max_chars) and (
            self.max_words is None or count_words(title) <= self.max_words
        )

    def missing(self, title: str) -> list[str]:
        """The terms to include that `title` lacks."""
        return [term for term in self.include if not has_term(title, term)]

    def avoided(self, title: str) -> str | None:
        """A term to avoid that `title` holds, singular or plural, however it is spaced."""
        keys = _keys(title) if self.avoid else []
        runs = {run for start in range(len(keys)) for run in accumulate(keys[start:])}
        return next((term for term in self.avoid if "".join(_keys(term)) in runs), None)

    def starts(self, title: str) -> bool:
        """Whether `title` opens with the whole words asked for, and goes on."""
        start = self.start_with or ""
        found = term_pattern(start).match(title) if start else None
        return not start or bool(found and words(title[found.end() :]))

    def unmet(self, title: str) -> str | None:
        """Which of the caller's wishes `title` breaks, if any."""
        if not self.fits(title):
            return f"was longer than {self.limits}"
        if missing := self.missing(title):
            return f"lacked '{missing[0]}'"
        if term := self.avoided(title):
            return f"held '{term}'"
        if not self.starts(title):
            return f"didn't go on from '{self.start_with}'"
        if self.style and style_of(title) != self.style:
            return f"wasn't in the {self.style} style"
        return None


def style_of(title: str) -> Style | None:
    """None for a question followed by a subtitle, which is none of the three."""
    prose = MATHS.sub("x", title)
    if prose.endswith(("?", "？")):
        return "question"
    if ": " in prose or "：" in prose:
        return "colon"
    return None if "? " in prose else "plain"


def _keys(text: str) -> list[str]:
    return list(map(singular, words(text)))


def _terms(given: Sequence[str], purpose: str) -> list[str]:
    terms = [given] if isinstance(given, str) else given
    if len(terms) > MAX_TERMS:
        raise UsageError(f"At most {MAX_TERMS} terms to {purpose} can be given.")
    if any(len(term) > MAX_TERM_CHARACTERS for term in terms):
        raise UsageError(f"A term to {purpose} has at most {MAX_TERM_CHARACTERS} characters.")
    terms = [unicodedata.normalize("NFC", " ".join(term.split())) for term in terms]
    if not all(words(term) and term.isprintable() for term in terms):
        raise UsageError(f"A term to {purpose} must be printable, with a letter or a digit.")
    return terms
