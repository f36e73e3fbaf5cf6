"""The interface of a check: a source and a title in, remarks out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from titlewright.checks.fields import Fields
from titlewright.options import Options
from titlewright.reranking.word_model import WordModel
from titlewright.text.casing import sentence_case
from titlewright.text.lexicon import Lexicon
from titlewright.text.source import Source


class Title(NamedTuple):
    #: In sentence case and the text's spellings, so that a capital marks a name.
    plain: str
    #: As its author or its generator wrote it.
    written: str


@dataclass(frozen=True)
class Criteria:
    """What a title is held to, beside its text: a corpus's habits, and the caller's options."""

    lexicon: Lexicon
    word_model: WordModel
    fields: Fields | None = None
    #: Whether the lexicon is from another genre, and so lacks some ordinary words.
    borrowed: bool = False
    options: Options = Options()  # noqa: RUF009  (it is frozen)
    #: The field whose titles are the norm. By default it is guessed from the text.
    field: str | None = None


class Remark(NamedTuple):
    """A finding as `check` reports it, and what `suggest` makes of it."""

    kind: str
    message: str
    #: Set if the finding is grave, so that `suggest` drops the title. It goes on "Each candidate".
    refusal: str = ""
    #: Set if `suggest` is to warn of the finding.
    warning: str = ""


CheckFunction = Callable[[Source, Title, Criteria], Iterable[Remark]]


def title_for(source: Source, written: str, lexicon: Lexicon | None) -> Title:
    respelt = source.vocabulary.respell(written.rstrip(".。 "), lexicon)
    return Title(sentence_case(respelt, source.spellings), written)


def listed(terms: Iterable[str]) -> str:
    return ", ".join(f"'{term}'" for term in dict.fromkeys(terms))
