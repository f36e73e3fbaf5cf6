import pytest

from titlewright.options import Options
from titlewright.pipeline.review import Knowledge, Review
from titlewright.records import Candidate
from titlewright.text.lang.english.claims import Results

AIM = "Background: Taping reduces knee pain in athletes. Tape is sold to reduce knee pain. We tested whether taping reduces knee pain in older adults. "
NULL_RESULTS = [
    "Taping did not reduce knee pain.",
    "Taping didn't significantly reduce knee pain at six weeks.",
    "Taping failed to reduce knee pain.",
    "There was no significant difference in knee pain between the groups.",
    "Knee pain did not differ between taping and placebo.",
    "Knee pain was similar in both groups.",
    "Taping had no effect on knee pain.",
    "Taping was not effective for knee pain.",
    "We found no evidence that taping reduces knee pain.",
    "Neither taping nor bracing reduced knee pain.",
    "Taping improved balance, but did not reduce knee pain.",
    "Taping increased knee pain.",
]


@pytest.mark.parametrize("result", NULL_RESULTS)
@pytest.mark.parametrize(
    "title",
    [
        "Taping reduces knee pain in older adults: a randomised trial",
        "Taping and bracing reduce knee pain",
        "Taping Lowers Knee Pain",
    ],
)
def test_a_title_that_claims_what_the_trial_did_not_find(result, title):
    assert Results(AIM + result).against(title) == result


@pytest.mark.parametrize("result", NULL_RESULTS)
@pytest.mark.parametrize(
    "title",
    [
        "Taping does not reduce knee pain in older adults",
        "Does taping reduce knee pain?",
        "Taping to reduce knee pain in older adults",
        "Effects of taping on knee pain",
        "Age-related increases in knee pain",
    ],
)
def test_a_title_that_claims_nothing_false(result, title):
    assert Results(AIM + result).against(title) is None


def test_each_outcome_is_judged_by_its_own_result():
    results = Results(
        "Groups were similar in both arms at baseline. Taping improved balance, but did not reduce knee pain."
    )
    assert results.against("Taping improves balance") is None
    assert results.against("Taping improves balance but does not reduce knee pain") is None
    assert results.against("Taping does not improve balance")
    assert results.against("Taping worsens balance")
    assert results.against("Taping is effective for knee pain")


def test_a_reversed_title_is_never_suggested():
    review = Review(AIM + NULL_RESULTS[0], Options(), Knowledge(), "sentence")
    titles = ["Taping reduces knee pain", "Taping for knee pain in older adults"]
    passed = review.passing([Candidate(title, 0) for title in titles])
    assert [candidate.title for candidate in passed] == titles[1:]
