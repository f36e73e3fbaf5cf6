"""Values as the cells of a table."""

import json
import re
from typing import Any

# What a spreadsheet would run as a formula, with any apostrophes that already guard it.
_FORMULA = re.compile(r"'*[\t\r\n ]*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?%?$|[-+/ ]*$))")


def to_json(value: Any, **options: Any) -> str:
    """JSON in which dates and other values that it has no type for are text."""
    return json.dumps(value, ensure_ascii=False, default=str, **options)


def cell_text(value: Any) -> str:
    """A list of plain words is joined by semicolons; anything else nested is JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(v, str) and ";" not in v for v in value):
        return "; ".join(value)
    if isinstance(value, list | dict | bool):
        return to_json(value)
    return "" if value is None else str(value)


def guarded(text: str) -> str:
    """`text` with an apostrophe before it, if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
