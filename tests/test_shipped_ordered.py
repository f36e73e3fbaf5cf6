"""The shipped `ordered` model, end to end."""

import pytest
from samples import FOLDING

from titlewright import Titler

pytestmark = pytest.mark.download

ASIDES = [
    "We thank the reviewers for their patience.",
    "The rest is laid out as follows.",
    "Further details are given in the appendix.",
    "This was first noticed many years ago.",
    "The code will be made available on request.",
    "Much remains to be done.",
]
POINT = "We propose a sparse graph network for fast protein structure prediction"


def test_it_keeps_seven_sentences_and_drops_only_asides(cli):
    text = " ".join([*ASIDES, FOLDING])
    (result,) = cli("suggest", "--text", text, "-m", "ordered", "--explain", "--format=json").json()
    sentences = result["sentences"]
    assert sorted(s["position"] for s in sentences if s["position"]) == [1, 2, 3, 4, 5, 6, 7]
    assert {s["text"] for s in sentences if not s["position"]} < set(ASIDES)
    assert "structure predict" in result["suggestions"][0]["title"].lower()


def test_any_model_can_title_the_best_sentences():
    text = " ".join([*ASIDES, f"{POINT}.", *ASIDES])
    assert Titler.load("lead").suggest(text, sentences=1).suggestions[0].title == POINT
