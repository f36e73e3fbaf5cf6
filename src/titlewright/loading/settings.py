"""How a generator decodes, and the files of its folder."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from titlewright.loading.folders import ModelFolder

ADAPTER = "adapter.safetensors"
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
#: Holds the exported model, for a base that can't be converted without torch.
EXPORT = "ctranslate2"

BART_BASE = "facebook/bart-base"
BART_BASE_REVISION = "aadd2ab0ae0c8268c7c9693540e9904811f36177"
ROBERTA_BASE = "FacebookAI/roberta-base"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_REVISIONS = {
    BART_BASE: BART_BASE_REVISION,
    ROBERTA_BASE: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
}


def revision_of(name: str) -> str:
    """The commit that this release pins for a hub's model, or else its main branch."""
    return _REVISIONS.get(name, "main")


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings:
    #: The most tokens of a text that are read.
    window: int = 512
    title_tokens: int = 64
    beam: int = 8
    #: The search goes on until `beam` times this many titles are finished.
    patience: int = 2
    #: With `Options.fast`: the tokens of the sentences that are read, and the widest beam.
    fast_window: int = 136
    fast_beam: int = 4
    #: Whether the folder's learned ranker chooses among the titles.
    ranker: bool = False
    #: Without one: the weight of the generator's own score beside the word model's.
    fluency: float = 0.2
    #: Whether to offer titles that lead with the name of the text's own method.
    names: bool = True
    #: Whether further titles come from a paper's problem, method and result, each read alone.
    views: bool = True
    precision: str = "int8"
    case: str = "title"
    #: Text put before and after every input.
    prompt: str = ""
    suffix: str = ""
    #: The tokens that open every title, separated by spaces: BART's `<s>`, or a language's code.
    prefix: str = ""
    #: What an adapter's product of matrices is multiplied by: LoRA's alpha over its rank.
    adapter_scale: float = 1.0
    decoder_only: bool = False
    #: Whether the model was taught the tokens of `brief_format.py`.
    briefs: bool = False

    def __post_init__(self) -> None:
        if self.precision not in ("int8", "float32") or self.case not in ("title", "sentence"):
            raise ValueError("precision is int8 or float32, and case is title or sentence")
        if not (1 <= self.beam <= 64 and 1 <= self.fast_beam <= 64 and 1 <= self.patience <= 8):
            raise ValueError("a beam is from 1 to 64, and patience from 1 to 8")
        if not (min(self.window, self.fast_window) >= 16 and self.title_tokens >= 4):
            raise ValueError("a window is at least 16, and title_tokens at least 4")


@dataclass(frozen=True, kw_only=True)
class OrderedSettings(GeneratorSettings):
    #: The pretrained model under the selector, which also gives each order's state.
    encoder: str = ROBERTA_BASE
    encoder_revision: str = "main"
    selector_scale: float = 1.0
    #: How many sentences are kept, and how many of their orders are scored.
    sentences: int = 7
    orders: int = 30
    order: str = "learned"
    #: Which of the scorer's heads, each from its own seed, picks the order.
    scorer: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.order not in ("learned", "original", "random"):
            raise ValueError("order is learned, original or random")
        if not (1 <= self.sentences <= 100 and 1 <= self.orders <= 1000):
            raise ValueError("sentences is from 1 to 100, and orders from 1 to 1000")


def settings_of(folder: "ModelFolder") -> GeneratorSettings:
    is_ordered = folder.manifest.kind == "ordered"
    return folder.settings(OrderedSettings if is_ordered else GeneratorSettings)
