"""`train ordered`: labels, the selector, the order scorer, and the generator behind them."""

import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from titlewright.corpus.splits import Pair
from titlewright.errors import InputError
from titlewright.loading.folders import Manifest
from titlewright.loading.settings import OrderedSettings
from titlewright.runtime.arrays import Array
from titlewright.runtime.files import make_folder, remove, replacing
from titlewright.selection.ordering import FAST_SCORER, SCORER, Scorer, in_order, random_order
from titlewright.selection.selector import SELECTOR, open_encoder, sentences_of
from titlewright.training.feature_cache import FeatureCache
from titlewright.training.generator import Preprocessor, TrainingRun, train_generator
from titlewright.training.labels import Labeller
from titlewright.training.presets import Preset
from titlewright.training.scorer import Head, Joint, Ordered, as_scorer, fit_head, kendall_tau
from titlewright.training.selector import Labelled, rank_correlation, train_selector
from titlewright.training.stages import Stages, metered

FEATURE_CACHE = "shelf.sqlite"
_SEEDS = 5
_HELD_OUT_ORDERS = 30
# The most texts that the fast scorer learns from in a joint run, which holds them all in memory.
_FAST_TEXTS = 2000
_PUBLISHED_SEARCH = {"beam": 4, "patience": 1, "fast_beam": 4}
_OWN_SETTINGS = ("encoder", "encoder_revision", "sentences", "orders", "order", "selector_scale")

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class OrderedPlan:
    preset: Preset
    settings: OrderedSettings
    #: The name and revision of KeyBERT's sentence embedder.
    embedder: tuple[str, str]
    #: Where the stages keep their work, for other runs too. By default it goes when this one ends.
    work: Path | None = None


def train_ordered(run: TrainingRun, plan: OrderedPlan) -> None:
    work = plan.work or run.folder / ".work"
    train_generator(run, plan.preset.generator, _Stages(run, plan, work))
    if not plan.work:
        remove(work)


class _Stages(Preprocessor):
    """Everything that an ordered model has before its generator."""

    def __init__(self, run: TrainingRun, plan: OrderedPlan, work: Path) -> None:
        self._run, self._plan, self._work = run, plan, work
        self._preset, self._seed = plan.preset, plan.preset.generator.seed
        self._learns_order = plan.settings.order == "learned"
        self._joint = plan.preset.joint and self._learns_order
        self._facts: dict[str, Any] = {}
        self._heads: list[Head] = []
        self._fast_heads: list[Head] = []

    def fit(self, pairs: list[Pair], validation: Sequence[Pair], device: str) -> list[Pair]:
        make_folder(self._work)
        recipe, cache = self._preset.selector, FeatureCache(self._work / FEATURE_CACHE)
        settings = replace(self._plan.settings, selector_scale=recipe.alpha / recipe.rank)
        # Opened first, so that an unusable encoder is refused before any slow work.
        encoder = open_encoder(settings, workers=None, device="cpu")
        self._settings = replace(settings, encoder=encoder.name, encoder_revision=encoder.revision)
        labeller = Labeller(*self._plan.embedder, cache)
        chosen, held_out = pairs[: self._preset.selector_pairs], labeller.labels(validation)
        self._selector = train_selector(
            _labelled(chosen, labeller.labels(chosen)),
            _labelled(validation, held_out),
            self._settings,
            recipe,
            self._work,
            device=device,
            save_seconds=self._run.save_seconds,
            trainer=self._run.trainer,
        )
        self._stages = Stages(self._selector, self._settings, cache, device)
        scores = [self._stages.scores(pair.text) for pair in validation]
        self._facts["selector"] = {
            "pairs": len(chosen),
            "recipe": asdict(recipe),
            "validation_spearman": rank_correlation(scores, held_out),
        }
        if self._learns_order:
            count = min(_HELD_OUT_ORDERS, 1 + (self._preset.scorer_pairs or len(pairs)) // 10)
            self._held_out = self._supervised(validation[:count], settings.orders)
            self._fast_held_out = self._pooled(validation, self._held_out)
        if self._learns_order and not self._joint:
            self._fit_scorer(pairs[: self._preset.scorer_pairs])
        return pairs[: self._preset.generator_pairs]

    def _fit_scorer(self, pairs: Sequence[Pair]) -> None:
        texts = self._supervised(pairs, self._settings.orders)
        log.info("Training the order scorers on %d texts.", len(texts))
        self._heads = self._fitted(texts, _SEEDS)
        self._fast_heads = self._fitted(self._pooled(pairs, texts), _SEEDS)
        self._facts["scorer"] = {"pairs": len(texts)}

    def _fitted(self, texts: Sequence[Ordered], seeds: int) -> list[Head]:
        if not (telling := [text for text in texts if len(text.proxies) > 1]):
            raise InputError("No text has two sentences, so no order can be learnt.")
        return [fit_head(telling, self._seed * _SEEDS + i) for i in range(seeds)]

    def _pooled(self, pairs: Sequence[Pair], texts: Sequence[Ordered]) -> list[Ordered]:
        """`texts`, which are of the first `pairs`, with the fast scorer's states."""
        return [
            replace(text, states=self._stages.pooled(pair.text, len(text.proxies)))
            for pair, text in zip(pairs, texts, strict=False)
        ]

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

    def auxiliary(self, pairs: Sequence[Pair], tokens: Callable[[str], list[int]]) -> Joint | None:
        if not self._joint:
            return None
        limit = self._preset.training_orders
        texts = self._supervised(pairs, limit)
        sources = [list(map(tokens, self._stages.choices(pair.text, limit))) for pair in pairs]
        self._heads = [Head(texts, self._seed)]
        self._fast_heads = self._fitted(self._pooled(pairs, texts[:_FAST_TEXTS]), 1)
        self._facts["scorer"] = {"pairs": len(texts), "joint": True}
        return Joint(self._heads[0], texts, sources)

    def finish(self, folder: Path, manifest: Manifest) -> Manifest:
        with replacing(folder / SELECTOR) as draft:
            shutil.copyfile(self._selector, draft)
        if self._heads:
            self._facts["scorer"] |= {
                "validation_kendall": _saved(self._heads, folder / SCORER, self._held_out),
                "fast_validation_kendall": _saved(
                    self._fast_heads, folder / FAST_SCORER, self._fast_held_out
                ),
            }
        own = {name: getattr(self._settings, name) for name in _OWN_SETTINGS}
        return replace(
            manifest,
            kind="ordered",
            description=f"Select, order, generate: {manifest.description}",
            settings=manifest.settings | own | _PUBLISHED_SEARCH,
            training=manifest.training | self._facts,
        )


def _saved(heads: Sequence[Head], file: Path, held_out: Sequence[Ordered]) -> list[float | None]:
    """Save a scorer, and return each head's Kendall tau."""
    (scorer := as_scorer(heads)).save(file)
    return [kendall_tau(scorer, head, held_out) for head in range(len(scorer))]


def _labelled(pairs: Sequence[Pair], labels: Sequence[Array]) -> Labelled:
    return [
        (sentence, float(label))
        for pair, found in zip(pairs, labels, strict=True)
        for sentence, label in zip(sentences_of(pair.text)[0], found, strict=False)
    ]
