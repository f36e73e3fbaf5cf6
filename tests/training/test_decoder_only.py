import numpy as np
import pytest
import torch
from samples import records
from tiny_models import save_base

from titlewright import Titler
from titlewright.corpus.splits import Pair
from titlewright.pipeline.runner import Pipeline
from titlewright.training.base import load_base
from titlewright.training.examples import encode
from titlewright.training.network import prepare
from titlewright.training.recipe import Recipe
from titlewright.training.steps import summed_loss

RECORD = records(1, seed=7)[0]


@pytest.mark.parametrize("kind", ["llama", "gpt2"])
def test_a_decoder_only_model_trains_and_runs_as_in_torch(cli, corpus, tmp_path, kind):
    full, adapted = tmp_path / "full", tmp_path / "adapted"
    options = ["--full", "--epochs", 3, "--learning-rate", 5e-3, "--batch-size", 16]
    command = ["train", "generator", corpus, "--base"]
    outcome = cli(*command, save_base(kind, tmp_path / "base"), "-o", full, *options)
    assert outcome.code == 0, outcome.err
    outcome = cli(*command, full, "-o", adapted, "--limit", 16, "--bfloat16")
    assert outcome.code == 0, outcome.err

    titler, text = Titler.load(adapted), RECORD["abstract"]
    assert titler.suggest(text, raw=True).suggestions[0].title.startswith("Effects of ")
    steered = titler.suggest(text, raw=True, start_with="Effects of frost")
    assert steered.suggestions[0].title.startswith("Effects of frost on ")
    assert titler.suggest(text).status == "ok"
    assert "shortened" in titler.suggest(f"{text} " * 20, raw=True).notes[0]

    base, recipe = load_base(str(adapted)), Recipe(suffix="\nTitle:")
    prepare(base.model, recipe, base.adapter)
    example = encode(text, Pair("", RECORD["title"], text), base.tokenizer, recipe)
    generator = Pipeline.load(titler.name).model.generator
    passage = generator.read(text)
    assert base.tokenizer.convert_tokens_to_ids(passage.tokens) == example.source
    with torch.no_grad():
        expected = -summed_loss(base.model, [example]).item() / len(example.target)
    (ours,) = generator._decoder.scores(passage, [RECORD["title"]])
    np.testing.assert_allclose(ours, expected, atol=0.03)


def test_an_encoder_alone_is_refused(cli, corpus, tmp_path):
    base = save_base("roberta", tmp_path / "base")
    outcome = cli("train", "generator", corpus, "-o", tmp_path / "model", "--base", base)
    assert "can't write text" in outcome.err.splitlines()[-1]
