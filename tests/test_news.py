"""The `news` model, and the T5 conversion that it rests on."""

import ctranslate2
import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer

from titlewright import Titler
from titlewright.loading.t5 import convert_t5
from titlewright.text.words import words

STORY = (
    "A regional council voted 7 to 2 on Monday to shut the Aldermoor footbridge after inspectors "
    "found rust in its main girders. The bridge, built in 1962, carries about 3,000 people a day. "
    "Repairs are expected to take six months."
)


def test_a_converted_t5_agrees_with_torch(tiny_bart, tmp_path):
    tokenizer = Tokenizer.from_file(str(tiny_bart / "tokenizer.json"))
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 4}
    config = transformers.T5Config(
        vocab_size=tokenizer.get_vocab_size(),
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=1,
        pad_token_id=1,
        eos_token_id=2,
        **sizes,
    )
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(config).eval()
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 4)
    weights = {name: weight.numpy() for name, weight in model.state_dict().items()}
    convert_t5(weights, config.to_dict(), tokenizer, tmp_path, "float32")

    source, target = (tokenizer.encode(text) for text in (STORY, "Council shuts bridge"))
    with torch.no_grad():
        logits = model(torch.tensor([source.ids]), labels=torch.tensor([target.ids])).logits[0]
    expected = logits.log_softmax(-1)[range(len(target)), target.ids]
    translator = ctranslate2.Translator(str(tmp_path))
    (scored,) = translator.score_batch([source.tokens], [target.tokens[:-1]])
    np.testing.assert_allclose(scored.log_probs, expected, atol=2e-3)


@pytest.mark.download
def test_headlines_are_in_sentence_case_and_keep_the_storys_names():
    news = Titler.load("news")
    titles = [suggestion.title for suggestion in news.suggest(STORY).suggestions]
    assert len(titles) > 2
    assert {"footbridge", "bridge"} & set(words(titles[0]))
    for title in titles:
        assert {word for word in title.split()[1:] if word.istitle()} <= {"Aldermoor", "Monday"}
        assert "aldermoor" not in title
    steered = news.suggest(STORY, n=2, avoid=["rust", "Łódź"], start_with="Council")
    assert all(s.title.startswith("Council ") for s in steered.suggestions)
    assert steered.suggestions and "rust" not in steered.suggestions[0].title
