import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import exit_code
from samples import FOLDING, records, write_jsonl
from tiny_models import save_base

from titlewright import Titler
from titlewright.corpus.splits import Pair
from titlewright.loading.brief_format import TOKENS, text_tokens, title_tokens, with_text_brief
from titlewright.loading.folders import open_model
from titlewright.text.words import words
from titlewright.training.base import load_base
from titlewright.training.briefs.drafts import draft_of
from titlewright.training.briefs.examples import with_rare_kinds
from titlewright.training.briefs.titles import titles_by_kind

TITLE = "Sparse Contact Graphs for Fast Protein Structure Prediction"
SHOWN = f"{FOLDING} We show that sparse contact graphs improve protein structure prediction."


def test_the_format_that_trained_models_depend_on():
    kinds = "<topic> <finding> <subtitle> <question> <short>"
    assert " ".join(TOKENS) == f"{kinds} <35> <50> <65> <80> <100> <125> <term> <draft> <text>"
    assert [title_tokens(None, n) for n in (None, 9, 64)] == [[], ["<35>"], ["<50>"]]
    brief = text_tokens(["wild bees"], "Bees", str.split)
    assert brief == ["<term>", "wild", "bees", "<draft>", "Bees", "<text>"]
    assert with_text_brief("[abc]", "XY", 6) == list("[XYab]")
    assert text_tokens([], "", str.split) == []


def test_one_text_gives_a_title_of_each_kind():
    assert titles_by_kind(Pair("", TITLE, SHOWN)) == {
        "topic": "Sparse contact graphs for fast protein structure prediction",
        "subtitle": "FastFold: Sparse contact graphs for fast protein structure prediction",
        "finding": "Sparse contact graphs improve protein structure prediction",
        "question": "Do sparse contact graphs improve protein structure prediction?",
    }
    halves = titles_by_kind(
        Pair("", "Less Is More: Protein Structures from Sparse Graphs", FOLDING)
    )
    assert halves["short"] == "Protein structures from sparse graphs"


def test_a_run_is_enriched_with_the_rare_kinds():
    usual = [Pair(r["id"], r["title"], r["abstract"]) for r in records(40)]
    rare = [Pair(str(i), "Do graphs improve folding?", f"{FOLDING} {i}") for i in range(9)]
    chosen = with_rare_kinds(usual[:20], usual + rare, 0)
    assert (len(set(chosen)), len(set(chosen) & set(rare))) == (20, 6)
    assert with_rare_kinds(usual[:20], usual, 0) == usual[:20]


@given(st.integers())
def test_a_draft_keeps_something_of_its_title(seed):
    title = "Sparse contact graphs for protein folding in E. coli"
    assert set(words(draft_of(title, FOLDING, random.Random(seed)))) & set(words(title))


@pytest.fixture(scope="module")
def briefed(tmp_path_factory, tiny_generator):
    folder = tmp_path_factory.mktemp("briefs")
    rows = [
        r | {"title": f"{r['title']}: the percent changed in the valleys"}
        for r in records(160, seed=4)
    ]
    corpus = write_jsonl(folder / "pairs.jsonl", rows)
    options = ["--base", tiny_generator, "--briefs", "--epochs", 5, "--learning-rate", 6e-3]
    assert exit_code("train", "generator", corpus, "-o", folder / "model", *options) == 0
    return folder / "model"


def test_only_the_brief_tells_a_model_which_title_to_write(briefed):
    titler = Titler.load(f"{briefed}:beam=1,patience=1")
    for record in records(4, seed=8):
        plain, short = (
            titler.suggest(record["abstract"], raw=True, style=style).suggestions[0]
            for style in (None, "short")
        )
        assert (": " in plain.title, plain.kind) == (True, "subtitle")
        assert (": " in short.title, short.kind) == (False, "short")
        assert short.title.startswith("Effects of ")


def test_training_goes_on_from_the_learnt_tokens_or_drops_them(cli, briefed, corpus, tmp_path):
    command = ["train", "generator", corpus, "--base", briefed, "--limit", 8, "--learning-rate", 0]
    assert cli(*command, "--briefs", "-o", tmp_path / "kept").code == 0
    rows = (load_base(str(each)).adapter["brief_tokens"] for each in (briefed, tmp_path / "kept"))
    assert next(rows) == pytest.approx(next(rows), abs=1e-3)
    assert cli(*command, "-o", tmp_path / "dropped").code == 0
    assert not open_model(tmp_path / "dropped").manifest.settings["briefs"]


def test_what_cannot_learn_briefs_is_refused(cli, corpus, tiny_bart, tmp_path):
    command = ["train", "generator", corpus, "--briefs", "-o", tmp_path / "model", "--base"]
    assert "--full" in cli(*command, tiny_bart, "--full").error(2)
    assert "BART" in cli(*command, save_base("t5", tmp_path / "t5")).error(2)


@pytest.mark.download
def test_a_run_that_began_with_an_earlier_stage_chooses_its_pairs_as_it_did():
    base, released = (
        load_base("science-briefs"),
        "891a41838cfef1d426c41d70f15807e136214242040bf79a8e6c05691a1cd435",
    )
    base.as_it_was({"adapter": "another model's"})
    assert len(base.seen) > 60_000
    base.as_it_was({"adapter": released})
    assert (len(base.seen), base.adapter_digest) == (60_000, released)
