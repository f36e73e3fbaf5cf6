"""Whether a title keeps to what the caller asked for."""

from collections.abc import Iterator
from dataclasses import replace

from titlewright.checks.base import Criteria, Remark, Title
from titlewright.options import Options
from titlewright.text.kinds import kind_of
from titlewright.text.source import Source

# With no limit from the caller, no suggestion is longer. Under 1% of authors' titles are.
_USUAL_CHARACTERS = 180


def within_usual_length(source: Source, criteria: Criteria) -> Criteria:
    """A caller who sets no limit, and asks for no words, still wants a title of a usual length."""
    options, fields = criteria.options, criteria.fields
    if options.limits or options.asked:
        return criteria
    longest = fields.lengths(fields.guess(source.text))[-1] if fields else None
    return replace(
        criteria, options=replace(options, max_words=longest, max_chars=_USUAL_CHARACTERS)
    )


def constraints(source: Source, title: Title, criteria: Criteria) -> Iterator[Remark]:
    if broken := unmet(source, title.plain, criteria.options):
        yield Remark("limit", f"The title {broken}.", broken)


def unmet(source: Source, title: str, options: Options) -> str | None:
    """Which constraint a title breaks. A question or a finding must be one by its grammar."""
    if broken := options.unmet(title):
        return broken
    if (
        options.style in ("question", "finding")
        and kind_of(title, source.language) != options.style
    ):
        return f"wasn't in the {options.style} style"
    return None
