import json
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from samples import records, write_csv, write_jsonl
from tiny_models import save_base
from transformers import AutoTokenizer

from titlewright import Titler
from titlewright.corpus.seen import fingerprints, load_seen
from titlewright.corpus.splits import Pair
from titlewright.loading.folders import open_model
from titlewright.reranking.word_model import WordModel
from titlewright.text.lexicon import Lexicon
from titlewright.text.source import Source
from titlewright.training.examples import shorten

UNSEEN = records(10, seed=7)


def losses(folder):
    return [loss for _, loss in open_model(folder).manifest.training["validation_loss"]]


def test_training_lowers_the_loss_and_teaches_titles(tiny_generator):
    assert losses(tiny_generator)[-1] < losses(tiny_generator)[0] / 2
    results = Titler.load(tiny_generator).suggest_many((r["abstract"] for r in UNSEEN), raw=True)
    assert all(result.suggestions[0].title.startswith("Effects of ") for result in results)


def test_the_word_model_learns_which_words_make_titles(tiny_generator):
    model = WordModel.load(tiny_generator, Lexicon.load(tiny_generator))
    source = Source(
        "We measured the yield of rice under salt in 9 plots. The salt treatment changed rice yield by 5 percent in meadows."
    )
    probabilities = model.probabilities(source)
    assert min(probabilities[w] for w in ("yield", "rice", "salt")) > 0.8
    assert max(probabilities[w] for w in ("measured", "plot", "percent")) < 0.2


@pytest.mark.parametrize("kind", ["t5", "mbart"])
def test_other_architectures_train_and_run(cli, corpus, tmp_path, kind):
    base, folder = save_base(kind, tmp_path / "base"), tmp_path / "model"
    options = ["--full", "--epochs", 3, "--learning-rate", 5e-3, "--batch-size", 16]
    outcome = cli("train", "generator", corpus, "-o", folder, "--base", base, *options)
    assert outcome.code == 0, outcome.err
    assert "Validation loss" in outcome.err
    result = Titler.load(folder).suggest(UNSEEN[0]["abstract"], raw=True)
    assert result.suggestions[0].title.startswith("Effects of ")


@pytest.mark.parametrize("extra", [[], ["--dropout"]])
def test_a_killed_run_resumes_exactly(cli, corpus, tiny_bart, tmp_path, extra):
    command = ["train", "generator", corpus, "--base", tiny_bart, "--limit", "160", *extra, "-o"]
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    process = subprocess.Popen(
        [sys.executable, "-m", "titlewright", *command, killed, "--save-every", "0"]
    )
    while not (killed / "checkpoint.safetensors").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.wait()

    assert "--resume" in cli("suggest", "--text", UNSEEN[0]["abstract"], "-m", killed).error()
    assert "--resume" in cli(*command, killed).error()
    assert "other learning_rate" in cli(*command, killed, "--resume", "--learning-rate", 1).err
    assert "Resuming after" in cli(*command, killed, "--resume").err
    assert cli(*command, whole).code == 0
    for name in ("adapter.safetensors", "titlewright.json"):
        assert (killed / name).read_bytes() == (whole / name).read_bytes()
    assert sorted(p.name for p in killed.iterdir()) == sorted(p.name for p in whole.iterdir())


def test_going_on_keeps_the_adapter_and_prefers_new_pairs(cli, corpus, tiny_bart, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    common = ["train", "generator", corpus, "--limit", 40, "--reserve", 300]
    cli(
        *common,
        "-o",
        first,
        "--base",
        tiny_bart,
        "--rank",
        2,
        "--frozen-layers",
        1,
        "--credit",
        "Ours",
    )
    cli(*common, "-o", second, "--base", first, "--learning-rate", 0)
    old, new = (load_file(folder / "adapter.safetensors") for folder in (first, second))
    assert all(np.array_equal(old[name], new[name]) for name in old)
    assert {name.split(".")[2] for name in new.keys() - old.keys()} == {"0"}
    folder = open_model(second)
    assert (folder.manifest.training["pairs"], folder.manifest.credits) == (80, ["Ours"])
    reserved = fingerprints(record["abstract"] for record in records(400)[100:])
    assert not np.isin(reserved, load_seen(folder)).any()


@pytest.mark.download
def test_going_on_from_the_released_adapter(cli, tmp_path):
    corpus, folder = write_jsonl(tmp_path / "own.jsonl", records(5)), tmp_path / "model"
    assert cli("train", "generator", corpus, "-o", folder, "--base", "science").code == 0
    released, ours = open_model("science"), open_model(folder)
    assert ours.manifest.base == released.manifest.base
    assert ours.manifest.training["pairs"] == released.manifest.training["pairs"] + 4
    assert ours.manifest.settings["prefix"] == "<s>"
    assert not (folder / "ctranslate2").exists()
    old, new = (load_file(f.path / "adapter.safetensors") for f in (released, ours))
    assert all(0 < np.abs(old[name] - new[name]).max() < 0.001 for name in old)


def test_a_single_file_with_its_own_columns(cli, tiny_bart, tmp_path):
    rows = [["name", "notes"], *([r["title"], r["abstract"]] for r in records(40))]
    command = [
        "train",
        "generator",
        write_csv(tmp_path / "own.csv", rows),
        "-o",
        tmp_path / "model",
        "--base",
        tiny_bart,
    ]
    assert "--text-column" in cli(*command).error()
    assert "--title-column" in cli(*command, "--text-column", "notes").error()
    assert (
        "2 pairs are held out"
        in cli(*command, "--text-column", "notes", "--title-column", "name").err
    )
    assert (
        json.loads((tmp_path / "model" / "titlewright.json").read_text())["training"]["pairs"] == 38
    )


def test_what_cannot_be_trained_is_refused(cli, corpus, tiny_bart, tmp_path):
    command = ["train", "generator", corpus, "-o", tmp_path / "model"]
    assert "only a generator" in cli(*command, "--base", "lead").error()
    assert "Can't load" in cli(*command, "--base", corpus).error()
    assert "not empty" in cli("train", "generator", corpus, "-o", tiny_bart).error()
    if not torch.cuda.is_available():
        assert "no CUDA device" in cli(*command, "--device", "cuda").error(2)


def test_a_shortened_text_keeps_the_sentences_that_the_title_needs(tiny_bart):
    text = "We measured rice. We measured plots in meadows. The salt changed rice yield."
    tokenizer = AutoTokenizer.from_pretrained(tiny_bart)
    kept = "We measured rice. The salt changed rice yield."
    assert (
        shorten(
            Pair("1", "Salt and rice yield", text), tokenizer, len(tokenizer.tokenize(kept)) + 2
        )
        == kept
    )
