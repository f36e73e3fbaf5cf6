"""Several titles are several ideas, and each is worth offering."""

import pytest
from samples import FOLDING
from scripted import offered, pool, result_of, scripted

from titlewright.records import Candidate
from titlewright.selection.views import views_of
from titlewright.text.source import Source

TRIAL = (
    "Knee pain from osteoarthritis limits walking in older adults, and drugs for it have side "
    "effects that make many of them stop. Tape is cheap, and is said to reduce the use of drugs. "
    "We randomised 412 adults with knee osteoarthritis to therapeutic taping (TT) or sham taping "
    "for 12 weeks, in a randomised, double-blind trial at nine clinics that serve rural towns. "
    "Taping did not reduce knee swelling in osteoarthritis. We found that therapeutic taping "
    "reduces knee pain in osteoarthritis. The data are available on request."
)
FIRST = "Therapeutic taping for knee osteoarthritis"


def viewed(*titles):
    return [Candidate(title, -0.1, origin="view") for title in titles]


def test_the_views_are_the_problem_the_method_and_the_result():
    views = views_of(Source(TRIAL), {"taping": 0.9, "pain": 0.7})
    assert [view.split()[:2] for view in views.values()] == [
        ["Knee", "pain"],
        ["We", "randomised"],
        ["We", "found"],
    ]


@pytest.mark.parametrize(
    "copy",
    [
        "Therapeutic taping in knee osteoarthritis",
        "Therapeutic taping for osteoarthritic knees",
        "TT for knee osteoarthritis",
        "Therapeutic taping for knee osteoarthritis in adults",
    ],
)
def test_a_near_copy_never_fills_a_set(copy):
    assert offered(scripted(pool(FIRST, copy)), TRIAL) == [FIRST]


def test_a_finding_is_offered_only_as_one_sentence_reports_it():
    true = "Therapeutic taping reduces knee pain in osteoarthritis"
    for false in (
        "Sham taping reduces knee pain in osteoarthritis",
        "Knee osteoarthritis reduces therapeutic taping",
        "Therapeutic taping reduces the use of drugs in knee osteoarthritis",
        "Our taping reduces knee pain in osteoarthritis",
    ):
        assert offered(scripted(viewed(false, true)), TRIAL, style="finding") == [true]


def test_with_no_finding_to_report_there_is_no_title_and_a_note():
    result = result_of(
        scripted(pool("Sparse graphs")), FOLDING.partition(" We use")[0], style="finding"
    )
    assert (result.status, result.suggestions) == ("failed", [])
    assert "finding" in result.notes[-1]


@pytest.mark.parametrize(
    ("style", "title"),
    [
        ("finding", "Therapeutic taping reduces knee pain in osteoarthritis"),
        ("question", "Does therapeutic taping reduce knee pain in osteoarthritis?"),
    ],
)
def test_any_model_falls_back_on_the_texts_own_finding(style, title):
    pipeline = scripted(pool(FIRST, f"{FIRST}?", "Taping reduces knee pain?"))
    (only,) = result_of(pipeline, TRIAL, style=style).suggestions
    assert (only.title, only.kind, "Extracted" in only.warnings[0]) == (title, style, True)


def test_a_title_from_a_view_names_the_subject():
    pipeline = scripted(pool(FIRST), viewed("Nine clinics in rural towns", "Side effects of drugs"))
    assert offered(pipeline, TRIAL) == [FIRST]


@pytest.mark.parametrize("limit", [{"max_chars": 50}, {"style": "short"}])
def test_a_title_cut_to_a_limit_is_whole_and_names_the_subject(limit):
    long = f"{FIRST}: a randomised, double-blind, sham trial in rural towns"
    assert offered(scripted(pool(long)), TRIAL, **limit) == [FIRST]


def test_with_no_limit_a_title_has_a_usual_length():
    long = (
        f"{FIRST} in older adults with limited walking and side effects from cheap drugs at nine "
        "clinics that serve rural towns: a randomised, double-blind trial against sham tape"
    )
    assert len(long) > 200
    assert 0 < max(map(len, offered(scripted(pool(long)), TRIAL))) <= 180
    assert offered(scripted(pool(long)), TRIAL, max_chars=300) == [long]


def test_a_bare_name_is_no_title():
    beams = [Candidate(title, 0.0, origin="beam") for title in ("Therapeutic taping", FIRST)]
    assert offered(scripted(beams), TRIAL) == [FIRST]
