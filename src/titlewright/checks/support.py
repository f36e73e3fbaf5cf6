"""Whether the text supports a title's words: its names, numbers and maths above all."""

import re
from collections.abc import Container, Iterator

from titlewright.checks.base import Criteria, Remark, Title, listed
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.lexicon import Lexicon
from titlewright.text.source import Source
from titlewright.text.spellings import is_coined
from titlewright.text.vocabulary import NUMERAL
from titlewright.text.words import MATHS, cased_words, has_term, words

_NUMBERED_NAME = re.compile(r"\b[A-Z]\w*-\d[\d.]*\w*(?<!\.)|\b[A-Z]{2,} \d+\b")  # GPT-4, NGC 891
# A text under this many words gives a model too little to add any word of its own.
_SPARSE_TEXT = 60


def unsupported(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    """Names and numbers that the text lacks, and then its other new words."""
    small = set(filter(str.islower, cased_words(title.written))) if criteria.borrowed else set()
    if names := invented(source, title.plain, criteria.lexicon, trusted=small):
        message = f"The text lacks these names or numbers: {listed(names)}."
        yield Remark("unsupported", message, "held a name or number that the text lacks")
    reported = set(words(" ".join(names)))
    new = [word for word in source.new_words(title.plain) if word not in reported]
    asked = [term for term in criteria.options.include if not has_term(source.text, term)]
    if lacking := asked + new:
        is_grave = new and len(source.words) < _SPARSE_TEXT
        yield Remark(
            "new_words",
            f"The text doesn't use these words: {listed(lacking)}.",
            refusal="added words that so short a text can't support" if is_grave else "",
            warning=f"Not in the text: {', '.join(lacking)}.",
        )


def invented(
    source: Source, title: str, lexicon: Lexicon | None, trusted: Container[str] = ()
) -> list[str]:
    """The names, acronyms, numbers and maths of a sentence-case title that the text lacks.

    A word that the lexicon doesn't know counts as a name, unless it is `trusted`.
    """

    def is_specific(word: str, *, opens: bool) -> bool:
        lower = word.lower()
        if is_coined(word) or lower in source.language.number_words or any(map(str.isdigit, word)):
            return True
        if lower in STOP_WORDS:
            return False
        if word[0].isupper() and not opens:
            return True
        if not lexicon or (word in trusted and lower not in lexicon.index):
            return False
        return not lexicon.is_ordinary(word)

    known = source.vocabulary
    formulas = MATHS.findall(title) + _NUMBERED_NAME.findall(title)
    return [
        *(formula for formula in formulas if not known.has_formula(formula)),
        *(numeral for numeral in NUMERAL.findall(title) if not known.has_numeral(numeral)),
        *(
            word
            for place, word in enumerate(cased_words(MATHS.sub(" ", title)))
            if not known.has_word(word) and is_specific(word, opens=place == 0)
        ),
    ]
