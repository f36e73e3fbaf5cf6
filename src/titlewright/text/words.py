"""What counts as a word."""

import re
from collections.abc import Iterable
from functools import lru_cache

import regex

from titlewright.text.lang.english.words import STOP_WORDS, singular

_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
IDEOGRAPH = regex.compile(rf"[{_IDEOGRAPH}]")
WORD = regex.compile(rf"(?V1)[{_IDEOGRAPH}]|[\p{{L}}\p{{M}}\p{{N}}--[{_IDEOGRAPH}]]+")
_SPACE_AT_IDEOGRAPH = regex.compile(rf"(?<=[{_IDEOGRAPH}]) | (?=[{_IDEOGRAPH}])")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
# "$3 to $5" is money: maths has no space inside its signs, and no digit after them.
MATHS = re.compile(r"(?<!\\)\$(?=\S)[^$]*(?<=[^\s\\])\$(?!\d)")


def cased_words(text: str) -> list[str]:
    """The words of `text` as it spells them. In Chinese and Japanese each character is one."""
    return _ASCII_WORD.findall(text) if text.isascii() else WORD.findall(text)


def words(text: str) -> list[str]:
    """The words of `text` in lower case."""
    return cased_words(text.lower())


def count_words(title: str) -> int:
    """The length of a title as a journal counts it: a hyphenated compound is one word."""
    return len(title.split() if title.isascii() else IDEOGRAPH.sub(" x ", title).split())


def join_words(parts: Iterable[str]) -> str:
    """Words with spaces between them, except beside an ideograph."""
    return _SPACE_AT_IDEOGRAPH.sub("", " ".join(parts))


@lru_cache(maxsize=256)
def term_pattern(term: str) -> "regex.Pattern[str]":
    """Matches `term` in any case, but not inside a longer word."""
    letter = rf"[\p{{L}}\p{{N}}--[{_IDEOGRAPH}]]"
    edge = rf"(?:(?<!{letter})|(?!{letter}))"
    return regex.compile(rf"(?iV1){edge}{regex.escape(term)}{edge}")


def has_term(text: str, term: str) -> bool:
    return term_pattern(term).search(text) is not None


def content_words(text: str) -> list[str]:
    """The words of `text` that carry content, in the singular."""
    return [singular(word) for word in words(text) if word not in STOP_WORDS]
