"""Faithful, well-formed titles for documents, on a CPU, with no text leaving the machine."""

from importlib import import_module
from typing import TYPE_CHECKING

from titlewright.errors import InputError, ModelError, OutputError, TitlewrightError, UsageError

if TYPE_CHECKING:
    from titlewright.formats import read
    from titlewright.records import Check, Document, Finding, Result, Suggestion
    from titlewright.titler import Titler

__version__ = "0.1.0"
__all__ = [
    "Check",
    "Document",
    "Finding",
    "InputError",
    "ModelError",
    "OutputError",
    "Result",
    "Suggestion",
    "Titler",
    "TitlewrightError",
    "UsageError",
    "read",
]

# Imported on use, so that `titlewright --help` answers at once.
_HOMES = {
    "read": "formats",
    "Titler": "titler",
    "Check": "records",
    "Document": "records",
    "Finding": "records",
    "Result": "records",
    "Suggestion": "records",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
