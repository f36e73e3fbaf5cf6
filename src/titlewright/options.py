"""What a caller may ask of a title.

Each field of `Options` is also a flag, a Python keyword, an HTTP field and a part of a run's
signature, so an option is declared here and nowhere else.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import accumulate
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from titlewright.errors import UsageError
from titlewright.records import Kind
from titlewright.text.lang.english.words import singular
from titlewright.text.words import MATHS, count_words, has_term, term_pattern, words

Case = Literal["title", "sentence"]
Style = Literal["plain", "colon", "question", "finding", "short"]
MAX_SUGGESTIONS = 50
#: The usual limit for a running title.
SHORT_CHARACTERS = 50
MAX_TERMS = 10
MAX_TERM_CHARACTERS = 200
#: How many titles a single text gets by default. A library's records get one.
USUAL_SUGGESTIONS = 5
# For each style, what `style_of` may make of a title.
_PUNCTUATION = {
    "plain": ["plain"],
    "colon": ["colon"],
    "question": ["question"],
    "finding": ["plain"],
    "short": ["plain", "colon"],
}


class About(NamedTuple):
    """What the shells need to offer an option, beside its type and its default."""

    help: str
    metavar: str | None = None
    #: What an error calls the option. A number with one must be from 1 to `most`.
    noun: str = ""
    most: int | None = None
    #: Whether it is offered for a library too, and not only for one text.
    in_bulk: bool = True


@dataclass(frozen=True, kw_only=True)
class Options:
    n: Annotated[
        int, About("How many titles for each text.", "N", "number of titles", MAX_SUGGESTIONS)
    ] = 1
    max_words: Annotated[int | None, About("At most this many words.", "K", "limit on words")] = (
        None
    )
    max_chars: Annotated[
        int | None, About("At most this many characters.", "K", "limit on characters")
    ] = None
    case: Annotated[Case | None, About("The case style. Default: the model's.", noun="case")] = None
    include: Annotated[Sequence[str], About("A term that every title must hold.", "TERM")] = ()
    avoid: Annotated[Sequence[str], About("A term that no title may hold.", "TERM")] = ()
    start_with: Annotated[str | None, About("How every title must begin.", "WORDS")] = None
    style: Annotated[
        Style | None,
        About(
            "One phrase, a subtitle, a question, the main result, or a running title.", noun="style"
        ),
    ] = None
    sentences: Annotated[
        int | None,
        About(
            "Title the K sentences that a selector scores best.", "K", "number of sentences", 100
        ),
    ] = None
    fast: Annotated[bool, About("Read the telling sentences only, and search less widely.")] = False
    raw: Annotated[bool, About("The model's own output: no checks, ranking or styling.")] = False
    explain: Annotated[
        bool, About("Show the words or sentences behind a title.", in_bulk=False)
    ] = False

    def __post_init__(self) -> None:
        for option in DECLARED:
            option.validate(getattr(self, option.name))
        # A term inside a longer one is dropped, since a title with the longer holds both.
        terms = {term.lower(): term for term in _terms(self.include, "include")}.values()
        include = tuple(t for t in terms if not any(t != u and has_term(u, t) for u in terms))
        start = _terms([self.start_with], "start with")[0] if self.start_with else None
        vars(self).update(include=include, avoid=_terms(self.avoid, "avoid"), start_with=start)
        if self.style == "short" and self.max_chars is None:
            vars(self).update(max_chars=SHORT_CHARACTERS)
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
    def asked(self) -> tuple[str, ...]:
        """The words that the caller wants in every title, which the text need not hold."""
        return (*self.include, *filter(None, [self.start_with]))

    @property
    def kind(self) -> Kind | None:
        """The kind of title that the style asks for. A plain one may be a topic or a finding."""
        if self.style == "colon":
            return "subtitle"
        return None if self.style == "plain" else self.style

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
        """Which of the caller's constraints `title` breaks. Of a style, only its punctuation."""
        if not self.fits(title):
            return f"was longer than {self.limits}"
        if missing := self.missing(title):
            return f"lacked '{missing[0]}'"
        if term := self.avoided(title):
            return f"held '{term}'"
        if not self.starts(title):
            return f"didn't go on from '{self.start_with}'"
        if self.style and style_of(title) not in _PUNCTUATION[self.style]:
            return f"wasn't in the {self.style} style"
        return None


class Option(NamedTuple):
    """One field of `Options`, as the shells read it."""

    name: str
    type: Any
    default: Any
    about: About

    @property
    def holds_terms(self) -> bool:
        return get_origin(self.type) is Sequence

    @property
    def is_count(self) -> bool:
        return int in (self.type, *get_args(self.type))

    def validate(self, value: Any) -> None:
        if value is None or not (noun := self.about.noun):
            return
        if not self.is_count:
            if value not in (choices := get_args(get_args(self.type)[0])):
                known = f"{', '.join(choices[:-1])} or {choices[-1]}"
                raise UsageError(f"The {noun} must be {known}, not {value!r}.")
        elif value < 1 or value > (self.about.most or value):
            bounds = f"from 1 to {self.about.most}" if self.about.most else "at least 1"
            raise UsageError(f"The {noun} must be {bounds}.")


DECLARED = [
    Option(f.name, get_args(f.type)[0], f.default, get_args(f.type)[1]) for f in fields(Options)
]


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


def _terms(given: Sequence[str], purpose: str) -> tuple[str, ...]:
    terms = [given] if isinstance(given, str) else given
    if len(terms) > MAX_TERMS:
        raise UsageError(f"At most {MAX_TERMS} terms to {purpose} can be given.")
    if any(len(term) > MAX_TERM_CHARACTERS for term in terms):
        raise UsageError(f"A term to {purpose} has at most {MAX_TERM_CHARACTERS} characters.")
    terms = [unicodedata.normalize("NFC", " ".join(term.split())) for term in terms]
    if not all(words(term) and term.isprintable() for term in terms):
        raise UsageError(f"A term to {purpose} must be printable, with a letter or a digit.")
    return tuple(terms)
