"""`train ranker`: a generator's folder, with a ranker and what `check` needs. No torch."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from titlewright.checks.base import Criteria
from titlewright.checks.fields import Fields
from titlewright.checks.fit import FIT, FIT_SIGNALS, Fit
from titlewright.corpus.cards import has_work_left, publish
from titlewright.corpus.sampling import sample
from titlewright.corpus.seen import fingerprints, load_seen, save_seen
from titlewright.corpus.splits import Corpus, Pair
from titlewright.errors import InputError, ModelError
from titlewright.evaluation.lookalikes import lookalikes
from titlewright.evaluation.overlap import Rouge
from titlewright.loading.folders import CARD, MANIFEST, ModelFolder
from titlewright.loading.settings import GeneratorSettings
from titlewright.options import Options
from titlewright.pipeline.catalogue import Model
from titlewright.pipeline.checking import Refusals, check
from titlewright.pipeline.expansion import expand
from titlewright.reranking.linear import Linear, Signals
from titlewright.reranking.signals import RANKER, SIGNALS, signals_of
from titlewright.runtime.cores import Hardware
from titlewright.runtime.files import exclusively, make_folder, remove, writing
from titlewright.text.source import Source
from titlewright.training.pools import POOLS, FirstPool, first_pools
from titlewright.training.regression import Group, fit_logistic, fit_ranking

_LEAST_PAIRS = 20


def train_ranker(
    corpus: Corpus,
    folder: Path,
    base: ModelFolder,
    *,
    limit: int,
    resume: bool,
    seed: int,
    workers: int,
) -> None:
    if base.manifest.kind != "generator":
        raise ModelError(f"'{base.name}' is a {base.manifest.kind} model: name a generator.")
    everything = corpus.pairs("train")
    pairs = unseen_pairs(everything, base, limit, seed)
    make_folder(folder)
    with exclusively(folder / ".lock", folder):
        if not has_work_left(folder / POOLS, resume=resume):
            return
        model, (name, *former) = Model(base, Hardware(workers)), identities(base)
        pools = first_pools(
            model.generator, pairs, folder / POOLS, model=name, former=former, workers=workers
        )
        criteria = model.checker.criteria
        fields = Fields.fit([(p.group, p.title, p.text) for p in everything], criteria.lexicon)
        groups = [group for _, group in graded(pairs, pools, model) if len(group[0]) > 1]
        if not groups:
            raise ModelError(f"'{base.name}' wrote too few usable titles to learn a ranker from.")

        _copy_model(base, folder)
        fit_ranking(groups, SIGNALS).save(folder / RANKER)
        _fit_relevance(pairs, criteria).save(folder / FIT)
        fields.save(folder)
        _publish(base, folder, corpus, pairs)
        remove(folder / POOLS)


def unseen_pairs(pairs: Sequence[Pair], base: ModelFolder, limit: int, seed: int) -> list[Pair]:
    """A ranker must meet the generator and its word model as users do: on texts new to them."""
    learnt = np.concatenate([load_seen(base, "generator"), load_seen(base, "words")])
    seen = np.isin(fingerprints(pair.text for pair in pairs), learnt)
    unseen = [pair for pair, is_seen in zip(pairs, seen, strict=True) if not is_seen]
    if len(unseen) < _LEAST_PAIRS:
        raise InputError(
            f"A ranker needs at least {_LEAST_PAIRS} training pairs that '{base.name}' hasn't "
            f"seen, and the corpus has {len(unseen)}: train the generator with --reserve."
        )
    return sample(unseen, limit, seed)


def identities(base: ModelFolder) -> list[str]:
    """The model with its settings, and then as earlier releases had it."""
    return [f"{revision} {dict(base.overrides)}" for revision in base.revisions]


def graded(
    pairs: Sequence[Pair], pools: Sequence[FirstPool], model: Model
) -> list[tuple[list[str], Group]]:
    """For each text, the titles that pass the checks, their signals and their gains.

    A title's gain is three parts ROUGE-1 to one part ROUGE-2, against the author's.
    """
    rouge, criteria = Rouge(names=("rouge1", "rouge2")), model.checker.criteria
    found: list[tuple[list[str], Group]] = []
    for pair, (passage, pool) in zip(pairs, pools, strict=True):
        source = Source(pair.text, model.language, read=passage.text)
        name = source.head.name if model.offers_names else None
        expanded = expand(source, pool, Options(), name, criteria.lexicon)
        passed = check(source, expanded, criteria, Refusals())
        signals = signals_of(source, passed, pool, criteria.word_model)
        described = {c.title: row for c, row in zip(passed, signals, strict=True)}
        scores = (rouge.score(title, pair.title) for title in described)
        gains = [0.75 * score["rouge1"] + 0.25 * score["rouge2"] for score in scores]
        found.append((list(described), (list(described.values()), gains)))
    return found


def _fit_relevance(pairs: Sequence[Pair], criteria: Criteria) -> Linear:
    own: list[Signals] = []
    others: list[Signals] = []
    for pair, other in zip(pairs, lookalikes(pairs), strict=True):
        fit = Fit(Source(pair.text), criteria.lexicon, criteria.word_model)
        own.append(fit.signals(pair.title))
        others.append(fit.signals(other))
    return fit_logistic(own, others, FIT_SIGNALS)


def _copy_model(base: ModelFolder, folder: Path) -> None:
    others = shutil.ignore_patterns(MANIFEST, CARD, ".*")
    with writing(folder):
        shutil.copytree(
            base.files, folder, ignore=others, copy_function=shutil.copyfile, dirs_exist_ok=True
        )


def _publish(base: ModelFolder, folder: Path, corpus: Corpus, pairs: Sequence[Pair]) -> None:
    groups = {name: load_seen(base, name) for name in ("generator", "words")}
    save_seen(folder, **groups, ranker=fingerprints(pair.text for pair in pairs))
    ranker = {"corpus": corpus.path.resolve().name, "pairs": len(pairs)}
    manifest = replace(
        base.manifest,
        settings=vars(base.settings(GeneratorSettings)) | {"ranker": True},
        training=base.manifest.training | {"ranker": ranker},
    )
    publish(folder, manifest)
