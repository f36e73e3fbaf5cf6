"""A flag for each of a command's `Options`."""

import inspect
from collections.abc import Callable, Container
from functools import wraps
from typing import Annotated, Any

import typer

from titlewright.options import DECLARED, Option, Options

Command = Callable[..., None]
ALL = [option.name for option in DECLARED]
IN_BULK = [option.name for option in DECLARED if option.about.in_bulk]


def with_options(names: Container[str], **defaults: object) -> Callable[[Command], Command]:
    """Turn a command's parameter `options` into the flags for `names`, and back on a call."""
    flags = [_flag(o, defaults.get(o.name, o.default)) for o in DECLARED if o.name in names]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def call(**given: Any) -> None:
            values = {flag.name: given.pop(flag.name) for flag in flags}
            command(options=Options(**{k: v for k, v in values.items() if v is not None}), **given)

        parameters = [
            each
            for parameter in inspect.signature(command).parameters.values()
            for each in (flags if parameter.name == "options" else [parameter])
        ]
        vars(call)["__signature__"] = inspect.Signature(parameters)
        call.__annotations__ = {each.name: each.annotation for each in parameters}
        return call

    return decorate


def _flag(option: Option, default: object) -> inspect.Parameter:
    name, kind, help_text = option.name, option.type, option.about.help
    if option.holds_terms:
        kind, default, help_text = list[str] | None, None, f"{help_text} Repeatable."
    spelt = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
    flag = typer.Option(spelt, metavar=option.about.metavar, help=help_text)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, flag]
    )
