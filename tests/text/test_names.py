import pytest
from samples import BEES, FOLDING

from titlewright.text.acronyms import expansion
from titlewright.text.lang.detection import other_language
from titlewright.text.lang.english.naming import own_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (FOLDING, "FastFold"),
        ("We release Meadow, a corpus of field notes.", "Meadow"),
        ("We built a new parser, which we call uLayout. It beats BERT.", "uLayout"),
        ("We propose Sparse Graph Folding (SGF), a fast method.", "SGF"),
        ("We introduce a hive activity monitor (HAM) for farms.", "HAM"),
        ("Hivemind is a software package for counting bees.", "Hivemind"),
        ('Our method, "Bee-Net", counts bees.', "Bee-Net"),
        (BEES, None),
        ("We present a study of magnetic resonance imaging (MRI) in bees.", None),
        ("We propose BERT-based, compact taggers.", None),
        ("We present Bayesian methods for bees.", None),
        ("We describe the so-called Allee effect.", None),
    ],
)
def test_the_name_of_the_work_itself(text, name):
    assert own_name(text) == name


def test_an_acronym_is_spelt_out_by_the_words_before_it():
    text = "We study colony collapse disorder (CCD) and the queen (XYZ)."
    assert [expansion(text, short) for short in ("CCD", "XYZ", "GPU")] == [
        "colony collapse disorder",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (BEES, None),
        ("Graphene oxide membranes enable selective lithium extraction", None),
        (r"Let $x \in \mathbb{R}^n$ satisfy $\alpha x = \beta y$ for all $y$.", None),
        ("Nous avons suivi 412 colonies pendant trois ans.", "fr"),
        ("We hebben 412 bijenvolken gevolgd over drie jaar of meer.", "nl"),
        ("Wir haben 412 Bienenvölker drei Jahre lang beobachtet.", "de"),
        ("Таяние ледников ускоряется в Арктике каждый год", "ru"),
        ("冰川加速融化导致海平面上升", "zh"),
    ],
)
def test_other_languages(text, language):
    assert other_language(text) == language
