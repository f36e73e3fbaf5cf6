"""`train generator`: from a corpus to a model folder."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
import transformers

from titlewright.corpus.cards import has_work_left, is_english, language_of, publish, usual_case
from titlewright.corpus.sampling import sample
from titlewright.corpus.seen import fingerprints, save_seen
from titlewright.corpus.splits import Corpus, Pair
from titlewright.errors import InputError, UsageError
from titlewright.loading.brief_format import EMBEDDINGS
from titlewright.loading.folders import CHECKPOINT, Manifest
from titlewright.loading.settings import BART_BASE, GeneratorSettings
from titlewright.runtime.digests import digest
from titlewright.runtime.files import exclusively, make_folder, remove_drafts
from titlewright.text.lexicon import Lexicon
from titlewright.training.base import Base, load_base
from titlewright.training.briefs.examples import briefed, with_rare_kinds
from titlewright.training.briefs.tokens import add_brief_tokens
from titlewright.training.examples import (
    batches_of_like_length,
    encode,
    source_tokens,
    training_batches,
)
from titlewright.training.export import export, title_prefix
from titlewright.training.loop import (
    AuxiliaryLoss,
    Loop,
    Progress,
    Trainer,
    TrainingData,
    saved_progress,
)
from titlewright.training.network import prepare
from titlewright.training.recipe import Recipe
from titlewright.training.word_model import fit_word_model

_VALIDATION_PAIRS = 100
_WORD_MODEL_PAIRS = 20_000
_GPU_BATCH = 32
_TITLE_CUE = "\nTitle:"

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class TrainingRun:
    """What to train on, and how to run; `Recipe` holds how to learn."""

    corpus: Corpus
    folder: Path
    base: str = BART_BASE
    limit: int | None = None
    reserve: int = 0
    credits: Sequence[str] = ()
    resume: bool = False
    device: str = "auto"
    save_seconds: float = 120
    trainer: Trainer = Loop.run


class Preprocessor:
    """What stands between a text and the generator. This one leaves the text as it is."""

    def fit(self, pairs: list[Pair], validation: Sequence[Pair], device: str) -> list[Pair]:
        """Learn whatever `texts` needs, and return the pairs that the generator is to learn."""
        return pairs

    def texts(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The pairs, with the texts that the generator is to read."""
        return list(pairs)

    def auxiliary(
        self, pairs: Sequence[Pair], tokens: Callable[[str], list[int]]
    ) -> AuxiliaryLoss | None:
        return None

    def finish(self, folder: Path, manifest: Manifest) -> Manifest:
        return manifest


def train_generator(
    run: TrainingRun, recipe: Recipe, preprocessor: Preprocessor | None = None
) -> None:
    preprocessor = preprocessor or Preprocessor()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = _device(run.device)
    pairs = run.corpus.training_pairs(run.reserve)
    make_folder(run.folder)
    with exclusively(run.folder / ".lock", run.folder):
        remove_drafts(run.folder / CHECKPOINT)
        if not has_work_left(run.folder / CHECKPOINT, resume=run.resume):
            return
        base = load_base(run.base)
        if (run.folder / CHECKPOINT).exists():
            base.as_it_was(saved_progress(run.folder / CHECKPOINT).run.get("base"))
        recipe = _fitted(recipe, base)
        chosen = _unseen_first(pairs, base, run.limit, recipe.seed)
        if recipe.briefs:
            _refuse_briefs_unless_possible(recipe, base, pairs)
            chosen = with_rare_kinds(chosen, pairs, recipe.seed)
        validation = _validation_pairs(run, pairs, chosen)
        chosen = preprocessor.fit(chosen, validation, device)
        prepare(base.model, recipe, base.adapter)
        if recipe.briefs:
            add_brief_tokens(base.model, base.tokenizer, base.adapter.get(EMBEDDINGS))
        base.model.to(device)
        progress = _learn(run, recipe, base, chosen, validation, preprocessor)
        manifest = _save(run, recipe, base, pairs, chosen, progress)
        publish(run.folder, preprocessor.finish(run.folder, manifest))
        (run.folder / CHECKPOINT).unlink()


def _refuse_briefs_unless_possible(recipe: Recipe, base: Base, pairs: list[Pair]) -> None:
    if base.model.config.model_type != "bart" or recipe.full:
        raise UsageError("--briefs needs a BART as its base, and can't go with --full.")
    if not is_english(pairs):
        raise UsageError("--briefs needs an English corpus, whose kinds of title it can tell.")


def _device(name: str) -> str:
    if name == "cuda" and not torch.cuda.is_available():
        raise UsageError("There is no CUDA device that torch can use: leave out --device cuda.")
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"


def usual_batch_size(folder: Path, device: str) -> int:
    """Larger on a GPU. A run that resumes keeps the size that it began with."""
    if (folder / CHECKPOINT).exists():
        return int(
            str(saved_progress(folder / CHECKPOINT).run.get("batch_size", Recipe.batch_size))
        )
    on_gpu = device == "cuda" or (device == "auto" and torch.cuda.is_available())
    return _GPU_BATCH if on_gpu else Recipe.batch_size


def _fitted(recipe: Recipe, base: Base) -> Recipe:
    """The recipe, with what the base model or its adapter dictates."""
    recipe = replace(recipe, title_tokens=min(recipe.title_tokens, _positions(base) // 2))
    recipe = replace(
        recipe,
        input_tokens=min(recipe.input_tokens, _room(base, recipe)),
        suffix="" if base.model.config.is_encoder_decoder else _TITLE_CUE,
    )
    if base.settings:
        recipe = replace(recipe, prompt=recipe.prompt or base.settings.prompt)
        if base.adapter:
            rank = next(len(w) for name, w in base.adapter.items() if name.endswith("lora_A"))
            recipe = replace(recipe, rank=rank, alpha=round(base.settings.adapter_scale * rank))
    return recipe


def _positions(base: Base) -> int:
    return int(getattr(base.model.config, "max_position_embeddings", 1_000_000))


def _room(base: Base, recipe: Recipe) -> int:
    """The most tokens of a text. A decoder-only model keeps its title in the same window."""
    return _positions(base) - recipe.title_tokens * (not base.model.config.is_encoder_decoder)


def _unseen_first(pairs: list[Pair], base: Base, limit: int | None, seed: int) -> list[Pair]:
    """Going on from a model, `limit` is spent on pairs that it hasn't seen while there are any."""
    if not base.seen.size:
        return sample(pairs, limit, seed)
    seen = np.isin(fingerprints(pair.text for pair in pairs), base.seen)
    new, old = ([p for p, s in zip(pairs, seen, strict=True) if s == wanted] for wanted in (0, 1))
    return (sample(new, None, seed) + sample(old, None, seed))[:limit]


def _validation_pairs(run: TrainingRun, pairs: list[Pair], chosen: list[Pair]) -> list[Pair]:
    """From the validation split, or else from pairs that are then taken out of `chosen`."""
    if run.corpus.has("validation"):
        return sample(run.corpus.pairs("validation"), _VALIDATION_PAIRS, 0)
    used = set(chosen)
    spare = [pair for pair in pairs if pair not in used][:_VALIDATION_PAIRS]
    if not spare and len(chosen) > 1:
        spare = [chosen.pop() for _ in range(min(_VALIDATION_PAIRS, max(1, len(chosen) // 20)))]
        log.info("The corpus has no validation split: %d pairs are held out.", len(spare))
    return spare


def _learn(
    run: TrainingRun,
    recipe: Recipe,
    base: Base,
    pairs: list[Pair],
    validation: list[Pair],
    preprocessor: Preprocessor,
) -> Progress:
    texts = preprocessor.texts(pairs)
    checkpoint = run.folder / CHECKPOINT
    identity = recipe.stored() | {
        "base": base.source | {"adapter": base.adapter_digest},
        "pairs": digest(*(f"{pair.title}\n{pair.text}" for pair in texts)),
    }
    progress = saved_progress(checkpoint) if checkpoint.exists() else Progress(identity)
    began = progress.run
    if changed := [key for key in identity | began if began.get(key) != identity.get(key)]:
        raise InputError(f"Can't resume {run.folder}: it began with other {', '.join(changed)}.")
    auxiliary = preprocessor.auxiliary(
        pairs, lambda text: source_tokens(text, base.tokenizer, recipe)
    )
    held_out = [
        encode(pair.text, pair, base.tokenizer, recipe) for pair in preprocessor.texts(validation)
    ]
    log.info("Training on %d pairs.", len(pairs))
    teach = partial(briefed, vocabulary=base.model.config.vocab_size) if recipe.briefs else encode
    batches = training_batches(texts, base.tokenizer, recipe, teach)
    data = TrainingData(batches, batches_of_like_length(held_out, 4), checkpoint, run.save_seconds)
    run.trainer(Loop(base.model, recipe, progress, auxiliary=auxiliary), data)
    return progress


def _save(
    run: TrainingRun,
    recipe: Recipe,
    base: Base,
    pairs: list[Pair],
    chosen: list[Pair],
    progress: Progress,
) -> Manifest:
    log.info("Fitting the word model.")
    lexicon = Lexicon.fit((pair.title, pair.text) for pair in pairs)
    lexicon.save(run.folder)
    sampled = sample(pairs, _WORD_MODEL_PAIRS, recipe.seed)
    fit_word_model(sampled, lexicon, recipe.seed).save(run.folder)
    learnt = np.union1d(base.seen, fingerprints(pair.text for pair in chosen))
    counted = np.setdiff1d(fingerprints(pair.text for pair in pairs), learnt)
    save_seen(run.folder, generator=learnt, words=counted)

    settings = GeneratorSettings(
        window=min(max(recipe.input_tokens, GeneratorSettings.window), _room(base, recipe)),
        title_tokens=recipe.title_tokens,
        case=usual_case(pairs),
        prompt=recipe.prompt,
        suffix=recipe.suffix,
        decoder_only=not base.model.config.is_encoder_decoder,
        prefix=title_prefix(base),
        adapter_scale=recipe.alpha / recipe.rank,
        briefs=recipe.briefs,
    )
    export(base, run.folder)
    training = {
        "corpus": run.corpus.path.resolve().name,
        "pairs": len(learnt),
        "recipe": asdict(recipe),
        "validation_loss": progress.curve,
    }
    return Manifest(
        kind="generator",
        language=language_of(pairs),
        description=f"{base.source['name']}, fine-tuned on {len(learnt):,} titles.",
        base=base.source,
        settings=asdict(settings),
        training=training,
        credits=list(dict.fromkeys([*base.credits, *run.credits])),
    )
