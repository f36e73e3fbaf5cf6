"""Method A: each equation on values worked by hand, and each stage on tiny models."""

import math
import random
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from running import exit_code
from samples import records, write_jsonl
from tiny_models import save_base

from titlewright import Document, Titler
from titlewright.loading.folders import open_model
from titlewright.selection.encoder import Encoder
from titlewright.selection.ordering import orders, pooled_states, proxies
from titlewright.selection.selector import best_places
from titlewright.training import loop
from titlewright.training.examples import Example
from titlewright.training.labels import keyword_share
from titlewright.training.scorer import (
    Head,
    Joint,
    Ordered,
    as_scorer,
    fit_head,
    kendall_tau,
    soft_kendall_loss,
)

ASIDES = [
    "The plots lay in valleys.",
    "The meadows changed by 12 percent.",
    "We measured terraces.",
]


def padded_records(count, seed):
    """The one sentence that has the title's words stands anywhere among three that don't."""
    rng, made = random.Random(seed), []
    for record in records(count, seed):
        _, _, agent, _, subject, measure = record["title"].split()
        key = f"The {agent} treatment changed {subject} {measure}."
        made.append(record | {"abstract": " ".join(rng.sample([*ASIDES, key], 4)), "key": key})
    return made


UNSEEN = padded_records(8, 9)


@pytest.fixture(scope="module")
def command(tmp_path_factory, tiny_generator):
    folder = tmp_path_factory.mktemp("ordered")
    (corpus := folder / "corpus").mkdir()
    write_jsonl(corpus / "train.jsonl", padded_records(240, 3))
    write_jsonl(corpus / "validation.jsonl", padded_records(10, 4))
    encoder = save_base("roberta", folder / "roberta")
    models = ["--base", tiny_generator, "--encoder", encoder, "--embedder", encoder]
    return ["train", "ordered", corpus, *models, "--sentences", 3]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def ordered(tmp_path_factory, command, work):
    folder = tmp_path_factory.mktemp("model")
    assert exit_code(*command, "-o", folder, "--work", work) == 0
    return folder


def test_a_label_is_the_share_of_the_titles_keywords():
    assert keyword_share({"bee", "farm", "winter"}, {"bee", "winter", "loss", "strip"}) == 0.5


def test_the_best_sentences_keep_the_order_of_the_text():
    assert best_places(np.array([0.1, 0.9, 0.3, 0.3, 0.8]), 3) == [1, 2, 4]
    assert best_places(np.array([0.1, 0.2]), 7) == [0, 1]


def test_a_proxy_is_the_cosine_with_the_title():
    found = proxies(np.array([[3, 4], [0, 2], [-1, 0]]), np.array([2, 0]))
    assert found.tolist() == pytest.approx([0.6, 0, -1])


@pytest.mark.parametrize(
    ("scores", "proxy", "loss"),
    [
        ([1.0, 0.0], [0.9, 0.1], math.log(1 + math.exp(-2))),
        ([0.0, 1.0], [0.9, 0.1], math.log(1 + math.exp(2))),
        ([1.0, 0.0], [0.5, 0.5], 1 + math.log(1 + math.exp(-2))),  # a tie: y = 0.5
        ([0.0, 0.0, 0.0], [0.1, 0.2, 0.3], math.log(2)),
        ([5.0], [0.3], 0),
    ],
)
def test_the_soft_kendall_loss(scores, proxy, loss):
    assert soft_kendall_loss(torch.tensor(scores), torch.tensor(proxy)).item() == pytest.approx(
        loss
    )


@given(st.lists(st.text(max_size=5), min_size=1, max_size=9), st.integers(1, 40))
def test_orders_are_distinct_permutations_from_the_original_on(sentences, limit):
    found = orders(sentences, limit)
    assert len(set(found)) == len(found) == min(limit, math.factorial(len(sentences)))
    assert {tuple(sorted(order)) for order in found} == {found[0]}
    assert found == orders(sentences, 40)[:limit]


def linear_texts(count):
    rng = np.random.default_rng(0)
    states = 5 + rng.normal(size=(count, 6, 8)).astype(np.float32) / 1000  # nearly all alike
    return [Ordered(each, each[:, 0] - each[:, 1]) for each in states]


def test_the_scorer_learns_to_rank_as_the_proxy_does():
    texts = linear_texts(70)
    untrained, trained = Head(texts[:60], 0), fit_head(texts[:60], 0)
    scorer = as_scorer([untrained, trained])
    assert kendall_tau(scorer, 0, texts[60:]) < 0.5 < 0.8 < kendall_tau(scorer, 1, texts[60:])
    expected = trained(texts[0].states).detach()
    np.testing.assert_allclose(scorer.scores(texts[0].states, 1), expected, atol=1e-3)


def test_the_joint_loss_weights_the_scorer_and_feeds_the_generator_its_choice():
    texts = linear_texts(2)
    head = Head(texts, 0)
    joint = Joint(head, texts, [[[10 * text + order] for order in range(6)] for text in range(2)])
    batch, scores = [Example([], [7], number=1)], head(texts[1].states)
    assert joint.rewrite(batch) == [Example([10 + int(scores.argmax())], [7], number=1)]
    alone = soft_kendall_loss(scores, torch.from_numpy(texts[1].proxies))
    assert joint.loss(batch).item() == pytest.approx(1.5 * alone.item())


def test_every_stage_learns(ordered):
    training = open_model(ordered).manifest.training
    assert training["selector"]["validation_spearman"] > 0.6
    assert len(training["scorer"]["validation_kendall"]) == 5
    assert min(training["scorer"]["validation_kendall"]) > 0.2
    assert min(training["scorer"]["fast_validation_kendall"]) > 0.2
    assert training["validation_loss"][-1][1] < training["validation_loss"][0][1]


def test_explain_shows_each_score_and_the_chosen_order(cli, ordered):
    record = UNSEEN[0]
    command = ["suggest", "--text", record["abstract"], "-m", ordered, "--raw"]
    (result,) = cli(*command, "--explain", "--format", "json").json()
    assert result["suggestions"][0]["title"].startswith("Effects of ")
    sentences = result["sentences"]
    assert " ".join(sentence["text"] for sentence in sentences) == record["abstract"]
    assert sorted(sentence["position"] or 0 for sentence in sentences) == [0, 1, 2, 3]
    assert max(sentences, key=lambda sentence: sentence["score"])["text"] == record["key"]
    assert record["key"] in cli(*command, "--explain").out
    assert "sentences" not in cli(*command, "--format", "json").json()[0]


def test_neither_the_true_title_nor_neighbours_reach_the_stages(ordered):
    titled = [Document(id="1", title=r["title"], text=r["abstract"]) for r in UNSEEN]
    together = Titler.load(ordered, workers=2).suggest_many(titled, explain=True)
    alone = Titler.load(ordered, workers=1)
    assert list(together) == [alone.suggest(r["abstract"], n=1, explain=True) for r in UNSEEN]


def test_the_ways_of_ordering(ordered):
    def positions(way):
        titler = Titler.load(f"{ordered}:order={way}")
        results = titler.suggest_many((r["abstract"] for r in UNSEEN), raw=True, explain=True)
        return [[s.position for s in result.sentences if s.position] for result in results]

    assert positions("original") == [[1, 2, 3]] * len(UNSEEN)
    assert positions("original") != positions("random") != positions("learned")


def test_another_model_borrows_the_selector(ordered):
    lead, body = Titler.load("lead", selector=ordered), " ".join(ASIDES * 20)
    result = lead.suggest(f"{body} {UNSEEN[0]['key']} {body}", sentences=1)
    assert f"{result.suggestions[0].title}." == UNSEEN[0]["key"]
    assert "first 500 sentences" in lead.suggest(f"{body} " * 9).notes[0]
    assert lead.revision != Titler.load("lead").revision


def test_the_fast_scorer_reads_the_first_the_last_and_a_falling_sum():
    states = np.array([[1.0, 4], [2, 4], [6, 4]])  # less their mean: -2, -1 and 3; and zeros
    assert pooled_states(states, [(0, 1, 2), (2, 0, 1)]).tolist() == [
        [-2, 0, 3, 0, -5, 0],
        [3, 0, -1, 0, 4, 0],
    ]


def test_fast_encodes_each_sentence_once_and_repeats_itself(ordered, monkeypatch):
    texts, read, states = [r["abstract"] for r in UNSEEN], [], Encoder.states
    titler, alone = Titler.load(ordered, workers=2), Titler.load(ordered, workers=1)
    expected = [alone.suggest(text, n=1, fast=True, explain=True) for text in texts]
    monkeypatch.setattr(Encoder, "states", lambda e, s, n: read.extend(s) or states(e, s, n))
    results = list(titler.suggest_many(texts, fast=True, explain=True))
    assert len(read) == 4 * len(texts)
    assert [(r.suggestions, r.sentences) for r in results] == [
        (r.suggestions, r.sentences) for r in expected
    ]
    assert any([s.position for s in r.sentences if s.position] != [1, 2, 3] for r in results)


def test_a_folder_from_before_the_fast_scorer_keeps_the_order_and_says_so(ordered, tmp_path):
    (shutil.copytree(ordered, tmp_path / "old") / "fast_scorer.npz").unlink()
    titler, text = Titler.load(tmp_path / "old"), UNSEEN[0]["abstract"]
    assert titler.suggest(text) == Titler.load(ordered).suggest(text)
    result = titler.suggest(text, fast=True, explain=True)
    assert [s.position for s in result.sentences if s.position] == [1, 2, 3]
    assert "no fast scorer" in result.notes[0]


def test_each_stage_takes_its_own_number_of_pairs(cli, command, work, tmp_path):
    counts = ["--selector-pairs", 30, "--scorer-pairs", 12, "--generator-pairs", 16]
    assert cli(*command, "-o", tmp_path / "small", "--work", work, *counts).code == 0
    training = open_model(tmp_path / "small").manifest.training
    assert (training["selector"]["pairs"], training["scorer"]["pairs"]) == (30, 12)
    assert training["validation_loss"][-1][0] == 16


def test_a_second_run_computes_no_label_or_state_again(
    cli, command, ordered, work, tmp_path, monkeypatch
):
    monkeypatch.delattr(Encoder, "states")
    outcome = cli(*command, "-o", tmp_path / "selected", "--work", work, "--order", "original")
    assert outcome.code == 0, outcome.err
    assert "Training the selector" not in outcome.err
    assert not (tmp_path / "selected" / "scorer.npz").exists()


def test_the_papers_joint_run_resumes_in_each_stage(cli, command, tmp_path, monkeypatch):
    command = [*command, "--preset", "paper", "--limit", 40, "--save-every", 0, "--resume", "-o"]
    whole, stopped = tmp_path / "whole", tmp_path / "stopped"
    save = loop.Loop.save

    def save_and_stop(self, checkpoint):
        save(self, checkpoint)
        if self.progress.step == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop.Loop, "save", save_and_stop)
        assert "Stopped" in cli(*command, stopped).err
        assert "Resuming after 64 sentences" in cli(*command, stopped).err
    assert "Resuming after" in cli(*command, stopped).err
    assert cli(*command, whole).code == 0
    assert open_model(stopped).revision == open_model(whole).revision
    assert open_model(whole).manifest.training["scorer"]["joint"]
    assert not (stopped / ".work").exists()
    assert Titler.load(stopped).suggest(UNSEEN[0]["abstract"], raw=True).status == "ok"


@pytest.mark.parametrize("file", ["selector.safetensors", "scorer.npz", "fast_scorer.npz"])
def test_a_damaged_stage_is_named(cli, ordered, tmp_path, file):
    (shutil.copytree(ordered, tmp_path / "copy") / file).write_bytes(b"cut")
    assert file in cli("suggest", "--text", UNSEEN[0]["abstract"], "-m", tmp_path / "copy").error()
