"""The switches of a noisy-channel model."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ChannelSettings:
    """The 1999 model has `divide` and `distil` at 0; the paper's dual model has both at 1."""

    #: The power of the unigram probabilities that P(T) is divided by.
    divide: float = 1.0
    #: The power of idf in a document word's weight.
    distil: float = 1.0
    #: Our extension: the share of the vote that goes to the text's own words and phrases.
    copy: float = 0.5
    #: The paper's protocol: exactly this many words, none a stop word. 0 gives readable titles.
    words: int = 0
    candidates: int = 50
    beam: int = 32
    case: str = "title"

    def __post_init__(self) -> None:
        if not all(0 <= switch <= 1 for switch in (self.divide, self.distil, self.copy)):
            raise ValueError("divide, distil and copy are from 0 to 1")
        if not (0 <= self.words <= 50 and 1 <= self.candidates <= 1000 and 1 <= self.beam <= 10000):
            raise ValueError("words is at most 50, candidates at most 1000, beam at most 10000")
        if self.case not in ("title", "sentence"):
            raise ValueError("case is title or sentence")
