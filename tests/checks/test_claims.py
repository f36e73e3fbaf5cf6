import pytest
from scripted import offered, pool, scripted

from titlewright.text.source import Source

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
    assert Source(AIM + result).contradiction(title) == result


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
    assert Source(AIM + result).contradiction(title) is None


def test_each_outcome_is_judged_by_its_own_result():
    source = Source(
        "Groups were similar in both arms at baseline. Taping improved balance, but did not reduce knee pain."
    )
    assert source.contradiction("Taping improves balance") is None
    assert source.contradiction("Taping improves balance but does not reduce knee pain") is None
    assert source.contradiction("Taping does not improve balance")
    assert source.contradiction("Taping worsens balance")
    assert source.contradiction("Taping is effective for knee pain")


def test_a_reversed_title_is_never_suggested():
    titles = ["Taping reduces knee pain", "Taping for knee pain in older adults"]
    assert offered(scripted(pool(*titles)), AIM + NULL_RESULTS[0]) == titles[1:]
