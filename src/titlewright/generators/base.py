"""The one protocol behind every way of proposing titles."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from titlewright.options import Case, Options
from titlewright.records import Candidate, Explanation
from titlewright.text.sentences import split_sentences

# Pools of candidates for one text. The first pool never depends on `Options.n`; the others
# are made only when asked for.
Pools = Iterator[list[Candidate]]


@dataclass(frozen=True, slots=True)
class Passage:
    """The part of a text that a method reads."""

    text: str
    tokens: Sequence[str] = ()
    notes: tuple[str, ...] = ()


def first_characters(text: str, limit: int) -> Passage:
    """The whole sentences within `limit` characters, with a note if any were left out."""
    if len(text) <= limit:
        return Passage(text)
    kept = " ".join(split_sentences(text[:limit])[:-1]) or text[:limit]
    return Passage(kept, notes=(f"The text was shortened to its first {len(kept):,} characters.",))


class Generator(ABC):
    """Text in, scored candidates out."""

    #: Whether the work happens outside Python's lock, so that more workers make it faster.
    parallel = False
    #: Baselines are never checked, ranked or styled.
    baseline = False
    case: Case = "title"

    def batch_key(self, passage: Passage) -> int:
        """Passages with one key may share a batch. Padding can change int8 output."""
        return len(passage.tokens)

    def batch_size(self, options: Options, tokens: int) -> int:
        """How many passages of this length to take at once: a kill loses the batch in hand."""
        return 32

    def read(self, text: str) -> Passage:
        return Passage(text)

    def condense(self, passage: Passage, probabilities: Mapping[str, float]) -> Passage:
        """What `Options.fast` reads of a passage, given each word's title probability."""
        return passage

    def try_padding(self) -> None:
        """Find out, in a few seconds, whether `batch_key` may allow padding on this machine."""
        return

    @abstractmethod
    def propose(self, passages: Sequence[Passage], options: Options) -> list[Pools]:
        """The pools for each passage, the same whatever passages stand beside it."""

    def explain(self, passage: Passage, title: str) -> Explanation | None:
        """Why the method chose these words, if it can tell."""
        return None
