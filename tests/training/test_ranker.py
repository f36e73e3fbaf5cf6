import json

import numpy as np
import pytest
from samples import records, write_jsonl

from titlewright import Titler
from titlewright.corpus.seen import fingerprints, load_seen
from titlewright.corpus.splits import Pair
from titlewright.evaluation.lookalikes import lookalikes
from titlewright.generators.neural.generator import NeuralGenerator
from titlewright.loading.folders import open_model
from titlewright.reranking.linear import Linear
from titlewright.reranking.signals import SIGNALS
from titlewright.training.regression import fit_logistic, fit_ranking


def long_records(count, seed):
    """Long enough that a word which the text lacks is a warning, and not a fault."""
    return [r | {"abstract": " ".join([r["abstract"]] * 3)} for r in records(count, seed)]


NEW = long_records(60, seed=11)


@pytest.fixture
def command(tmp_path, tiny_generator):
    corpus = write_jsonl(tmp_path / "pairs.jsonl", records(30) + NEW)  # 30 that it has seen
    return ["train", "ranker", corpus, "--base", tiny_generator, "--workers", 1, "-o"]


def test_ranking_learns_from_differences_within_a_text():
    # Easy texts have a high `a`, but within a text it is `b` that helps.
    groups = [
        ([{"a": level + a, "b": b} for a in (0, 1) for b in (0, 1)], [level, level + 0.5] * 2)
        for level in (0, 10, 20)
    ]
    assert fit_ranking(groups, ["a", "b"]).weights == pytest.approx({"a": 0, "b": 0.5}, abs=0.01)


def test_logistic_regression_finds_the_log_odds():
    true, false = [{"x": 1}] * 3 + [{"x": 0}], [{"x": 0}] * 3 + [{"x": 1}]
    model = fit_logistic(true, false, ["x"])
    assert [model({"x": x}) for x in (0, 1)] == pytest.approx(np.log([1 / 3, 3]), abs=0.02)


def test_a_lookalike_shares_most_words_and_is_never_the_records_own_title():
    pairs = [
        Pair("1", "Bees in winter", "Bees in winter eat clover honey."),
        Pair("2", "Clover honey", "Clover gives honey."),
        Pair("3", "Winter roads", "Roads freeze, and so do bees."),
    ]
    assert lookalikes(pairs) == ["Clover honey", "Bees in winter", "Bees in winter"]


def test_a_ranker_learns_from_unseen_pairs_and_picks_better_titles(cli, command, tmp_path):
    folder = tmp_path / "ranked"
    assert cli(*command, folder).code == 0
    learnt = load_seen(open_model(folder), "ranker")
    assert set(learnt) == set(fingerprints(record["abstract"] for record in NEW))

    test = write_jsonl(tmp_path / "test.jsonl", long_records(60, seed=12))

    def rouge(*options):
        (report,) = cli("evaluate", test, "--no-bertscore", "--format", "json", *options).json()
        return report["systems"][0]["scores"]["rouge1"]["mean"]

    assert rouge("-m", folder) > 0.95
    titler, text = Titler.load(folder), NEW[0]["abstract"]
    assert titler.check(text, NEW[0]["title"]).score > titler.check(text, "Effects of rain").score
    assert titler.suggest(text, n=1).suggestions == titler.suggest(text).suggestions[:1]

    weights = Linear.load(folder / "ranker.npz", SIGNALS).weights
    Linear({name: -weight for name, weight in weights.items()}).save(folder / "ranker.npz")
    assert rouge("-m", folder) < 0.9


def test_an_interrupted_run_resumes(cli, command, tmp_path, monkeypatch):
    whole, stopped = tmp_path / "whole", tmp_path / "stopped"
    start, calls = NeuralGenerator.start, iter(range(3))

    def failing(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return start(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(NeuralGenerator, "start", failing)
        assert "--resume" in cli(*command, stopped).err
    with (stopped / "pools.journal").open("a") as journal:
        journal.write('[7, [["half')
    assert "--resume" in cli(*command, stopped).error()
    assert "other texts" in cli(*command, stopped, "--resume", "--limit", 20).error()
    assert "Resuming after" in cli(*command, stopped, "--resume").err
    assert cli(*command, whole).code == 0
    assert open_model(stopped).revision == open_model(whole).revision


def test_what_no_ranker_can_be_trained_on(cli, corpus, tiny_generator, tmp_path):
    command = ["train", "ranker", corpus, "-o", tmp_path / "model", "--base"]
    assert "--reserve" in cli(*command, tiny_generator).error()
    assert "name a generator" in cli(*command, "channel").error()


def test_a_missing_ranker_is_damage(cli, command, tmp_path):
    folder = tmp_path / "ranked"
    cli(*command, folder, "--limit", 20)
    assert json.loads((folder / "titlewright.json").read_text())["settings"]["ranker"]
    (folder / "ranker.npz").unlink()
    assert "damaged" in cli("suggest", "--text", NEW[0]["abstract"], "-m", folder).error()
