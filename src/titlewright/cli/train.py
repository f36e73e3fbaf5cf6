"""`titlewright train`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from titlewright.cli import flags
from titlewright.cli.console import resumable, tell
from titlewright.errors import UsageError, needing
from titlewright.generators.channel.settings import ChannelSettings
from titlewright.loading.settings import (
    BART_BASE,
    MINILM,
    ROBERTA_BASE,
    OrderedSettings,
    revision_of,
)
from titlewright.training.presets import PRESETS
from titlewright.training.recipe import Recipe

if TYPE_CHECKING:
    from titlewright.training.generator import TrainingRun

app = typer.Typer(no_args_is_help=True, help="Train a model on a corpus.", rich_markup_mode=None)

Reserve = Annotated[int, Option(min=0, metavar="N", help="Leave out the last N training pairs.")]
Credits = Annotated[
    list[str] | None, Option("--credit", metavar="TEXT", help="A data credit for the card.")
]
Bfloat16 = Annotated[
    bool, Option("--bfloat16", help="Mixed precision: faster where the hardware has it.")
]
Device = Annotated[Literal["auto", "cpu", "cuda"], Option(help="Where to train.")]
StagePairs = Annotated[
    int | None, Option(min=1, metavar="N", help="This stage's pairs. Default: the preset's.")
]
RayWorkers = Annotated[
    int | None, Option(min=1, metavar="N", help="With --ray. Default: one for each node or GPU.")
]
SaveEvery = Annotated[float, Option(min=0, metavar="SECONDS", help="The time between checkpoints.")]


@contextmanager
def _placed(
    run: "TrainingRun", address: str | None, workers: int | None
) -> Iterator["TrainingRun"]:
    """With an address, the run's networks learn on Ray, and the rest happens on this CPU."""
    if address is None:
        if workers:
            raise UsageError("--workers counts Ray's workers: add --ray, or leave it out.")
        yield run
        return
    with needing("ray"):
        from titlewright.cluster.connection import connected
        from titlewright.cluster.training import Training

    trainer = Training(workers, "cuda" if run.device == "cuda" else "cpu")
    with connected(address):
        yield replace(run, device="cpu", trainer=trainer)


@app.command()
def generator(
    corpus: flags.Corpus,
    folder: flags.Folder,
    base: Annotated[
        str,
        Option(metavar="MODEL", help="A Hugging Face model, or a generator to go on from."),
    ] = BART_BASE,
    limit: flags.Limit = None,
    reserve: Reserve = 0,
    balance: Annotated[
        str | None, Option(metavar="C", help="Spread --limit evenly over this column's values.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Fine-tune all weights, not a LoRA adapter.")
    ] = False,
    rank: Annotated[
        int, Option(min=1, help="The adapter's rank; alpha is twice this.")
    ] = Recipe.rank,
    frozen_layers: Annotated[
        int, Option(min=0, help="Leave this many of the lowest layers as they are.")
    ] = Recipe.frozen_layers,
    learning_rate: Annotated[
        float | None, Option(min=0, help="Default: 5e-4, or 5e-5 with --full.")
    ] = None,
    batch_size: Annotated[
        int | None, Option(min=1, help="Pairs a step. Default: 8, or 32 on a GPU.")
    ] = None,
    epochs: Annotated[int, Option(min=1, help="Passes over the pairs.")] = Recipe.epochs,
    input_tokens: Annotated[
        int, Option(min=16, help="Cut training texts at this many tokens.")
    ] = Recipe.input_tokens,
    short_share: Annotated[
        float, Option(min=0, max=1, help="Train this first share of the run on shortened texts.")
    ] = Recipe.short_share,
    short_tokens: Annotated[
        int, Option(min=16, help="The length of a shortened text.")
    ] = Recipe.short_tokens,
    prompt: Annotated[str, Option(metavar="TEXT", help="Text to put before every input.")] = "",
    briefs: Annotated[
        bool, Option("--briefs", help="Teach kinds of title, lengths, terms and drafts.")
    ] = False,
    dropout: Annotated[
        bool, Option("--dropout", help="Use dropout, for runs of many passes.")
    ] = False,
    bfloat16: Bfloat16 = False,
    device: Device = "auto",
    ray: flags.Ray = None,
    workers: RayWorkers = None,
    save_every: SaveEvery = 120,
    resume: flags.Resume = False,
    seed: flags.Seed = 0,
    credit: Credits = None,
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Fine-tune an encoder-decoder or a decoder-only model to write titles."""
    from titlewright.corpus.splits import Corpus

    with needing("train"):
        from titlewright.training.generator import TrainingRun, train_generator, usual_batch_size

    usual_rate = Recipe.learning_rate / (10 if full else 1)
    recipe = Recipe(
        full=full,
        rank=rank,
        alpha=2 * rank,
        frozen_layers=frozen_layers,
        learning_rate=usual_rate if learning_rate is None else learning_rate,
        batch_size=batch_size
        or usual_batch_size(folder, "cpu" if ray and device == "auto" else device),
        epochs=epochs,
        dropout=dropout,
        bfloat16=bfloat16,
        input_tokens=input_tokens,
        short_share=short_share,
        short_tokens=short_tokens,
        prompt=prompt,
        briefs=briefs,
        seed=seed,
    )
    run = TrainingRun(
        corpus=Corpus(corpus, text_column, title_column, balance),
        folder=folder,
        base=base,
        limit=limit,
        reserve=reserve,
        credits=credit or (),
        resume=resume,
        device=device,
        save_seconds=save_every,
    )
    with resumable(), _placed(run, ray, workers) as run:
        train_generator(run, recipe)
    _ready(folder)


@app.command()
def channel(
    corpus: flags.Corpus,
    folder: flags.Folder,
    limit: flags.Limit = None,
    reserve: Reserve = 0,
    divide: Annotated[
        bool, Option(help="Divide the title model by its unigram probabilities.")
    ] = True,
    distil: Annotated[bool, Option(help="Weight the text's words by tf·idf, not by tf.")] = True,
    copy: Annotated[bool, Option(help="Copy words and phrases of the text: our extension.")] = True,
    resume: Annotated[
        bool, Option("--resume", help="Start again, unless the folder holds a finished model.")
    ] = False,
    seed: flags.Seed = 0,
    credit: Credits = None,
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Fit a noisy-channel model, in any language, without torch."""
    from titlewright.corpus.sampling import sample
    from titlewright.corpus.splits import Corpus
    from titlewright.loading.folders import MANIFEST
    from titlewright.training.channel import train_channel

    if not (resume and (folder / MANIFEST).exists()):
        pairs = Corpus(corpus, text_column, title_column).training_pairs(reserve)
        settings = ChannelSettings(
            divide=float(divide), distil=float(distil), copy=ChannelSettings.copy * copy
        )
        chosen = sample(pairs, limit, seed) if limit else pairs
        train_channel(chosen, folder, settings, corpus=corpus.resolve().name, credits=credit or ())
    _ready(folder)


@app.command()
def ranker(
    corpus: flags.Corpus,
    folder: flags.Folder,
    base: Annotated[
        str, Option(metavar="MODEL", help="The generator whose titles are to be ranked.")
    ] = "science",
    limit: Annotated[int, Option(min=20, metavar="N", help="Use at most this many pairs.")] = 2000,
    by: Annotated[
        str, Option(metavar="C", help="The column that names a record's field.")
    ] = "field",
    resume: flags.Resume = False,
    seed: flags.Seed = 0,
    workers: flags.Workers = None,
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Learn to choose among a generator's titles, from pairs that it hasn't seen."""
    from titlewright.corpus.splits import Corpus
    from titlewright.loading.folders import open_model
    from titlewright.runtime.cores import worker_count
    from titlewright.training.ranker import train_ranker

    with resumable():
        train_ranker(
            Corpus(corpus, text_column, title_column, by),
            folder,
            open_model(base),
            limit=limit,
            resume=resume,
            seed=seed,
            workers=worker_count(workers),
        )
    _ready(folder)


@app.command()
def ordered(
    corpus: flags.Corpus,
    folder: flags.Folder,
    preset: Annotated[
        Literal["laptop", "paper"], Option(help="The budget. The paper's needs a GPU.")
    ] = "laptop",
    base: Annotated[str, Option(metavar="MODEL", help="The generator's base.")] = BART_BASE,
    encoder: Annotated[
        str, Option(metavar="MODEL", help="A BERT or RoBERTa for selecting and ordering.")
    ] = ROBERTA_BASE,
    embedder: Annotated[str, Option(metavar="MODEL", help="KeyBERT's model.")] = MINILM,
    order: Annotated[
        Literal["learned", "original", "random"], Option(help="How kept sentences are ordered.")
    ] = "learned",
    sentences: Annotated[int, Option(min=1, max=100, metavar="K", help="How many to keep.")] = 7,
    joint: Annotated[
        bool | None,
        Option(
            "--joint/--staged", help="One loss for scorer and generator. Default: the preset's."
        ),
    ] = None,
    limit: flags.Limit = None,
    selector_pairs: StagePairs = None,
    scorer_pairs: StagePairs = None,
    generator_pairs: StagePairs = None,
    training_orders: Annotated[
        int | None,
        Option(min=1, metavar="N", help="The orders that a generator's pair is the best of."),
    ] = None,
    reserve: Reserve = 0,
    work: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the stages' work here, for other runs too.")
    ] = None,
    bfloat16: Bfloat16 = False,
    device: Device = "auto",
    ray: flags.Ray = None,
    workers: RayWorkers = None,
    save_every: SaveEvery = 120,
    resume: flags.Resume = False,
    seed: flags.Seed = 0,
    credit: Credits = None,
    text_column: flags.TextColumn = None,
    title_column: flags.TitleColumn = None,
) -> None:
    """Train the method of Khuu et al.: select sentences, order them, generate."""
    from titlewright.corpus.splits import Corpus

    with needing("train"):
        from titlewright.training.generator import TrainingRun
        from titlewright.training.ordered import OrderedPlan, train_ordered

    budget = PRESETS[preset]
    plan = OrderedPlan(
        preset=replace(
            budget,
            selector_pairs=selector_pairs or budget.selector_pairs,
            scorer_pairs=scorer_pairs or budget.scorer_pairs,
            generator_pairs=generator_pairs or limit or budget.generator_pairs,
            training_orders=training_orders or budget.training_orders,
            selector=replace(budget.selector, bfloat16=bfloat16, seed=seed),
            generator=replace(budget.generator, bfloat16=bfloat16, seed=seed),
            joint=budget.joint if joint is None else joint,
        ),
        settings=OrderedSettings(
            encoder=encoder, encoder_revision=revision_of(encoder), order=order, sentences=sentences
        ),
        embedder=(embedder, revision_of(embedder)),
        work=work,
    )
    run = TrainingRun(
        corpus=Corpus(corpus, text_column, title_column),
        folder=folder,
        base=base,
        limit=limit or plan.preset.most_pairs,
        reserve=reserve,
        credits=credit or (),
        resume=resume,
        device=device,
        save_seconds=save_every,
    )
    with resumable(), _placed(run, ray, workers) as run:
        train_ordered(run, plan)
    _ready(folder)


def _ready(folder: Path) -> None:
    tell(f"The model is ready. Use it with --model {folder}.")
