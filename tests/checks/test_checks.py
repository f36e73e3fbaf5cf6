import pytest
from samples import FOLDING

from titlewright.checks.evidence import evidence
from titlewright.checks.form import form_fault
from titlewright.checks.support import invented
from titlewright.loading.folders import open_model
from titlewright.text.lang.english.rules import ENGLISH
from titlewright.text.lang.rules import ANY_LANGUAGE
from titlewright.text.lexicon import Lexicon
from titlewright.text.phrases import shorter_phrases
from titlewright.text.source import Source

LEXICON = Lexicon.load(open_model("channel").files)


@pytest.mark.parametrize(
    "title",
    [
        "Bees on",
        "Bees and the",
        "Bees in winter,",
        "Bees (in winter",
        "Bees in winter)",
        "Bounds on $n^2 for bees",
        r"The $\mathcal{F$ space",
        'The "bee effect',
        "Bees for: a study",
        "Soil carbon and soil carbon models",
        "Bee bee colonies",
        "Bees \ufffd",
        "",
        "of the",
    ],
)
def test_ill_formed_titles(title):
    assert form_fault(title, ENGLISH)


@pytest.mark.parametrize(
    "title",
    [
        "Bees need vitamin A",
        "Maps of $[0, 1)$",
        "Runs at $3 to $5",
        "Do bees (Apis) sleep?",
        "Side by side",
    ],
)
def test_well_formed_titles(title):
    assert form_fault(title, ENGLISH) is None


def test_a_title_is_cut_only_where_a_whole_phrase_ends():
    title = "The effect of wildflower strips on bees in winter: links between farms and hives"
    assert set(shorter_phrases(title, ENGLISH)) == {
        "The effect of wildflower strips on bees",
        "The effect of wildflower strips on bees in winter",
        "links between farms and hives",
    }


@pytest.mark.parametrize(
    ("title", "lacking"),
    [
        ("FastFold folds 1200 proteins 14 times as fast on GPUs", []),
        ("Efficient structure prediction", []),
        ("FastFold folds 15 proteins", ["15"]),
        ("Folding with AlphaFold", ["AlphaFold"]),
        ("Protein folding in Sweden", ["Sweden"]),
        ("Swedish protein folding", ["Swedish"]),
        ("Tuskish proteins", ["Tuskish"]),
        ("Folding in IT", ["IT"]),
        ("Seven proteins", ["Seven"]),
        ("FastFold-14 folds", ["FastFold-14"]),
        ("Folding in $O(n)$ time", ["$O(n)$"]),
    ],
)
def test_names_and_numbers_that_the_text_lacks(title, lacking):
    assert invented(Source(FOLDING), title, LEXICON) == lacking


def test_terms_are_respelt_as_the_text_has_them():
    vocabulary = Source(
        "A randomised trial in Łódź of β-thalassaemia and tumours.", "en"
    ).vocabulary
    assert (
        vocabulary.respell("A randomized trial of thalassemia and tumors in Lodz", LEXICON)
        == "A randomised trial of β-thalassaemia and tumours in Łódź"
    )


def test_an_unknown_term_keeps_the_texts_ending():
    vocabulary = Source("We counted Platanista gangetica, a river dolphin.", "en").vocabulary
    respelt = vocabulary.respell("Platanista gangeticas dolphins", LEXICON)
    assert respelt == "Platanista gangetica dolphins"


def test_in_any_language_a_title_is_cut_at_its_punctuation_only():
    title = "Bienen in Bayern: die Zahl steigt in Städten wieder an"
    assert set(shorter_phrases(title, ANY_LANGUAGE)) == set(title.split(": "))


def test_the_page_marks_as_new_the_words_that_the_checks_find():
    title = "Folded protein vaccines for 1 GPU and 140 residues"
    (found,) = evidence(FOLDING, [title])
    assert [span.text for span in found.title if span.role == "new"] == ["vaccines", "140"]
    assert Source(FOLDING).new_words(title) == ["vaccines", "140"]
    marked = {span.text for spans in found.sentences for span in spans if span.role == "shared"}
    assert {"protein", "folds", "GPU", "residues"} <= marked
