"""Superscripts, subscripts and fractions as plain text, in which no two numbers run together.

A reader joins the pieces that these functions give, and passes the whole through `settled`.
"""

import re

_RAISABLE = "0123456789+-−–=(), "
_RAISED = str.maketrans(_RAISABLE, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾, ")
_ORDINAL = re.compile("st|nd|rd|th")
_TERM = re.compile(r"[\w.]+")
# Noncharacters, which mark where a subscript starts and where any piece ends.
_LOW, _EDGE = "\ufdd0", "\ufdd1"


def superscript(text: str) -> str:
    """10⁶ and Ca²⁺; or 2^n and 10^(0.5), where a character has no raised form."""
    core = text.strip()
    if set(core) <= set(_RAISABLE):
        return text.translate(_RAISED)
    if _ORDINAL.fullmatch(core) or not any(map(str.isalnum, core)):
        return text
    return text.replace(core, f"^{core}{_EDGE}" if core.isalnum() else f"^({core})")


def subscript(text: str) -> str:
    """On the line, as authors type CO2 and IC50."""
    return f"{_LOW}{text}{_EDGE}"


def fraction(numerator: str, denominator: str) -> str:
    parts = (settled(part).strip() for part in (numerator, denominator))
    return _EDGE + "/".join(p if _TERM.fullmatch(p) else f"({p})" for p in parts) + _EDGE


def settled(text: str) -> str:
    if text.isascii():
        return text
    text = re.sub(rf"(?<=\d)[{_LOW}{_EDGE}]+(?=\d)", lambda m: "_" if _LOW in m[0] else " ", text)
    return text.replace(_LOW, "").replace(_EDGE, "")
