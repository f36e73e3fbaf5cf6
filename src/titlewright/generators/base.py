"""The interface of a generator: briefs in, scored candidates out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

from titlewright.options import Case, Options
from titlewright.records import Candidate, Explanation
from titlewright.text.sentences import split_sentences
from titlewright.text.source import Source

#: The candidates for one brief.
Pool = list[Candidate]
#: Work on a brief that has begun. A call waits for its pool.
Started = Callable[[], Pool]


@dataclass(frozen=True, slots=True)
class Passage:
    """The part of a text that a generator reads."""

    text: str
    tokens: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    #: The tokens that a decoder is given before each title of it.
    lead: tuple[str, ...] = ()


@dataclass(frozen=True)
class Brief:
    """What to read, and what titles to write. A generator's own subclass may say how to search."""

    passage: Passage
    options: Options
    #: Whether it is worth its cost only while no title at all has passed.
    is_last_resort: bool = field(default=False, kw_only=True)


_Brief = TypeVar("_Brief", bound=Brief)


def first_characters(text: str, limit: int) -> Passage:
    """The whole sentences within `limit` characters, with a note if any were left out."""
    if len(text) <= limit:
        return Passage(text)
    kept = " ".join(split_sentences(text[:limit])[:-1]) or text[:limit]
    return Passage(kept, notes=(f"The text was shortened to its first {len(kept):,} characters.",))


class Generator(ABC, Generic[_Brief]):
    """`plan` and `generate` must be written. The rest suits a generator that makes no batches."""

    #: Whether the work happens outside Python's lock, so that more workers make it faster.
    parallel = False
    #: Baselines are never checked, ranked or styled.
    baseline = False
    case: Case = "title"

    def read(self, text: str) -> Passage:
        return Passage(text)

    def condense(self, source: Source, probabilities: Mapping[str, float]) -> Passage:
        """What `Options.fast` reads, given each word's probability of being in the title."""
        return self.read(source.text)

    @abstractmethod
    def plan(
        self, source: Source, passage: Passage, options: Options, pools: Sequence[Pool]
    ) -> Iterator[_Brief]:
        """The briefs to try, in turn. The next is asked for only while too few titles have passed.

        By then, `pools` holds the pool of each earlier brief. The first brief must not depend on
        `Options.n`, so that the first title doesn't.
        """

    @abstractmethod
    def generate(self, brief: _Brief) -> Pool: ...

    def start(self, briefs: Sequence[_Brief]) -> list[Started]:
        """Begin the same step of several texts' plans. No text's pool depends on the others."""
        return [partial(self.generate, brief) for brief in briefs]

    def foreseen(self, options: Options) -> int:
        """How many of a plan's first briefs are always needed, and depend on no pool."""
        return 1

    def batch_key(self, passage: Passage) -> int:
        """Passages with one key may share a batch. Padding can change int8 output."""
        return len(passage.tokens)

    def batch_size(self, options: Options, tokens: int) -> int:
        """How many passages of this length to take at once: a kill loses the batch in hand."""
        return 32

    def try_padding(self) -> None:
        """Find out, in a few seconds, whether `batch_key` may allow padding on this machine."""
        return

    def explain(self, passage: Passage, title: str) -> Explanation | None:
        """Why the generator chose these words, if it can tell."""
        return None
