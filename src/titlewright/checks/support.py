"""Whether the text supports a title's names, acronyms, numbers and maths."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

from titlewright.text.lexicon import Lexicon
from titlewright.text.spellings import is_coined
from titlewright.text.words import MATHS, STOP_WORDS, WORD, cased_words, singular, words

_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate(
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty".split(),
        start=2,
    )
} | {
    word: word
    for word in "thirty forty fifty sixty seventy eighty ninety hundred thousand million billion "
    "trillion dozen".split()
}
_NUMBERED_NAME = re.compile(r"\b[A-Z]\w*-\d[\d.]*\w*(?<!\.)|\b[A-Z]{2,} \d+\b")  # GPT-4, NGC 891
_GREEK_PREFIX = re.compile(r"(?<!\w)([α-ωΑ-Ω]-)([^\W\d_]{3,})")
_VARIANTS = re.compile(
    r"(?<=\w[iy])z(?=e|ing|ation)|(?<=\w)[ao](?=e\w\w)|(?<=\w\wo)u(?=r)|l(?=l(?:ed|ing))"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed)$")
_STEM = 5
# Words that frame a title and add no fact.
_FRAMING = frozenset(
    "analysis approach effect evidence impact influence relationship role study use using".split()
)
# Words that state a fact about a study's design, or turn a term into its opposite.
_WEIGHTY = frozenset(
    """randomized randomised blind blinded placebo crossover prospective retrospective cohort
    sectional multicenter multicentre meta non anti""".split()
)


class Support:
    """One text as evidence for titles."""

    def __init__(self, text: str, lexicon: Lexicon | None) -> None:
        self._lexicon = lexicon
        self._text = text
        self._words = set(words(text))
        self._keys = set(map(singular, self._words))
        self._stems = {word[:end] for word in self._keys for end in range(1, _STEM + 1)}
        self._variants = {_folded(word): word for word in reversed(cased_words(text))}
        self._numerals = {numeral.replace(",", "") for numeral in _NUMERAL.findall(text)}
        self._squeezed = _squeezed(text)

    def respell(self, title: str) -> str:
        """`title` with the text's own accents, British or American spellings, and prefixes."""

        def as_in_text(word: str) -> str:
            known = word.lower() in self._words or len(word) < 4 or word.lower() in STOP_WORDS
            if known:
                return word
            forms = [word, singular(word), f"{word}s"]
            if not (self._lexicon and self._lexicon.index.keys().isdisjoint(map(str.lower, forms))):
                del forms[1:]  # Only a rare term, such as a species, may have no plural.
            return next(filter(None, (self._variants.get(_folded(form)) for form in forms)), word)

        title = WORD.sub(lambda found: as_in_text(found.group()), title)
        for prefix, word in dict.fromkeys(_GREEK_PREFIX.findall(self._text)):
            if self._text.count(prefix + word) == self._text.count(word):
                title = re.sub(rf"(?i)(?<![\w-]){word}\b", prefix + word, title)
        return title

    def invented(self, title: str, trusted: Container[str] = ()) -> list[str]:
        """The names, acronyms, numbers and maths of a sentence-case title that the text lacks.

        A word that the lexicon doesn't know counts as a name, unless it is `trusted`.
        """
        formulas = MATHS.findall(title) + _NUMBERED_NAME.findall(title)
        lacking = [formula for formula in formulas if _squeezed(formula) not in self._squeezed]
        lacking += [n for n in _NUMERAL.findall(title) if n.replace(",", "") not in self._numerals]
        lacking += [
            word
            for place, word in enumerate(cased_words(MATHS.sub(" ", title)))
            if self._lacks(word) and self._is_specific(word, trusted, opens=place == 0)
        ]
        return lacking

    def new_words(self, title: str) -> list[str]:
        """Content words of which the text has no form."""
        found = (w for w in words(MATHS.sub(" ", title)) if len(w) > 2 and w not in STOP_WORDS)
        telling = (word for word in dict.fromkeys(found) if singular(word) not in _FRAMING)
        return [word for word in telling if not self._has_form_of(word)]

    def misleads(self, title: str) -> bool:
        """Whether a new word claims a design, such as "randomised", or negates a term."""
        weighty = (word for word in self.new_words(title) if word in _WEIGHTY)
        # A text may hold the word inside another, as in "doubleblind".
        return any(len(w) < _STEM or w[:_STEM] not in self._text.lower() for w in weighty)

    def _has_form_of(self, word: str) -> bool:
        return _ENDING.sub("", singular(word))[:_STEM] in self._stems

    def _lacks(self, word: str) -> bool:
        lower = word.lower()
        if is_coined(word):  # LLM for LLMs, but not US for us
            stem = word.removesuffix("s")
            return not re.search(rf"(?<![^\W_]){re.escape(stem)}s?(?![^\W_])", self._text)
        if lower in _NUMBER_WORDS:
            return lower not in self._words and _NUMBER_WORDS[lower] not in self._numerals
        return not word.isdigit() and singular(lower) not in self._keys

    def _is_specific(self, word: str, trusted: Container[str], *, opens: bool) -> bool:
        """Whether `word` is a name, an acronym, a number or no known word at all."""
        lower = word.lower()
        if is_coined(word) or lower in _NUMBER_WORDS or any(map(str.isdigit, word)):
            return True
        if lower in STOP_WORDS:
            return False
        if word[0].isupper() and not opens:
            return True
        if not self._lexicon or (word in trusted and lower not in self._lexicon.index):
            return False
        return not self._lexicon.is_ordinary(word)


@lru_cache(maxsize=1 << 14)
def _folded(word: str) -> str:
    """One key for Łódź and Lodz, and for randomised and randomized."""
    letters = unicodedata.normalize("NFKD", word.lower().translate(str.maketrans("łøđ", "lod")))
    plain = "".join(char for char in letters if not unicodedata.combining(char))
    return _VARIANTS.sub(lambda found: "s" * (found.group() == "z"), plain)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s${}\-‐‑–]", "", text)
