"""What `speed.py` compares with: the default model's weights, run without Titlewright.

    python benchmarks/baselines.py transformers|ctranslate2|encoder BATCH FILE

It prints JSON: the titles of FILE's abstracts, and the seconds that they took once the model was
loaded. Each uses all cores, a beam of 4, and the model's own window.
"""

import json
import sys
import time

from titlewright.loading.conversion import converted
from titlewright.loading.folders import DEFAULT_MODEL, open_model
from titlewright.loading.settings import TOKENIZER, settings_of
from titlewright.runtime.cores import usable_cores

folder = open_model(DEFAULT_MODEL)
settings = settings_of(folder)


def with_transformers(batch):
    import torch

    from titlewright.training.base import load_base
    from titlewright.training.network import merge, prepare
    from titlewright.training.recipe import Recipe

    torch.set_num_threads(usable_cores())
    base = load_base(DEFAULT_MODEL)
    prepare(base.model, Recipe(), base.adapter)
    merge(base.model)
    base.model.eval()

    def titles(texts):
        for first in range(0, len(texts), batch):
            inputs = base.tokenizer(
                texts[first : first + batch],
                padding=True,
                truncation=True,
                max_length=settings.window,
                return_tensors="pt",
            )
            found = base.model.generate(
                **inputs,
                num_beams=4,
                no_repeat_ngram_size=3,
                early_stopping=True,
                max_new_tokens=settings.title_tokens,
            )
            yield from base.tokenizer.batch_decode(found, skip_special_tokens=True)

    return titles


def with_ctranslate2(batch, **decoding):
    """One call for all texts, which CTranslate2 sorts by length and shares among the cores."""
    import ctranslate2
    from tokenizers import Tokenizer

    path = converted(folder)
    tokenizer = Tokenizer.from_file(str(path / TOKENIZER))
    tokenizer.enable_truncation(settings.window)
    model = ctranslate2.Translator(
        str(path), compute_type="int8", inter_threads=usable_cores(), intra_threads=1
    )
    decoding = decoding or {
        "beam_size": 4,
        "no_repeat_ngram_size": 3,
        "max_decoding_length": settings.title_tokens,
    }

    def titles(texts):
        for result in model.translate_batch(
            [encoding.tokens for encoding in tokenizer.encode_batch(texts)],
            target_prefix=[settings.prefix.split()] * len(texts),
            max_batch_size=batch,
            **decoding,
        ):
            yield tokenizer.decode(list(map(tokenizer.token_to_id, result.hypotheses[0])))

    return titles


def encoder_alone(batch):
    """CTranslate2 can't run a translator's encoder by itself: this adds one greedy step."""
    return with_ctranslate2(batch, beam_size=1, max_decoding_length=1)


WAYS = {
    "transformers": with_transformers,
    "ctranslate2": with_ctranslate2,
    "encoder": encoder_alone,
}
way, batch, file = sys.argv[1:]
titler = WAYS[way](int(batch))
with open(file, encoding="utf-8") as lines:
    abstracts = [json.loads(line)["abstract"] for line in lines]
start = time.perf_counter()
found = list(titler(abstracts))
print(json.dumps({"titles": found, "seconds": time.perf_counter() - start}))
