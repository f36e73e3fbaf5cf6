"""What programs can be written against: Python names, commands and routes, as plain data."""

import dataclasses
import inspect
from typing import Literal, get_args, get_origin

import typer

import titlewright
from titlewright.cli.app import app

REQUIRED = "(required)"


def python_surface():
    found = {}
    for name in titlewright.__all__:
        value = getattr(titlewright, name)
        if inspect.isclass(value) and issubclass(value, Exception):
            found[name] = {"bases": {base.__name__: True for base in value.__mro__}}
        elif dataclasses.is_dataclass(value) or inspect.isfunction(value):
            found[name] = {"takes": _parameters(value)}
        else:
            members = {key: getattr(value, key) for key in vars(value) if key[0] != "_"}
            found[name] = {
                key: {"takes": _parameters(member)} if callable(member) else "property"
                for key, member in members.items()
            }
    return found


def _parameters(function):
    return {
        each.name: {
            "default": REQUIRED if each.default is each.empty else repr(each.default),
            "place": None if each.kind == each.KEYWORD_ONLY else place,
        }
        for place, each in enumerate(inspect.signature(function).parameters.values())
    }


def command_surface(command=None, name="titlewright"):
    command = command or typer.main.get_command(app)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    declared = inspect.signature(command.callback).parameters if command.params else {}
    takes = {
        f"argument {arguments.index(each)}" if each in arguments else flag: {
            "default": REQUIRED if each.required else repr(each.default),
            "choices": dict.fromkeys(_choices(declared[each.name].annotation), True),
            "values": "none" if getattr(each, "is_flag", False) else each.nargs,
            "repeats": each.multiple,
        }
        for each in command.params
        for flag in [*each.opts, *each.secondary_opts]
    }
    found = {name: {"takes": takes}}
    for word, inner in getattr(command, "commands", {}).items():
        found |= command_surface(inner, f"{name} {word}")
    return found


def _choices(annotation):
    inner = get_args(annotation)
    return (
        inner
        if get_origin(annotation) is Literal
        else [c for each in inner for c in _choices(each)]
    )


def route_surface(openapi):
    def resolved(schema):
        name = schema.get("$ref", "").rpartition("/")[2]
        return openapi["components"]["schemas"][name] if name else schema

    def shape(schema):
        """The types, values and fields that a schema allows."""
        found = {}
        for each in map(resolved, schema.get("anyOf", [schema])):
            found[each.get("type", "any")] = {
                "values": dict.fromkeys(each.get("enum", ()), True),
                "items": shape(each["items"]) if "items" in each else {},
                "fields": {name: shape(f) for name, f in each.get("properties", {}).items()},
            }
        return found

    def takes(content):
        return {
            name: {
                "default": REQUIRED
                if name in body.get("required", ())
                else repr(field.get("default")),
                "shape": shape(field),
            }
            for body in (resolved(each["schema"]) for each in content.values())
            for name, field in body["properties"].items()
        }

    return {
        f"{method.upper()} {path}": {
            "takes": takes(route.get("requestBody", {}).get("content", {})),
            "gives": {
                status: {
                    kind: shape(body.get("schema", {}))
                    for kind, body in answer.get("content", {}).items()
                }
                if status < "300"
                else {}
                for status, answer in route["responses"].items()
            },
        }
        for path, methods in openapi["paths"].items()
        for method, route in methods.items()
    }


def breaks(released, present, where=""):
    """Each thing of `released` that is gone or changed, and each new thing that callers must give."""
    if not isinstance(released, dict) or not isinstance(present, dict):
        return [] if released == present else [f"{where} was {released}, and is {present}"]
    found = []
    for key, value in released.items():
        inner = f"{where}/{key}"
        found += breaks(value, present[key], inner) if key in present else [f"{inner} is gone"]
    if where.endswith("/takes"):
        new = (key for key in present if key not in released)
        found += [f"{where}/{key} is new" for key in new if present[key]["default"] == REQUIRED]
    return found
