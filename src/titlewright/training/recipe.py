"""The settings that decide what a generator learns."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Saved with each checkpoint and with the model; a resumed run must repeat it."""

    full: bool = False
    rank: int = 16
    alpha: int = 32
    frozen_layers: int = 0
    learning_rate: float = 5e-4
    batch_size: int = 8
    epochs: int = 1
    dropout: bool = False
    bfloat16: bool = False
    input_tokens: int = 384
    title_tokens: int = 64
    short_share: float = 0.0
    short_tokens: int = 144
    prompt: str = ""
    #: Set for a decoder-only base, which writes the title after the text and this.
    suffix: str = ""
    #: Whether to teach kinds, lengths, terms and drafts, as `training/briefs` does.
    briefs: bool = False
    seed: int = 0

    def stored(self) -> dict[str, object]:
        """What identifies stored work. Older work has no `briefs`, so it counts only when on."""
        return {key: value for key, value in asdict(self).items() if value or key != "briefs"}
