"""A chosen title in its case style."""

from titlewright.options import Case, Options
from titlewright.text.casing import sentence_case, title_case
from titlewright.text.source import Source
from titlewright.text.words import has_term, term_pattern


def style(source: Source, title: str, case: Case, options: Options) -> str:
    """Capitals that the caller typed are kept, unless the text has its own spelling."""
    styled = (title_case if case == "title" else sentence_case)(title, source.spellings)
    for term in options.include:
        if not term.islower() and not has_term(source.text, term):
            styled = term_pattern(term).sub(term.replace("\\", r"\\"), styled)
    start = options.start_with or ""
    if start and not start.islower() and (found := term_pattern(start).match(styled)):
        styled = start + styled[found.end() :]
    return styled
