"""What a caller may ask of a title."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from titlewright.errors import UsageError
from titlewright.text.words import count_words, has_term, words

Case = Literal["title", "sentence"]
MAX_SUGGESTIONS = 50
MAX_TERMS = 10


class Keywords(TypedDict, total=False):
    """The keyword options of `Titler.suggest` and `Titler.suggest_many`, beside `n`."""

    max_words: int | None
    max_chars: int | None
    case: Case | None
    include: Sequence[str]
    raw: bool
    explain: bool


@dataclass(kw_only=True)
class Options:
    n: int = 1
    max_words: int | None = None
    max_chars: int | None = None
    case: Case | None = None
    include: Sequence[str] = ()
    raw: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        terms = [self.include] if isinstance(self.include, str) else self.include
        self.include = [unicodedata.normalize("NFC", " ".join(term.split())) for term in terms]
        if not 1 <= self.n <= MAX_SUGGESTIONS:
            raise UsageError(f"The number of titles must be from 1 to {MAX_SUGGESTIONS}.")
        if any(limit is not None and limit < 1 for limit in (self.max_words, self.max_chars)):
            raise UsageError("A limit on words or characters must be at least 1.")
        if self.case not in (None, "title", "sentence"):
            raise UsageError(f"The case must be 'title' or 'sentence', not {self.case!r}.")
        if len(self.include) > MAX_TERMS:
            raise UsageError(f"At most {MAX_TERMS} terms can be included.")
        if not all(words(term) and term.isprintable() for term in self.include):
            raise UsageError("A term to include must be printable, with a letter or a digit.")
        # A term inside a longer one comes with it.
        unique = list({term.lower(): term for term in self.include}.values())
        self.include = [t for t in unique if not any(t != u and has_term(u, t) for u in unique)]
        if not self.fits(" ".join(self.include)):
            raise UsageError(f"The terms to include are longer than the limit of {self.limits}.")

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
