"""The prompts and windows tried for `news`, by raw ROUGE-1 on the validation split.

python benchmarks/news_prompts.py CORPORA/wikinews JOURNAL_DIR
"""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import mean

from titlewright.corpus.splits import Corpus
from titlewright.evaluation.overlap import Rouge
from titlewright.loading.folders import open_model
from titlewright.pipeline.catalogue import Model
from titlewright.runtime.cores import Hardware
from titlewright.training.pools import first_pools

TRIALS = [
    (176, "Write a headline for this news story: ", ""),
    (176, "Write a title for this article: ", " Title:"),
    (176, "", " Generate a short news headline for the story above."),
    (176, "Write a brief summary for this text: ", ""),
    (96, "Write a headline for this news story: ", ""),
    (320, "Write a headline for this news story: ", ""),
    (320, "Write a title for this article: ", " Title:"),
    (512, "Write a title for this article: ", " Title:"),
]

corpus, journals = map(Path, sys.argv[1:])
journals.mkdir(exist_ok=True)
pairs, rouge = Corpus(corpus).pairs("validation"), Rouge()
for number, (window, prompt, suffix) in enumerate(TRIALS):
    settings = {"window": window, "prompt": prompt, "suffix": suffix}
    generator = Model(replace(open_model("news"), overrides=settings), Hardware(1)).generator
    pools = first_pools(generator, pairs, journals / str(number), model=str(settings), workers=1)
    titles = [pool[0].title if pool else "" for _, pool in pools]
    score = mean(rouge.score(t, p.title)["rouge1"] for t, p in zip(titles, pairs, strict=True))
    print(f"| {window} | `{prompt}…{suffix}` | {100 * score:.1f} |", flush=True)
