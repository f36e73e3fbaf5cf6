import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from titlewright.evaluation.bertscore import BertScore, greedy_match
from titlewright.evaluation.intervals import interval, paired_test, pearson
from titlewright.evaluation.overlap import ROUGE, Rouge, word_f1
from titlewright.evaluation.ratings import krippendorff_alpha

ASCII = "Folding folds folded proteins a of the 3D p53 t-SNE x_1 dying: skies, (news)".split()
REFERENCE = RougeScorer(list(ROUGE), use_stemmer=True)


def titles(vocabulary):
    return st.lists(st.sampled_from(vocabulary), max_size=10).map(" ".join)


def theirs(title, reference):
    return {name: score.fmeasure for name, score in REFERENCE.score(reference, title).items()}


@given(titles(ASCII), titles(ASCII))
def test_rouge_agrees_with_rouge_score_on_ascii(title, reference):
    assert Rouge().score(title, reference) == theirs(title, reference)


@given(*[titles([*ASCII, "Łódź", "α-synuclein", "冰川", "naïve"])] * 2)
def test_compatible_rouge_agrees_on_anything(title, reference):
    assert Rouge(compatible=True).score(title, reference) == theirs(title, reference)


def test_rouge_sees_every_script():
    for title in ("Таяние ледников ускоряется", "冰川加速融化"):
        assert set(Rouge().score(title, title).values()) == {1.0}
    assert Rouge().score("α-synuclein folding", "β-synuclein folding")["rouge1"] == pytest.approx(
        2 / 3
    )


def test_a_mean_is_exact_and_its_interval_is_seeded():
    scores = np.array(
        [Rouge().score("red fox", r)["rouge1"] for r in ("red fox", "red hen", "blue jay")]
    )
    assert interval(scores, seed=1)["mean"] == interval(scores, seed=2)["mean"] == 0.5
    values = np.random.default_rng(0).normal(size=400)
    assert interval(values, 1) == interval(values, 1) != interval(values, 2)
    found = interval(values, 1)
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


@pytest.mark.parametrize(("records", "p"), [(1, 1), (2, 0.5), (5, 0.0625)])
def test_a_few_records_prove_nothing(records, p):
    assert paired_test(np.ones(records), np.zeros(records), 0)["p"] == p


def test_a_paired_test_sees_a_small_steady_gain_and_no_other():
    rng = np.random.default_rng(0)
    baseline, noise = rng.normal(size=300), rng.normal(size=300) / 10
    assert paired_test(baseline + noise + 0.05, baseline, 0)["p"] < 0.001
    assert paired_test(baseline + noise - noise.mean(), baseline, 0)["p"] > 0.9
    assert paired_test(baseline, baseline, 0)["p"] == 1


def test_word_f1_ignores_stop_words_and_does_not_stem():
    assert word_f1("The rise of oil prices", "Oil price rise, and a fall") == pytest.approx(4 / 7)
    assert word_f1("", "Oil") == 0


def test_pearson():
    # With two degrees of freedom, p is 1 - |r|.
    assert pearson([1, 2, 3, 4], np.array([1, 3, 2, 4])) == pytest.approx({"r": 0.8, "p": 0.2})
    assert pearson([1, 2, 3], np.ones(3)) is None


def test_krippendorffs_alpha():
    # Disagreement within units is 2/4 a value; among all four it is 2 · 12.75 / 3.
    assert krippendorff_alpha([[1, 2], [5, 5]]) == pytest.approx(1 - 0.5 / 8.5)
    assert krippendorff_alpha([[1, 1], [4, 4, 4]]) == 1
    assert krippendorff_alpha([[3, 3]]) is None


PAIRS = [
    (
        "Wildflower strips help honeybee colonies through winter",
        "Wildflower strips protect wintering bees",
    ),
    ("Bond yields fall again", "Wildflower strips protect wintering bees"),
    ("α-Synuclein folding in $O(n^2)$ time: a note", "Folding of β-synuclein, revisited"),
    ("red fox", "red fox"),
]
# Precision, recall and F1 from bert_score.score(model_type=…, num_layers=…), with bert-score
# 0.3.13 and transformers 4.46.3.
BERT_SCORE = {
    ("FacebookAI/roberta-large", 17): [
        [0.94314, 0.95999, 0.95149],
        [0.83678, 0.80336, 0.81973],
        [0.80632, 0.88091, 0.84197],
        [1.0, 1.0, 1.0],
    ],
    ("sentence-transformers/all-MiniLM-L6-v2", 4): [
        [0.76997, 0.82323, 0.79571],
        [0.28031, 0.28722, 0.28372],
        [0.58342, 0.82023, 0.68185],
        [1.0, 1.0, 1.0],
    ],
}


@pytest.mark.download
@pytest.mark.parametrize(("model", "layer"), BERT_SCORE)
def test_bertscore_agrees_with_the_bert_score_package(model, layer):
    scorer = BertScore(model, layer)
    found = [greedy_match(*scorer.vectors(pair)) for pair in PAIRS]
    np.testing.assert_allclose(found, BERT_SCORE[model, layer], atol=1e-4)
    assert greedy_match(*scorer.vectors(["", PAIRS[0][1]])) == (0, 0, 0)
