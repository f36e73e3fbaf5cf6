"""What counts as a word, and which words carry no content."""

import re
from collections.abc import Iterable
from functools import lru_cache

import regex

_IDEOGRAPH = r"\p{Han}\p{Hiragana}\p{Katakana}"
IDEOGRAPH = regex.compile(rf"[{_IDEOGRAPH}]")
WORD = regex.compile(rf"(?V1)[{_IDEOGRAPH}]|[\p{{L}}\p{{M}}\p{{N}}--[{_IDEOGRAPH}]]+")
_SPACE_AT_IDEOGRAPH = regex.compile(rf"(?<=[{_IDEOGRAPH}]) | (?=[{_IDEOGRAPH}])")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
# "$3 to $5" is money: maths has no space inside its signs, and no digit after them.
MATHS = re.compile(r"(?<!\\)\$(?=\S)[^$]*(?<=[^\s\\])\$(?!\d)")

ARTICLES = frozenset("a an the".split())
CONJUNCTIONS = frozenset("and or but nor versus vs".split())
PREPOSITIONS = frozenset(
    """about above across after against along among around as at before behind below between
    beyond by despite during for from in into near of on onto over per through throughout to
    toward towards under upon via with within without""".split()
)
AUXILIARIES = frozenset(
    """am is are was were be been being do does did has have had can could may might must
    shall should will would""".split()
)
STOP_WORDS = (
    ARTICLES
    | CONJUNCTIONS
    | PREPOSITIONS
    | AUXILIARIES
    | frozenset(
        """i we you he she it they us them him its our their his her your my this that these
        those there here which who whom whose what when where why how whether if than then so
        such also both each either not no s t very more most some any all only while because
        however thus therefore""".split()
    )
)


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


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """A lower-case word without its plural ending; a key for matching, not for showing."""
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return word


def content_words(text: str) -> list[str]:
    """The words of `text` that carry content, in the singular."""
    return [singular(word) for word in words(text) if word not in STOP_WORDS]
