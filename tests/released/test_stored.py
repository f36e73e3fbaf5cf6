"""What users stored with the release still opens. `stored.zip` was written by 91f6b2a."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest
from commands import BATCHES, CHECKPOINT, ORDERED, RANKER, TEXT
from samples import read_csv

from titlewright import Titler
from titlewright.corpus.splits import Corpus
from titlewright.loading.folders import open_model


@pytest.fixture(autouse=True)
def expected(tmp_path, monkeypatch):
    """Works in a copy, whose `hub` stands for Hugging Face's cache."""
    shutil.unpack_archive(Path(__file__).with_name("stored.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TITLEWRIGHT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return json.loads(Path("expected.json").read_bytes())


@pytest.mark.parametrize("name", ["full", "adapter", "ranked", "channel-model", "ordered-model"])
def test_a_model_folder(expected, name):
    titler, released = Titler.load(Path(name)), expected["models"][name]
    assert titler.revision == released["revision"]
    assert titler.suggest(TEXT, raw=True).suggestions[0].title == released["raw"]
    result = titler.suggest(TEXT)
    assert result.status == "ok"
    assert set(released["result"]) <= set(asdict(result))
    score = titler.check(TEXT, "Effects of salt on rice").score
    assert score == pytest.approx(released["score"], abs=0.002)


def test_a_cache_entry_needs_no_base_and_an_adapter_no_cache_entry(expected):
    def title():
        return Titler.load("adapter").suggest(TEXT, raw=True).suggestions[0].title

    Path("hub").rename("away")
    assert title() == expected["models"]["adapter"]["raw"]
    Path("away").rename("hub")
    shutil.rmtree("cache")
    assert title() == expected["models"]["adapter"]["raw"]


def test_a_generator_can_be_trained_further(cli):
    assert cli("train", "generator", "corpus", "--base", "ranked", "-o", "further").code == 0
    assert open_model("further").manifest.training["pairs"] == 69


def test_a_corpus():
    corpus = Corpus(Path("corpus"), group_column="field")
    splits = [corpus.pairs(split) for split in ("train", "validation", "test")]
    assert list(map(len, splits)) == [69, 9, 8]
    assert all(pair.title.endswith(pair.group) for split in splits for pair in split)


def test_a_checkpoint(cli, expected):
    said = cli(*CHECKPOINT, "-o", "unfinished-generator", "--resume").err
    assert "Resuming after" in said
    losses = open_model("unfinished-generator").manifest.training["validation_loss"]
    assert dict(losses) == pytest.approx(dict(expected["training"]["validation_loss"]), abs=0.001)


def test_a_pools_journal(cli):
    stored = Path("unfinished-ranker/pools.journal").read_text().count("\n") - 1
    outcome = cli(*RANKER, "-o", "unfinished-ranker", "--resume")
    assert f"Resuming after {stored} texts" in outcome.err
    assert Titler.load("unfinished-ranker").suggest(TEXT).status == "ok"


def test_a_feature_cache_and_its_selector_are_used_again(cli):
    def stored():
        with closing(sqlite3.connect("work/shelf.sqlite")) as base:
            return sorted(Path("work").iterdir()), base.execute("SELECT * FROM arrays").fetchall()

    before = stored()
    assert cli(*ORDERED, "-o", "again").code == 0
    assert stored() == before


@pytest.mark.parametrize("name", BATCHES)
def test_an_unfinished_batch(cli, name):
    lines = Path(f"{name}.csv.journal").read_text().splitlines()[1:]
    said = cli(*BATCHES[name], "-o", f"{name}.csv", "--resume").err
    assert f"Resuming: {len(lines)} of 40" in said
    rows, released = read_csv(Path(f"{name}.csv")), read_csv(Path(f"whole-{name}.csv"))
    assert [column for column in rows[0] if column in released[0]] == list(released[0])
    assert [row["suggestion_status"] for row in rows] == [r["suggestion_status"] for r in released]
    for number, *_ in map(json.loads, lines):
        assert released[number].items() <= rows[number].items()


def test_a_report_and_its_rating_sheet(cli):
    assert cli("rate", "export", "report", "-o", "again.csv").code == 0
    assert read_csv(Path("again.csv")) == read_csv(Path("sheet.csv"))
