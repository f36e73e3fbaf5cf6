"""From a document to its source, unless it is one that no model is asked to title."""

from titlewright.records import Document, Result, Status
from titlewright.text.cleaning import clean, quieten
from titlewright.text.lang.detection import other_language
from titlewright.text.source import Source
from titlewright.text.words import words

MAX_CHARACTERS = 1_000_000
MIN_WORDS = 6
TOO_LONG = f"The text is longer than the limit of {MAX_CHARACTERS:,} characters."


def refusal(document: Document) -> Result | None:
    """The result for a document that is unreadable, empty, too short or too long."""
    text = document.text
    status: Status = "skipped"
    if document.error:
        status, note = "failed", document.error
    elif len(text) > MAX_CHARACTERS:
        status, note = "failed", TOO_LONG
    elif not text or text.isspace():
        note = "There is no text to title."
    elif len(words(text[:100])) < MIN_WORDS and len(words(text)) < MIN_WORDS:
        note = f"The text is too short to title: it needs at least {MIN_WORDS} words."
    else:
        return None
    return Result(id=document.id, status=status, notes=[*document.notes, note])


def source_of(document: Document, language: str, asked: tuple[str, ...] = ()) -> Source:
    return Source(quieten(clean(document.text)), language, asked)


def language_note(text: str, language: str) -> str | None:
    """What to say of a text that a model for `language` can't read."""
    if language != "en" or not (found := other_language(text)):
        return None
    return (
        f"The text is not in English (it looks like '{found}'), and this model knows only "
        "English. Make one for its language with 'titlewright train'."
    )


def as_document(item: object, place: int) -> Document:
    """A text is named by its place, counted from 1. A table's None or NaN is a bad record."""
    if isinstance(item, Document):
        return item
    if isinstance(item, str):
        return Document(id=str(place + 1), text=item)
    return Document(id=str(place + 1), error=f"A text is needed, not {type(item).__name__}.")
