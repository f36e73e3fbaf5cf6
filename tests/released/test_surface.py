"""A program that was written against the release keeps working. `surface.json` is from 91f6b2a."""

import json
from pathlib import Path

import pytest
from surface import REQUIRED, breaks, command_surface, python_surface, route_surface

from titlewright import Titler
from titlewright.options import DECLARED
from titlewright.pipeline.runner import Pipeline
from titlewright.web.access import Access
from titlewright.web.app import create_app
from titlewright.web.limits import Limits

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_bytes())


def routes():
    return route_surface(create_app({"lead": Pipeline.load("lead")}, Access(), Limits()).openapi())


@pytest.mark.parametrize(
    ("part", "present"),
    [("python", python_surface), ("commands", command_surface), ("routes", routes)],
)
def test_every_released_name_flag_and_route_stands(part, present):
    assert breaks(RELEASED[part], present()) == []


def test_what_counts_as_a_break():
    released = {"f": {"takes": {"a": {"default": "1"}, "b": {"default": "2"}}}}
    present = {"a": {"default": "3"}, "c": {"default": REQUIRED}, "d": {"default": "4"}}
    assert breaks(released, {"f": {"takes": present}, "g": {}}) == [
        "/f/takes/a/default was 1, and is 3",
        "/f/takes/b is gone",
        "/f/takes/c is new",
    ]


def test_each_option_is_a_keyword_a_flag_and_a_field():
    flags = command_surface()["titlewright suggest"]["takes"]
    for names in (
        python_surface()["Titler"]["suggest"]["takes"],
        [flag.lstrip("-").replace("-", "_") for flag in flags],
        routes()["POST /v1/suggest"]["takes"],
    ):
        assert {option.name for option in DECLARED} <= set(names)
    with pytest.raises(TypeError, match="max_word"):
        Titler.load("lead").suggest(text="Bees sleep.", max_word=3)
