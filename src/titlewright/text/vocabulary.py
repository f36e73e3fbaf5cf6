"""The words, numbers and formulas that a text holds, and a title respelt as the text has them."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from titlewright.text.lang.english.words import STOP_WORDS, singular
from titlewright.text.lang.rules import Language
from titlewright.text.lexicon import Lexicon
from titlewright.text.spellings import is_coined
from titlewright.text.stems import WordForms
from titlewright.text.words import WORD, cased_words, words

NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")
_COMPOUND = re.compile(r"\b(\w+)-(\w+)-(\w+)\b")
_GREEK_PREFIX = re.compile(r"(?<!\w)([α-ωΑ-Ω]-)([^\W\d_]{3,})")


class Vocabulary:
    def __init__(self, text: str, language: Language) -> None:
        self._text, self._language = text, language
        self._words = set(words(text))
        self._singulars = set(map(singular, self._words))
        self.forms = WordForms(self._words)
        distinct = reversed(dict.fromkeys(cased_words(text)))  # so that the first spelling wins
        self._spelt = {_folded(word, language.spelling_key): word for word in distinct}
        self._numerals = {numeral.replace(",", "") for numeral in NUMERAL.findall(text)}
        self._squeezed = _squeezed(text)
        self._compounds = dict.fromkeys(_COMPOUND.findall(text.lower()))
        greek = [] if text.isascii() else dict.fromkeys(_GREEK_PREFIX.findall(text))
        self._always_prefixed = [(p, w) for p, w in greek if text.count(p + w) == text.count(w)]

    def has_formula(self, formula: str) -> bool:
        return _squeezed(formula) in self._squeezed

    def has_numeral(self, numeral: str) -> bool:
        return numeral.replace(",", "") in self._numerals

    def has_word(self, word: str) -> bool:
        """In either number. Digits are left to `has_numeral`."""
        lower = word.lower()
        if is_coined(word):  # LLM for LLMs, but not US for us
            name = re.escape(word.removesuffix("s"))
            return bool(re.search(rf"(?<![^\W_]){name}s?(?![^\W_])", self._text))
        if numeral := self._language.number_words.get(lower):
            return lower in self._words or numeral in self._numerals
        return word.isdigit() or singular(lower) in self._singulars

    def has_within(self, letters: str) -> bool:
        """Whether these lower-case letters stand anywhere, even inside a word."""
        return any(letters in word for word in self._words)

    def respell(self, title: str, lexicon: Lexicon | None) -> str:
        """`title` with the text's own accents, regional spellings, hyphens and Greek prefixes."""

        def as_in_text(word: str) -> str:
            if word.lower() in self._words or len(word) < 4 or word.lower() in STOP_WORDS:
                return word
            forms = [word, singular(word), f"{word}s"]
            if not (lexicon and lexicon.index.keys().isdisjoint(map(str.lower, forms))):
                del forms[1:]  # Only a rare term, such as a species, may have no plural.
            keys = (_folded(form, self._language.spelling_key) for form in forms)
            return next(filter(None, map(self._spelt.get, keys)), word)

        title = WORD.sub(lambda found: as_in_text(found.group()), title)
        for parts in self._compounds:
            if parts[0] in title.lower():
                # A search that may not repeat three tokens breaks a compound's second use.
                broken = r"(?i)\b({})[- –]({})[- –]({})\b".format(*parts)
                title = re.sub(broken, r"\1-\2-\3", title)
        for prefix, word in self._always_prefixed:
            title = re.sub(rf"(?i)(?<![\w-]){word}\b", prefix + word, title)
        return title


@lru_cache(maxsize=1 << 14)
def _folded(word: str, spelling_key: Callable[[str], str]) -> str:
    """One key for Łódź and Lodz, and for randomised and randomized."""
    letters = unicodedata.normalize("NFKD", word.lower().translate(str.maketrans("łøđ", "lod")))
    return spelling_key("".join(char for char in letters if not unicodedata.combining(char)))


def _squeezed(text: str) -> str:
    return re.sub(r"[\s${}\-‐‑–]", "", text)
