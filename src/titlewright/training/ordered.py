"""`train ordered`: labels, the selector, the order scorer, and the generator behind them."""

import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from titlewright.corpus.splits import Pair
from titlewright.errors import InputError
from titlewright.files import make_folder, remove, replacing
from titlewright.neural.ordering import Scorer, in_order, random_order
from titlewright.neural.selection import SELECTOR, open_encoder, sentences_of
from titlewright.neural.settings import OrderedSettings
from titlewright.statistical.arrays import Array
from titlewright.store import Manifest
from titlewright.training.generator import Front, Run, train_generator
from titlewright.training.labels import Labeller
from titlewright.training.presets import Preset
from titlewright.training.scorer import Head, Joint, Ordered, as_scorer, fit_head, kendall_tau
from titlewright.training.selector import Labelled, rank_correlation, train_selector
from titlewright.training.shelf import Shelf
from titlewright.training.stages import Stages, metered

SHELF = "shelf.sqlite"
_SEEDS = 5
_HELD_OUT_ORDERS = 30
_OWN_SETTINGS = ("encoder", "encoder_revision", "sentences", "orders", "order", "selector_scale")

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Plan:
    preset: Preset
    settings: OrderedSettings
    #: The name and revision of KeyBERT's sentence embedder.
    embedder: tuple[str, str]
    #: Where the stages keep their work, for other runs too. By default it goes when this one ends.
    work: Path | None = None


def train_ordered(run: Run, plan: Plan) -> None:
    work = plan.work or run.folder / ".work"
    train_generator(run, plan.preset.generator, _Stages(run, plan, work))
    if not plan.work:
        remove(work)


class _Stages(Front):
    """Everything that an ordered model has before its generator."""

    def __init__(self, run: Run, plan: Plan, work: Path) -> None:
        self._run, self._plan, self._work = run, plan, work
        self._preset, self._seed = plan.preset, plan.preset.generator.seed
        self._learns_order = plan.settings.order == "learned"
        self._joint = plan.preset.joint and self._learns_order
        self._facts: dict[str, Any] = {}
        self._heads: list[Head] = []

    def fit(self, pairs: Sequence[Pair], validation: Sequence[Pair], device: str) -> None:
        make_folder(self._work)
        recipe, shelf = self._preset.selector, Shelf(self._work / SHELF)
        settings = replace(self._plan.settings, selector_scale=recipe.alpha / recipe.rank)
        encoder = open_encoder(settings, workers=None, device="cpu")  # refuses a wrong one at once
        self._settings = replace(settings, encoder=encoder.name, encoder_revision=encoder.revision)
        labeller = Labeller(*self._plan.embedder, shelf)
        chosen, held_out = pairs[: self._preset.selector_pairs], labeller.labels(validation)
        self._selector = train_selector(
            _labelled(chosen, labeller.labels(chosen)),
            _labelled(validation, held_out),
            self._settings,
            recipe,
            self._work,
            device=device,
            save_seconds=self._run.save_seconds,
        )
        self._stages = Stages(self._selector, self._settings, shelf, device)
        scores = [self._stages.scores(pair.text) for pair in validation]
        self._facts["selector"] = {
            "pairs": len(chosen),
            "recipe": asdict(recipe),
            "validation_spearman": rank_correlation(scores, held_out),
        }
        if self._learns_order:
            self._held_out = self._supervised(validation[:_HELD_OUT_ORDERS], settings.orders)
        if self._learns_order and not self._joint:
            self._fit_scorer(pairs[: self._preset.scorer_pairs])

    def _fit_scorer(self, pairs: Sequence[Pair]) -> None:
        texts = [t for t in self._supervised(pairs, self._settings.orders) if len(t.proxies) > 1]
        if not texts:
            raise InputError("No text has two sentences, so no order can be learnt.")
        log.info("Training the order scorer on %d texts.", len(texts))
        self._heads = [fit_head(texts, self._seed * _SEEDS + i) for i in range(_SEEDS)]
        self._facts["scorer"] = {"pairs": len(texts)}

    def _supervised(self, pairs: Sequence[Pair], limit: int) -> list[Ordered]:
        return [self._stages.supervised(pair, limit) for pair in metered("Encoding orders", pairs)]

    def texts(self, pairs: Sequence[Pair]) -> list[Pair]:
        scorer = as_scorer(self._heads) if self._heads and not self._joint else None
        return [replace(p, text=self._text(p.text, scorer)) for p in metered("Arranging", pairs)]

    def _text(self, text: str, scorer: Scorer | None) -> str:
        if self._settings.order == "random":
            return in_order(kept := self._stages.kept(text), random_order(kept))
        choices = self._stages.choices(text, self._preset.training_orders if scorer else 1)
        if not scorer or len(choices) == 1:
            return choices[0]
        states = self._stages.states(choices, self._settings.precision)
        return choices[int(scorer.scores(states).argmax())]

    def companion(self, pairs: Sequence[Pair], tokens: Callable[[str], list[int]]) -> Joint | None:
        if not self._joint:
            return None
        limit = self._preset.training_orders
        texts = self._supervised(pairs, limit)
        sources = [list(map(tokens, self._stages.choices(pair.text, limit))) for pair in pairs]
        self._heads = [Head(texts, self._seed)]
        self._facts["scorer"] = {"pairs": len(texts), "joint": True}
        return Joint(self._heads[0], texts, sources)

    def finish(self, folder: Path, manifest: Manifest) -> Manifest:
        with replacing(folder / SELECTOR) as draft:
            shutil.copyfile(self._selector, draft)
        if self._heads:
            (scorer := as_scorer(self._heads)).save(folder)
            taus = [kendall_tau(scorer, head, self._held_out) for head in range(len(scorer))]
            self._facts["scorer"]["validation_kendall"] = taus
        own = {name: getattr(self._settings, name) for name in _OWN_SETTINGS}
        return replace(
            manifest,
            kind="ordered",
            description=f"Select, order, generate: {manifest.description}",
            settings=manifest.settings | own | {"beam": 4, "patience": 1},  # as published
            training=manifest.training | self._facts,
        )


def _labelled(pairs: Sequence[Pair], labels: Sequence[Array]) -> Labelled:
    return [
        (sentence, float(label))
        for pair, found in zip(pairs, labels, strict=True)
        for sentence, label in zip(sentences_of(pair.text)[0], found, strict=False)
    ]
