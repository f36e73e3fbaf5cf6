import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import BEES, FOLDING

from titlewright.checks.form import form_fault, shorter_phrases
from titlewright.checks.support import Support
from titlewright.generators.extracts import WARNING, key_phrases
from titlewright.loading.folders import open_model
from titlewright.options import Options
from titlewright.pipeline.review import Knowledge, Review
from titlewright.records import Candidate
from titlewright.reranking.linear import Linear
from titlewright.reranking.naming import named
from titlewright.reranking.variety import choose
from titlewright.reranking.word_model import WordModel
from titlewright.text.lexicon import Lexicon

LEXICON = Lexicon.load(open_model("channel").files)


def review(text=FOLDING, **options):
    return Review(text, Options(**options), Knowledge(LEXICON), "sentence")


def pool(*titles):
    return [Candidate(title, -rank / 10) for rank, title in enumerate(titles)]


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
    assert form_fault(title)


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
    assert form_fault(title) is None


def test_a_title_is_cut_only_where_a_whole_phrase_ends():
    title = "The effect of wildflower strips on bees in winter: links between farms and hives"
    assert set(shorter_phrases(title)) == {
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
    assert Support(FOLDING, LEXICON).invented(title) == lacking


def test_terms_are_respelt_as_the_text_has_them():
    support = Support("A randomised trial in Łódź of β-thalassaemia and tumours.", LEXICON)
    assert (
        support.respell("A randomized trial of thalassemia and tumors in Lodz")
        == "A randomised trial of β-thalassaemia and tumours in Łódź"
    )


def test_the_first_sentence_is_no_title():
    assert not review(BEES).passing(
        pool("We tracked 412 honeybee colonies on 37 farms for three years")
    )


def test_a_new_word_is_a_warning_in_an_abstract_and_a_fault_in_a_short_text():
    (passed,) = review().passing(pool("A survey of protein folding"))
    assert passed.warnings == ("Not in the text: survey.",)
    assert not review(BEES).passing(pool("A survey of honeybee colonies"))


def test_alike_titles_count_once():
    alike = pool(
        "Sparse contact graphs", "A sparse contact graph", "Sparse, Contact Graphs", "Protein folds"
    )
    assert [c.title for c in choose(iter([alike]), review(), 5)] == [
        "Sparse contact graphs",
        "Protein folds",
    ]


@given(
    st.integers(1, 6),
    st.permutations(["Sparse graphs", "Dense models", "Bad (title", "Protein folds"]),
)
def test_the_first_choice_is_the_same_for_any_number(n, titles):
    def pools():
        return iter([pool(*titles[:2]), [Candidate(title, 5.0) for title in titles[2:]]])

    chosen = choose(pools(), review(), n)
    assert chosen[0] == choose(pools(), review(), 1)[0]
    assert [c.score for c in chosen] == sorted((c.score for c in chosen), reverse=True)
    assert len(chosen) == min(n, 3)


def test_an_extract_says_that_it_is_one():
    first = review(BEES, max_words=2).passing(key_phrases(BEES, Options(max_words=2)))[0]
    assert (first.title, first.warnings) == ("Honeybee colonies", (WARNING,))


def test_a_name_is_put_before_titles_that_lack_it():
    found = named(pool("Sparse contact graphs with FastFold", "FastFold: graphs"), "FastFold")
    assert [candidate.title for candidate in found] == ["FastFold: Sparse contact graphs"]


def test_one_of_several_choices_leads_with_the_name():
    titles = pool("Sparse contact graphs", "Dense attention models", "Long protein sequences")
    with_names = Review(FOLDING, Options(), Knowledge(LEXICON, names=True), "sentence")
    chosen = [candidate.title for candidate in choose(iter([titles]), with_names, 2)]
    assert [title.startswith("FastFold: ") for title in chosen] == [False, True]


def test_an_unknown_term_keeps_the_texts_ending():
    support = Support("We counted Platanista gangetica, a river dolphin.", LEXICON)
    assert support.respell("Platanista gangeticas dolphins") == "Platanista gangetica dolphins"


def test_a_registry_gives_no_capitals():
    text = f"{FOLDING} This was a trial. It is in Current Controlled Trials ISRCTN123."
    (passed,) = review(text).passing(pool("FastFold: a controlled trial"))
    assert passed.title == "FastFold: a controlled trial"


def test_a_ranker_charges_for_repeated_and_unsupported_words():
    science = open_model("science").files
    knowledge = Knowledge(LEXICON, WordModel.load(science, LEXICON), ranker=Linear({}))
    titles = [
        "Predictors for predicting vaccine folds",
        "Predictors of predictions",
        "Sparse graphs",
    ]
    passed = Review(FOLDING, Options(), knowledge, "sentence").passing(pool(*titles))
    assert [candidate.title for candidate in passed] == titles[::-1]


def test_a_borrowed_lexicon_lets_unknown_verbs_pass_but_no_names():
    borrowing = Review(FOLDING, Options(), Knowledge(LEXICON, borrowed=True), "sentence")
    titles = ["FastFold denounces dense attention", "Sparse Graphs Beat Okafor", "Graphs in sweden"]
    assert [candidate.title for candidate in borrowing.passing(pool(*titles))] == titles[:1]
    assert not review().passing(pool(*titles))


def test_a_design_or_a_negation_that_the_text_lacks_is_refused():
    titles = ["FastFold: a randomised study", "Non-sparse graphs", "Effects of sparse graphs"]
    (passed,) = review().passing(pool(*titles))
    assert (passed.title, passed.warnings) == (titles[2], ())
    assert review(f"{FOLDING} Proteins were drawn at random.").passing(pool(titles[0]))
