"""The budgets of `train ordered`."""

from dataclasses import dataclass

from titlewright.training.recipe import Recipe


@dataclass(frozen=True, kw_only=True)
class Preset:
    """A count of None means every pair."""

    selector_pairs: int | None
    selector: Recipe
    scorer_pairs: int | None
    generator_pairs: int | None
    generator: Recipe
    #: How many orders the scorer chooses among for each of the generator's training texts.
    training_orders: int
    joint: bool

    @property
    def most_pairs(self) -> int | None:
        """The pairs of the stage that takes most. The others take the first of those."""
        counts = self.selector_pairs, self.scorer_pairs, self.generator_pairs
        return None if None in counts else max(filter(None, counts))


# The paper's 4 pairs a batch, accumulated 8 times, are one batch of 32.
_PAPER = Recipe(
    full=True,
    learning_rate=2e-5,
    batch_size=32,
    epochs=3,
    dropout=True,
    input_tokens=512,
    title_tokens=32,
)

PRESETS = {
    "paper": Preset(
        selector_pairs=None,
        selector=_PAPER,
        scorer_pairs=None,
        generator_pairs=None,
        generator=_PAPER,
        training_orders=30,
        joint=True,
    ),
    "laptop": Preset(
        selector_pairs=2000,
        selector=Recipe(learning_rate=3e-4, batch_size=32),
        scorer_pairs=500,
        generator_pairs=4000,
        generator=Recipe(title_tokens=32),
        training_orders=6,
        joint=False,
    ),
}
