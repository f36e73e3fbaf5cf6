"""Documents a second of transformers' `generate`: float32, beam 4, batches of 8, all cores.

    python benchmarks/transformers_baseline.py MODEL FILE COUNT

Loading is not timed. The texts are cut to the same window as the model's own.
"""

import sys
import time
from itertools import islice

import torch

from titlewright import read
from titlewright.cores import usable_cores
from titlewright.training.base import load_base
from titlewright.training.network import merge, prepare
from titlewright.training.recipe import Recipe

model, file, count = sys.argv[1:]
torch.set_num_threads(usable_cores())
base = load_base(model)
prepare(base.model, Recipe(), base.adapter)
merge(base.model)
texts = [document.text for document in islice(read(file), int(count))]

start = time.perf_counter()
for first in range(0, len(texts), 8):
    inputs = base.tokenizer(
        texts[first : first + 8],
        padding=True,
        truncation=True,
        max_length=base.settings.window,
        return_tensors="pt",
    )
    base.model.generate(
        **inputs,
        num_beams=4,
        no_repeat_ngram_size=3,
        early_stopping=True,
        max_new_tokens=base.settings.title_tokens,
    )
print(len(texts) / (time.perf_counter() - start))
