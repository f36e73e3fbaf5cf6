import pytest

from titlewright.text.kinds import kind_of
from titlewright.text.lang.english.clauses import as_question
from titlewright.text.lang.english.findings import reported_findings
from titlewright.text.lang.english.grammar import grammar_fault, lacks_verb
from titlewright.text.lang.english.rules import ENGLISH
from titlewright.text.lang.rules import ANY_LANGUAGE
from titlewright.text.source import Source

QUESTIONS = {
    "taping reduces knee pain": "Does taping reduce knee pain?",
    "wildflower strips protect wintering bees": "Do wildflower strips protect wintering bees?",
    "sparse attention is enough for folding": "Is sparse attention enough for folding?",
    "shade has little effect on yield": "Does shade have little effect on yield?",
    "graphs of contacts can predict folds": "Can graphs of contacts predict folds?",
}


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Effects of taping on knee pain", "topic"),
        ("Models that learn to plan", "topic"),
        ("Age-related increases in knee pain", "topic"),
        ("Taping to reduce knee pain", "topic"),
        ("Maps $f: X \\to Y$", "topic"),
        ("Taping Reduces Knee Pain", "finding"),
        ("The WHO checklist could save lives", "finding"),
        ("Bees don't sleep in winter", "finding"),
        ("Taping reduces knee pain?", "finding"),
        ("Bees as pollinators?", "topic"),
        ("FastFold: sparse graphs", "subtitle"),
        ("Do bees sleep? A field study", "subtitle"),
        ("Bees: why do they sleep?", "question"),
    ],
)
def test_the_kind_of_a_title(title, kind):
    assert kind_of(title, ENGLISH) == kind


def test_in_any_language_only_punctuation_tells():
    titles = ["Schlafen Bienen?", "Bienen: eine Studie", "Was Bienen will"]
    assert [kind_of(title, ANY_LANGUAGE) for title in titles] == ["question", "subtitle", "topic"]


@pytest.mark.parametrize(("statement", "question"), QUESTIONS.items())
def test_a_statement_becomes_a_sound_question(statement, question):
    assert as_question(statement) == question
    assert kind_of(question, ENGLISH) == "question"
    assert not grammar_fault(question, "") and not lacks_verb(question)


@pytest.mark.parametrize(
    ("title", "fault"),
    [
        ("Do the school programme for teenagers reduce smoking?", "ungrammatical"),
        ("Does singing classes have an effect on health?", "ungrammatical"),
        ("Do cracks are due to frost?", "ungrammatical"),
        ("A randomized, double-blind", "whole phrase"),
        ("Taping for knee pain: a randomized, double-blind", "whole phrase"),
        ("Taping is a novel", "whole phrase"),
        ("Receiver evaluation and evaluation", "repeated"),
        ("Early warning for flood warning", "repeated"),
        ("Testing agents by random perturbs input states", "verb"),
    ],
)
def test_slips_of_grammar(title, fault):
    assert fault in grammar_fault(title, "It was a randomized, double-blind trial.")


@pytest.mark.parametrize(
    "title",
    [
        "Does adding layers improve folding?",
        "Do shade and mulch reduce drought?",
        "Sparse attention is robust",
        "From small graphs to large graphs",
        "Wheat yield under nitrogen",
    ],
)
def test_sound_grammar(title):
    assert grammar_fault(title, "We gave the plots nitrogen.") is None


def test_a_question_needs_its_verb():
    assert lacks_verb("Does the timing of hibernation in jumping mice?")


def test_only_findings_that_stand_alone_are_taken():
    sentences = [
        "Earlier work shows that tape reduces pain in athletes.",
        "We found that elastic taping reduces knee pain (by 14 mm), suggesting a role for it.",
        "We show that our method improves accuracy on all tasks.",
        "We show that this effect is large in older adults.",
    ]
    assert list(reported_findings(sentences)) == ["elastic taping reduces knee pain"]


def test_a_compound_is_whole_each_time():
    vocabulary = Source("We study text-to-image and image-to-text models.", "en").vocabulary
    respelt = vocabulary.respell("Text-to-image and text-to image to cats", None)
    assert respelt == "Text-to-image and text-to-image to cats"
