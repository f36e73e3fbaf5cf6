"""The kind of a title, by its words."""

from titlewright.records import Kind
from titlewright.text.lang.rules import Language
from titlewright.text.words import MATHS


def kind_of(title: str, language: Language) -> Kind:
    """Never "short", which is a title's purpose and not its form."""
    prose = MATHS.sub("x", title)
    if prose.endswith(("?", "？")) and language.is_question(prose):
        return "question"
    if any(mark in prose for mark in (": ", "：", "? ")):
        return "subtitle"
    return "finding" if language.is_statement(prose) else "topic"
