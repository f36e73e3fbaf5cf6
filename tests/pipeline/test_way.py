from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import BEES, FOLDING
from scripted import offered, pool, result_of, scripted

from titlewright import Document, Result
from titlewright.generators.extracts import WARNING
from titlewright.options import Options
from titlewright.pipeline.expansion import named
from titlewright.records import Candidate
from titlewright.reranking.linear import Linear
from titlewright.reranking.scorers import Ranker
from titlewright.text import source, spellings
from titlewright.text.lang.english.rules import ENGLISH

CHECKER = scripted().model.checker
GERMAN = (
    "Wir haben 412 Bienenvölker auf 37 Höfen drei Jahre lang beobachtet. Die Zahl der Bienen "
    "steigt seit dem Verbot wieder an, vor allem nahe bei Blühstreifen."
)


def test_the_first_sentence_is_no_title():
    echo = pool("We tracked 412 honeybee colonies on 37 farms for three years")
    assert not offered(scripted(echo), BEES)


def test_a_new_word_is_a_warning_in_an_abstract_and_a_fault_in_a_short_text():
    (passed,) = result_of(scripted(pool("A survey of protein folding")), FOLDING).suggestions
    assert passed.warnings == ["Not in the text: survey."]
    assert not offered(scripted(pool("A survey of honeybee colonies")), BEES)


def test_alike_titles_count_once():
    alike = pool(
        "Sparse contact graphs", "A sparse contact graph", "Sparse, Contact Graphs", "Protein folds"
    )
    assert offered(scripted(alike), FOLDING) == ["Sparse contact graphs", "Protein folds"]


@given(
    st.integers(1, 6),
    st.permutations(["Sparse graphs", "Dense models", "Bad (title", "Protein folds"]),
)
def test_the_first_choice_is_the_same_for_any_number(n, titles):
    def chosen(n):
        model = scripted(pool(*titles[:2]), [Candidate(title, 5.0) for title in titles[2:]])
        return result_of(model, FOLDING, n).suggestions

    found = chosen(n)
    assert found[:1] == chosen(1)
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)
    assert len(found) == min(n, 3)


@pytest.mark.parametrize(("n", "briefs"), [(1, 2), (2, 3), (3, 4)])
def test_the_next_brief_is_made_only_while_too_few_titles_have_passed(n, briefs):
    titles = ["Bad (title", "Sparse graphs", "Dense models", "Protein folds", "Long sequences"]
    pipeline = scripted(*map(pool, titles))
    assert offered(pipeline, FOLDING, n=n) == titles[1 : n + 1]
    assert pipeline.model.generator.asked == briefs


def test_an_extract_says_that_it_is_one():
    (first,) = result_of(scripted([]), BEES, max_words=2).suggestions
    assert (first.title, first.warnings) == ("Honeybee colonies", [WARNING])


def test_a_name_is_put_before_titles_that_lack_it():
    titles = pool("Sparse contact graphs with FastFold", "FastFold: graphs")
    assert [c.title for c in named(titles, "FastFold", ENGLISH)] == [
        "FastFold: Sparse contact graphs"
    ]


def test_one_of_several_choices_leads_with_the_name():
    titles = pool("Sparse contact graphs", "Dense attention models", "Long protein sequences")
    chosen = offered(scripted(titles, offers_names=True), FOLDING, n=2)
    assert [title.startswith("FastFold: ") for title in chosen] == [False, True]


def test_a_registry_gives_no_capitals():
    text = f"{FOLDING} This was a trial. It is in Current Controlled Trials ISRCTN123."
    title = "FastFold: a controlled trial"
    assert offered(scripted(pool(title)), text) == [title]


def test_a_ranker_charges_for_repeated_and_unsupported_words():
    titles = [
        "Predictors for predicting vaccine folds",
        "Predictors of predictions",
        "Sparse graphs",
    ]
    pipeline = scripted(pool(*titles), scorer=Ranker(CHECKER.criteria.word_model, Linear({})))
    assert offered(pipeline, FOLDING) == titles[::-1]


def test_a_borrowed_lexicon_lets_unknown_verbs_pass_but_no_names():
    borrowing = replace(CHECKER, criteria=replace(CHECKER.criteria, borrowed=True))
    titles = ["FastFold denounces dense attention", "Sparse Graphs Beat Okafor", "Graphs in sweden"]
    assert offered(scripted(pool(*titles), checker=borrowing), FOLDING) == titles[:1]
    assert not offered(scripted(pool(*titles)), FOLDING)


def test_a_design_or_a_negation_that_the_text_lacks_is_refused_and_reported():
    titles = ["FastFold: a randomised study", "Non-sparse graphs", "Effects of sparse graphs"]
    (passed,) = result_of(scripted(pool(*titles)), FOLDING).suggestions
    assert (passed.title, passed.warnings) == (titles[2], [])
    assert offered(scripted(pool(titles[0])), f"{FOLDING} Proteins were drawn at random.")
    checked = (CHECKER.check(Document(title=title, text=FOLDING)) for title in titles[:2])
    assert [each.findings[0].kind for each in checked] == ["design", "unsupported"]


def test_the_checks_read_past_what_the_generator_read():
    text = f"{FOLDING} In 90 trials, sparse graphs did not reduce memory use."
    titles = ["Sparse graphs reduce memory use", "Sparse graphs in 90 trials"]
    assert offered(scripted(pool(*titles), window=len(FOLDING)), text) == titles[1:]


WORDS = "sparse graphs reduce increase memory randomised non of and (a 14 15 AlphaFold".split()


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6))
def test_suggest_offers_just_the_titles_in_which_check_finds_nothing_grave(words):
    title, text = " ".join(words), f"{FOLDING} Sparse graphs reduce memory."
    kinds = {finding.kind for finding in CHECKER.check(Document(title=title, text=text)).findings}
    is_grave = bool(kinds & {"reversed", "design", "unsupported", "form"})
    assert bool(offered(scripted(pool(title)), text)) != is_grave


def test_english_rules_apply_to_english_only():
    title = "Die Zahl der Bienen steigt wieder an"
    assert offered(scripted(pool(title), language=""), GERMAN) == [title]
    assert not offered(scripted(pool("Honeybee colonies and an"), language=""), BEES)


def test_a_text_is_split_into_sentences_once(monkeypatch):
    split, calls = source.split_sentences, []
    for module in (source, spellings):
        monkeypatch.setattr(module, "split_sentences", lambda t: calls.append(t) or split(t))
    scorer = Ranker(CHECKER.criteria.word_model, Linear({}))
    pipeline = scripted(pool("Sparse graphs improve folding"), pool("Dense models"), scorer=scorer)
    assert len(offered(pipeline, FOLDING)) == 2
    assert calls == [FOLDING]


def test_a_record_that_has_its_result_passes_by():
    settled = Result(id="kept", status="skipped")
    assert list(scripted().results([(7, settled)], Options())) == [(7, settled)]
