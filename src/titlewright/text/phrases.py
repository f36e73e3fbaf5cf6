"""Shortening a title so that it stays a whole phrase."""

from collections.abc import Iterator

from titlewright.text.lang.rules import Language
from titlewright.text.words import content_words


def shorter_phrases(title: str, language: Language) -> Iterator[str]:
    """Whole phrases within `title`: its beginnings, and those of its subtitle."""
    for phrase in dict.fromkeys([title, title.partition(": ")[2]]):
        if phrase and phrase != title:
            yield phrase
        for cut in language.cut.finditer(phrase):
            start = phrase[: cut.start() + (cut.group() == "? ")]
            mid_clause = cut.group() in (" ", ", ")
            if mid_clause and not language.is_whole(start):
                continue
            if len(content_words(start)) > 1:
                yield start
