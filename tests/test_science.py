"""The shipped model, end to end."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from samples import BEES, FOLDING, read_csv, write_csv

from titlewright import Titler
from titlewright.checks.form import form_fault
from titlewright.evaluation.overlap import Rouge
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.text.lang.english.rules import ENGLISH
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import content_words, words

pytestmark = pytest.mark.download


def titles(result):
    assert result.status == "ok", result.notes
    return [suggestion.title for suggestion in result.suggestions]


def test_the_readme_example_gives_five_titles(cli):
    outcome = cli("suggest", Path(__file__).parents[1] / "examples" / "abstract.txt")
    lines = outcome.out.splitlines()
    assert (outcome.code, len(set(lines))) == (0, 5)
    assert all("titl" in line.lower() and not form_fault(line, ENGLISH) for line in lines)


def test_alternatives_differ_and_none_echoes_the_text(science):
    found = titles(science.suggest(BEES))
    assert len({frozenset(content_words(title)) for title in found}) == len(found) > 1
    assert words(BEES.split(". ")[0]) not in map(words, found)


@pytest.mark.parametrize("limit", [{"max_words": 6}, {"max_words": 3}, {"max_chars": 35}])
def test_a_length_limit_leaves_a_whole_phrase(science, limit):
    for title in titles(science.suggest(BEES, **limit)):
        assert len(title.split()) <= limit.get("max_words", 99)
        assert len(title) <= limit.get("max_chars", 999)
        assert words(title)[-1] not in STOP_WORDS
        assert title[-1].isalnum()


@pytest.mark.parametrize("terms", [["E. coli"], ["membrane proteome", "GPU"], ["ProtZ"]])
def test_every_title_holds_the_terms_asked_for(science, terms):
    result = science.suggest(FOLDING, n=2, include=terms)
    assert all(term.lower() in title.lower() for title in titles(result) for term in terms)
    assert not any("Extracted" in warning for warning in result.suggestions[0].warnings)


def test_words_do_not_repeat(science):
    text = (
        "Soil carbon rises under cover crops. Soil carbon falls under tillage. "
        "Soil carbon models miss both effects."
    )
    assert all(title.lower().count("soil carbon") <= 1 for title in titles(science.suggest(text)))


def test_nothing_is_invented(science):
    text = "A regional council voted 7 to 2 to shut a footbridge after inspectors found rust."
    for title in titles(science.suggest(text, case="sentence")):
        assert title[1:].islower()
        assert set(re.findall(r"\d+", title)) <= {"7", "2"}
    assert "too short" in science.suggest("The library closes on Monday.").notes[0]


def test_terms_outside_ascii_are_spelt_whole(science):
    text = "Patients in Łódź with β-thalassaemia and ferritin < 500 µg/L recovered sooner."
    for title in titles(science.suggest(text)):
        assert set(content_words(title)) <= set(content_words(text)) | {"recover", "recovery"}
        assert ("thalass" in title.lower()) == ("β-thalassaemia" in title)


def test_titles_depend_on_neither_neighbours_nor_workers_nor_number(science):
    twin = BEES.replace("412", "37").replace("three", "four")  # equally long: the same batch
    texts = [" ".join(FOLDING.split()[:15]), BEES, twin, " ".join([FOLDING] * 4)]
    generator = Pipeline.load(workers=1).model.generator
    assert len({len(generator.read(text).tokens) for text in (BEES, twin)}) == 1
    alone = Titler.load("science", workers=1).suggest(BEES, n=3)
    assert list(science.suggest_many(texts, n=3))[1].suggestions == alone.suggestions
    assert science.suggest(BEES, n=1).suggestions == alone.suggestions[:1]


def test_long_empty_and_capital_records_stop_no_batch(cli, tmp_path):
    shouted = "RIVER LEVELS ROSE OVERNIGHT. TWO BRIDGES WERE CLOSED."
    texts = [BEES, " ".join([BEES] * 200), BEES, "", "   ", shouted]
    library = write_csv(tmp_path / "in.csv", [["abstract"], *([text] for text in texts)])
    assert cli("batch", library, "-o", tmp_path / "out.csv").code == 0
    rows = read_csv(tmp_path / "out.csv")
    assert [row["abstract"] for row in rows] == texts
    assert [row["suggestion_status"] for row in rows] == ["ok"] * 3 + ["skipped"] * 2 + ["ok"]
    assert ["shortened" in row["suggestion_note"] for row in rows[:3]] == [False, True, False]
    assert rows[0]["suggested_title"] == rows[2]["suggested_title"]
    assert not rows[5]["suggested_title"].isupper()


def test_one_suggestion_leads_with_the_name_of_the_method(science):
    for n in (2, 5):
        assert any(title.startswith("FastFold") for title in titles(science.suggest(FOLDING, n=n)))


@pytest.mark.parametrize("text", [FOLDING, BEES], ids=["folding", "bees"])
@pytest.mark.parametrize(
    ("style", "form"), [("plain", "[^:?]+"), ("colon", "[^:]+: .+"), ("question", r".+\?")]
)
def test_each_style(science, text, style, form):
    result = science.suggest(text, n=3, style=style)
    assert all(re.fullmatch(form, title) for title in titles(result))
    assert not any("Extracted" in warning for warning in result.suggestions[0].warnings)


@pytest.mark.parametrize("start", ["FastFold:", "Towards", "FOLD IT FAST:"])
def test_every_title_starts_as_asked(science, start):
    found = titles(science.suggest(FOLDING, n=3, start_with=start))
    assert len(found) == 3
    assert all(title.startswith(f"{start} ") for title in found)


def test_avoided_terms_are_left_out_in_any_form(science):
    found = titles(science.suggest(FOLDING, avoid=["graph", "fastfold", "protein structures"]))
    assert len(found) > 2
    assert not re.search("graph|fastfold|protein structure", " ".join(found), re.IGNORECASE)


@pytest.mark.parametrize(
    "constraints",
    [
        {"style": "question", "include": ["E. coli"]},
        {"style": "colon", "max_words": 7, "avoid": ["FastFold"]},
        {"start_with": "FastFold:", "include": ["GPU"], "max_words": 12},
    ],
)
def test_wishes_combine(science, constraints):
    found = titles(science.suggest(FOLDING, n=2, **constraints))
    assert not any(map(Options(**constraints).unmet, found))


def test_a_null_result_is_not_reversed(science):
    text = (
        "Vitamin D is widely taken to reduce falls. We randomised 640 adults over 70 to monthly "
        "vitamin D or placebo for two years, and counted their falls and fractures. Falls were "
        "reported by 41% of the vitamin D group and 40% of the placebo group, and fractures by 5% "
        "of each. Monthly vitamin D did not reduce falls or fractures in older adults who live at "
        "home, and we advise against its routine use."
    )
    forced = science.suggest(text, start_with="Vitamin D reduces falls")
    assert "reversed the text's finding" in forced.notes[-1]
    for title in titles(science.suggest(text, n=10)):
        assert not re.search(r"Reduces|Prevents|Improves", title)


def test_five_titles_are_not_one_with_small_changes(science):
    found, rouge = titles(science.suggest(FOLDING)), Rouge(names=["rouge1"])
    overlaps = [rouge.score(*two)["rouge1"] for two in combinations(found, 2)]
    assert len(found) >= 4
    assert sum(overlaps) / len(overlaps) < 0.6


@pytest.fixture(scope="module")
def briefed():
    return Titler.load("science-briefs")


@pytest.mark.parametrize("style", ["finding", "question", "short"])
def test_a_kind_can_be_asked_for(briefed, style):
    result = briefed.suggest(FOLDING, n=2, style=style)
    assert {suggestion.kind for suggestion in result.suggestions} == {style}
    assert all(re.search("fold|protein|graph", title, re.IGNORECASE) for title in titles(result))
    assert style != "short" or max(map(len, titles(result))) <= 50


def test_a_term_is_no_title_of_its_own_before_a_subtitle(science):
    found = titles(science.suggest(FOLDING, style="colon", include=["residues"]))
    assert not any(title.lower().startswith("residues:") for title in found)
