"""Title-text pairs as batches of token ids, in an order that the seed fixes."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from transformers import PreTrainedTokenizerBase

from titlewright.corpus.splits import Pair
from titlewright.text.casing import sentence_case
from titlewright.text.sentences import split_sentences
from titlewright.text.spellings import Spellings
from titlewright.text.words import content_words
from titlewright.training.recipe import Recipe

# Batches are made of like lengths among this many batches' worth of examples.
_SORTED_BATCHES = 32


@dataclass(frozen=True)
class Example:
    source: list[int]
    target: list[int]
    #: In place of a target: the score that a selector should give.
    label: float = 0.0
    #: The place of its pair among the training pairs.
    number: int = 0
    #: Other titles for the same source, each behind its brief.
    others: tuple[list[int], ...] = ()


Batch = list[Example]
#: Makes the example for a pair, given the text that the model is to read.
Encode = Callable[[str, Pair, PreTrainedTokenizerBase, Recipe], Example]


def training_batches(
    pairs: Sequence[Pair], tokenizer: PreTrainedTokenizerBase, recipe: Recipe, teach: Encode
) -> list[Batch]:
    """Every batch of the run. The first `short_share` of the examples have shortened texts."""
    rng = random.Random(recipe.seed)
    stream = [i for _ in range(recipe.epochs) for i in rng.sample(range(len(pairs)), len(pairs))]
    shortened = round(len(stream) * recipe.short_share)
    examples = []
    for place, number in enumerate(stream):
        pair = pairs[number]
        text = shorten(pair, tokenizer, recipe.short_tokens) if place < shortened else pair.text
        examples.append(replace(teach(text, pair, tokenizer, recipe), number=number))
    return shuffled_batches(examples, recipe.batch_size, rng)


def shuffled_batches(examples: Sequence[Example], size: int, rng: random.Random) -> list[Batch]:
    """Batches of like length that keep roughly the order of `examples`."""
    batches: list[Batch] = []
    for start in range(0, len(examples), size * _SORTED_BATCHES):
        group = batches_of_like_length(examples[start : start + size * _SORTED_BATCHES], size)
        rng.shuffle(group)
        batches += group
    return batches


def batches_of_like_length(examples: Sequence[Example], size: int) -> list[Batch]:
    ordered = sorted(examples, key=lambda example: len(example.source))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def encode(text: str, pair: Pair, tokenizer: PreTrainedTokenizerBase, recipe: Recipe) -> Example:
    """`text` as the input, and the pair's title as the target.

    Targets are put in sentence case, so that the model copies words as the text spells them
    and spends neither training nor beams on the authors' mixed case styles.
    """
    title = sentence_case(pair.title.rstrip(". "), Spellings(pair.text))
    if recipe.suffix:
        ids = tokenizer(f" {title}", add_special_tokens=False)["input_ids"]
        target = [*ids[: recipe.title_tokens - 1], tokenizer.eos_token_id]
    else:
        encoded = tokenizer(text_target=title, truncation=True, max_length=recipe.title_tokens)
        target = encoded["input_ids"]
    return Example(source_tokens(text, tokenizer, recipe), target)


def source_tokens(text: str, tokenizer: PreTrainedTokenizerBase, recipe: Recipe) -> list[int]:
    suffix: list[int] = tokenizer(recipe.suffix, add_special_tokens=False)["input_ids"]
    room = recipe.input_tokens - len(suffix)
    body = tokenizer(recipe.prompt + " ".join(text.split()), truncation=True, max_length=room)
    return [*body["input_ids"], *suffix]


def shorten(pair: Pair, tokenizer: PreTrainedTokenizerBase, budget: int) -> str:
    """Sentences of the text, in order, that fit `budget` tokens and cover its title best.

    Cutting blindly would teach the model to write words that its input lacks.
    """
    sentences = split_sentences(pair.text)
    costs = [len(ids) for ids in tokenizer(sentences, add_special_tokens=False)["input_ids"]]
    vocabularies = [set(content_words(sentence)) for sentence in sentences]
    missing = set(content_words(pair.title)) - vocabularies[0]
    kept, budget = {0}, budget - costs[0]
    while fitting := [i for i, cost in enumerate(costs) if i not in kept and cost <= budget]:
        best = max(fitting, key=lambda i: len(vocabularies[i] & missing))
        kept.add(best)
        missing -= vocabularies[best]
        budget -= costs[best]
    return " ".join(sentences[i] for i in sorted(kept))
