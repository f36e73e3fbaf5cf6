"""What a text's acronyms stand for."""

import re

from titlewright.text.spellings import is_coined
from titlewright.text.words import cased_words


def spelt_out(title: str, text: str) -> str:
    """`title`, and then the long form of each of its acronyms that `text` defines."""
    acronyms = filter(is_coined, cased_words(title))
    return " ".join([title, *filter(None, (expansion(text, word) for word in acronyms))])


def expansion(text: str, acronym: str) -> str | None:
    """The words that `text` puts before "(acronym)", if they hold its letters in order.

    This is the rule of Schwartz and Hearst (2003).
    """
    found = re.search(rf" \({re.escape(acronym)}s?[);,]", text)
    letters = [char for char in acronym.removesuffix("s").lower() if char.isalpha()]
    if not found or not letters:
        return None
    before = re.split(r"[.;:,()]", text[max(0, found.start() - 120) : found.start()])[-1]
    place = len(before)
    for left, letter in reversed(list(enumerate(letters))):
        fitting = [
            i
            for i in range(place)
            if before[i].lower() == letter and (left or not before[i - 1 : i].isalnum())
        ]
        if not fitting:
            return None
        place = fitting[-1]
    return before[before.rfind(" ", 0, place) + 1 :]
