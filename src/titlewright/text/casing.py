"""Title case and sentence case that keep each term as the source spells it."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from titlewright.text.lang.english.words import ARTICLES, CONJUNCTIONS, PREPOSITIONS, STOP_WORDS
from titlewright.text.spellings import Spellings, is_coined
from titlewright.text.words import MATHS, WORD

_MINOR = ARTICLES | CONJUNCTIONS | {word for word in PREPOSITIONS if len(word) <= 4}
_PARTICLES = frozenset("de del della der den di du la le van von et al".split())
_VERBATIM = re.compile(
    "|".join(
        [
            MATHS.pattern,
            r"\\[A-Za-z]+",
            r"\b[^\W_]+(?:_\w+)+",  # snake_case
            r"\b(?:[^\W\d_]+\.)+[a-z]+\b",  # e.g., Node.js
            r"\b(?:in|ex) (?:vitro|vivo|situ|silico|utero)\b",
            r"(?<=[\d\u00b5\u03bc] )(?:[kcmnp]?[mgsl]|mol|min|h|[kM]?pc|[kmf]?b|ppm|yr|fs)"
            r"\b(?:/\w+)?",
        ]
    )
)
_GENUS = re.compile(r"[A-Z][a-z]{2,}(?:a|us|um|is|as|myces|bacter|ibrio|omo)|Homo|Mus")
_EPITHET = re.compile(r"[a-z]{2,}(?:i|ae|us|um|is|a|ans|iens|genes|gaster|rerio|difficile)")
_ENGLISH = re.compile(
    r"\w*(?:ous|[yeo]sis|itis|emia|virus|bacteria|biota)|data|media|formula|spectra|area|status"
    r"|criteria|basis|axis|radius|spectrum|genus|focus|corpus|medium|era|camera|plasma|nebula"
    r"|lemma|equilibrium|calculus|plans|means|scans|humans|multi|anti|semi|quasi|meta|extra|ultra"
)


@dataclass(frozen=True)
class _Word:
    text: str
    left: str
    right: str
    before: str
    after: str

    @property
    def opens(self) -> bool:
        """Whether it is the first word of the title, or of a sentence in it."""
        if not self.left:
            return True
        gap = self.before.strip()
        return gap in ("?", "!") or (self.before == ". " and len(self.left) > 2)


def sentence_case(title: str, spellings: Spellings) -> str:
    """Capitals for the first word, and for names as the text has them."""
    shouting = title.isupper() and sum(map(str.isupper, title)) > max(8, len(title) / 2)
    long = [w for w in WORD.findall(title)[1:] if len(w) > 3 and w.lower() not in STOP_WORDS]
    headline = sum(word[0].isupper() for word in long) > 0.6 * len(long)

    def recase(word: _Word) -> str:
        if coined := spellings.coined(word.text):
            return coined
        text = word.text
        if shouting or (is_coined(text) and text in spellings and not text.isupper()):
            text = text.lower()
        if text == "A" and word.before.strip() in (":", "–", "—", "--") and word.after == " ":
            return "a"
        if word.opens:
            if text.lower() in spellings.small_names or (text.islower() and word.after == ": "):
                return text.lower()
            return text if _stays_small(word, spellings) else _capitalised(text)
        if len(text) < 2 or not text.isalpha() or is_coined(text):
            return text
        if text.lower() in STOP_WORDS:
            return text.lower()
        name = spellings.is_name(word.left, text, word.right)
        if name is None:
            name = text.istitle() and not headline and word.before.strip() != ":"
        return _capitalised(text) if name else text.lower()

    return _recased(title, recase)


def title_case(title: str, spellings: Spellings) -> str:
    """Capitals for all words but articles, conjunctions and short prepositions."""

    def recase(word: _Word) -> str:
        if _stays_small(word, spellings) or (not word.left and word.after == ": "):
            return word.text
        after_break = word.before.strip() in (":", "–", "—", "--") and " " in word.before
        leads_compound = word.after == "-" and word.before != "-"
        if word.text in _MINOR and word.right and not (after_break or leads_compound):
            return word.text
        return _capitalised(word.text)

    return _recased(sentence_case(title, spellings), recase)


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:] if word.islower() and len(word[0].upper()) == 1 else word


def _stays_small(word: _Word, spellings: Spellings) -> bool:
    """Whether a capital would change the term: p53, t-SNE, α-synuclein, E. coli, de Sitter."""
    text = word.text
    if text in spellings.small_names or any(map(str.isdigit, text)):
        return True
    if _is_symbol(text) and (text != "a" or word.after == "-"):
        return word.before != "-" or text != "a" or not word.left
    if word.before in ("'", "’") and word.left:
        return True
    if word.before == "-" and _is_symbol(word.left) and word.left not in ("a", "s"):
        return not word.left.isdigit()
    if text in _PARTICLES:
        return bool(word.left)
    return bool(word.left) and _is_species(word, spellings)


def _is_symbol(text: str) -> bool:
    """A lone letter, or a Greek letter on a Latin word, as in µg."""
    if len(text) < 2:
        return len(text) == 1
    greek = unicodedata.name(text[0], "").startswith(("GREEK", "MICRO"))
    return greek and text[1:].isascii()


def _is_species(word: _Word, spellings: Spellings) -> bool:
    if word.before == ". " and len(word.left) == 1:
        return word.text in spellings.species
    if word.before != " " or word.text in STOP_WORDS or not word.left.istitle():
        return False
    return word.text in spellings.species or bool(
        _GENUS.fullmatch(word.left)
        and _EPITHET.fullmatch(word.text)
        and not _ENGLISH.fullmatch(word.text)
        and spellings.is_name("", word.left, word.text) is not False
    )


def _recased(title: str, recase: Callable[[_Word], str]) -> str:
    pieces, done = [], 0
    for start, word in _words_to_case(title):
        pieces += [title[done:start], recase(word)]
        done = start + len(word.text)
    return "".join(pieces) + title[done:]


def _words_to_case(title: str) -> Iterator[tuple[int, _Word]]:
    verbatim = [found.span() for found in _VERBATIM.finditer(title)]
    spans = [(0, 0), *(found.span() for found in WORD.finditer(title)), (len(title), len(title))]
    for left, (start, end), right in zip(spans, spans[1:], spans[2:], strict=False):
        if not any(first <= start < last for first, last in verbatim):
            neighbours = title[slice(*left)], title[slice(*right)]
            gaps = title[left[1] : start], title[end : right[0]]
            yield start, _Word(title[start:end], *neighbours, *gaps)
