"""`check`, with the shipped model's knowledge of words, which needs no download."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import BEES, FOLDING, read_csv, write_csv

from titlewright import Document, Titler
from titlewright.loading.folders import open_model
from titlewright.pipeline.catalogue import load_checker

GOOD = "FastFold: Fast Protein Structure Prediction with Sparse Contact Graphs"
CHECKER = load_checker(open_model("science"))


def check(title, text=FOLDING, field=None):
    return CHECKER.check(Document(title=title, text=text), field)


def findings(*arguments, **options):
    return {finding.kind: finding.message for finding in check(*arguments, **options).findings}


def test_better_titles_score_higher():
    titles = [GOOD, "Protein Evolution in Marine Bacteria", "Bond Yields Fall Again"]
    good, near, far = (check(title).score for title in titles)
    assert 1 > good > 0.5 > near > far >= 0
    assert findings(GOOD) == {}


@pytest.mark.parametrize(
    ("title", "kind", "says"),
    [
        ("Making Predictions Easier to Interpret on One Device", "key_terms", "FastFold"),
        (f"{GOOD} in 15 Minutes", "unsupported", "'15'"),
        (f"{GOOD} Beyond AlphaFold", "unsupported", "'AlphaFold'"),
        (f"{GOOD} for Vaccines", "new_words", "'vaccines'"),
        (f"{GOOD} and", "form", "whole phrase"),
        ("A Study of Novel Sparse Contact Graphs", "filler", "'A Study of', 'Novel'"),
        ("FastFold", "length", "shorter than 95%"),
        (f"{GOOD} " * 4, "length", "longer than 95%"),
    ],
)
def test_each_kind_of_finding(title, kind, says):
    assert says in findings(title)[kind]


def test_acronyms_that_need_spelling_out():
    text = f"{BEES} Colony collapse disorder (CCDR) left DNA traces."
    assert "the text has 'Colony collapse disorder'" in findings("CCDR in Bees", text)["acronym"]
    assert "nor does the text" in findings("QZX in Bees", text)["acronym"]
    for title in ("DNA in Bees", "Colony Collapse Disorder (CCDR) in Bees", "QZX: Bees, Part II"):
        assert "acronym" not in findings(title, text)


def test_a_reversed_finding_is_quoted_and_lowers_the_score():
    text = "We gave 90 adults with knee pain taping or a placebo. Taping did not reduce knee pain."
    assert "did not reduce" in findings("Taping Reduces Knee Pain", text)["reversed"]
    faithful = check("Taping Does Not Reduce Knee Pain", text)
    assert check("Taping Reduces Knee Pain", text).score < faithful.score - 0.2


def test_length_is_judged_against_the_field():
    title = f"{GOOD} for the Long Sequences of the E. coli Membrane Proteome on One GPU"
    assert "in math" in findings(title, field="Math")["length"]
    assert "length" not in findings(title, field="medicine")
    trial = "We randomised 90 patients with knee pain to taping or placebo in a double-blind trial."
    assert CHECKER.criteria.fields.guess(trial) == "medicine"


@given(st.text(max_size=60), st.text(max_size=200))
def test_any_title_gets_a_score_or_a_reason(title, noise):
    found = check(title, f"{BEES} {noise}")
    assert 0 <= found.score <= 1 if found.status == "ok" else found.notes


def test_every_model_can_check():
    assert Titler.load("lead").check(Document(title=GOOD, text=FOLDING)).score == check(GOOD).score
    assert Titler.load("channel").check(FOLDING, GOOD).score > 0.5


def test_the_command_checks_a_manuscripts_own_title(cli, tmp_path):
    paper = tmp_path / "paper.md"
    paper.write_text(f"# {GOOD}\n\n## Abstract\n\n{FOLDING}\n")
    (own,) = cli("check", paper, "--format", "json").json()
    assert (own["title"], own["score"], own["findings"]) == (GOOD, check(GOOD).score, [])
    other = cli("check", paper, "--title", "A Study of Bees")
    assert other.code == 0
    assert "tell a reader little" in other.out


def test_what_cannot_be_checked(cli, tmp_path):
    assert "--title" in cli("check", "--text", BEES).error()
    assert "too short" in cli("check", "--text", "Bees.", "--title", "Bees").error()
    assert "1,000 characters" in cli("check", "--text", BEES, "--title", "Bee " * 300).error()
    assert "medicine" in cli("check", "--text", BEES, "--title", "Bees", "--field", "x").error(2)
    library = write_csv(tmp_path / "in.csv", [["abstract"], [BEES], [FOLDING]])
    assert "no title" in cli("check", library).error()
    assert "several" in cli("check", library, "--title", "Bees").error(2)


def test_a_library_lists_mismatched_records_first(cli, tmp_path):
    rows = [
        ["id", "title", "abstract"],
        ["a", GOOD, FOLDING],
        ["b", "", BEES],
        ["c", GOOD, BEES],
        ["d", "Wildflower Strips and Honeybee Colonies", BEES],
    ]
    library = write_csv(tmp_path / "in.csv", rows)
    listed = cli("check", library, "--format", "json").json()
    assert (listed[0]["id"], listed[-1]["id"], listed[-1]["score"]) == ("c", "b", None)
    worst = cli("check", library, "--worst", 1)
    assert [line.split()[1] for line in worst.out.splitlines() if line[0] != " "] == ["c"]
    assert "Checked 3; 1 skipped" in worst.err


def test_batch_gives_each_suggestion_the_score_that_check_would(cli, tmp_path):
    library = write_csv(tmp_path / "in.csv", [["abstract"], [FOLDING], ["Bees."]])
    assert cli("batch", library, "-o", tmp_path / "out.csv", "-m", "channel").code == 0
    titled, skipped = read_csv(tmp_path / "out.csv")
    expected = Titler.load("channel").check(FOLDING, titled["suggested_title"]).score
    assert (float(titled["suggestion_score"]), skipped["suggestion_score"]) == (expected, "")
