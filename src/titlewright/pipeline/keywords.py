"""Showing `Options` as a method's keywords, to `help` and to type checkers."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ParamSpec, Protocol

from titlewright.options import DECLARED, Options
from titlewright.records import Document, Result

_Fields = ParamSpec("_Fields")


class _Suggest(Protocol[_Fields]):
    def __call__(
        self, text: str | Document, *args: _Fields.args, **options: _Fields.kwargs
    ) -> Result: ...


class _SuggestMany(Protocol[_Fields]):
    def __call__(
        self, documents: Iterable[str | Document], *args: _Fields.args, **options: _Fields.kwargs
    ) -> Iterator[Result]: ...


def one_text(_: Callable[_Fields, Options]) -> Callable[[Any], _Suggest[_Fields]]:
    return _spelt_out


def many_texts(_: Callable[_Fields, Options]) -> Callable[[Any], _SuggestMany[_Fields]]:
    return _spelt_out


def _spelt_out(method: Any) -> Any:
    """The same method, with a signature that names each option in place of `**options`."""
    signature = inspect.signature(method)
    *named, _ = signature.parameters.values()
    options = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        for name, kind, default, _ in DECLARED
        if name not in signature.parameters
    ]
    method.__signature__ = signature.replace(parameters=named + options)
    return method
