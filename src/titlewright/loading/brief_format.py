"""How a brief is put to a generator that was trained with `--briefs`.

    encoder:  <s> <term> a term <draft> a draft <text> The text… </s>
    decoder:  </s> <s> <finding> <80> The title… </s>

Every part is optional, and with none the model reads and writes what any generator does. The kind
and the length stand in the decoder, so that training encodes a text once for all its titles.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from titlewright.records import Kind

#: The name of the new tokens' embeddings in an adapter file.
EMBEDDINGS = "brief_tokens"
#: A length token asks for at most so many characters, and for more than the one before it.
LENGTHS = (35, 50, 65, 80, 100, 125)
TERM, DRAFT, TEXT = "<term>", "<draft>", "<text>"
_KINDS = ("topic", "finding", "subtitle", "question", "short")
#: They follow the base's vocabulary in this order, which trained models depend on.
TOKENS = (*(f"<{name}>" for name in (*_KINDS, *LENGTHS)), TERM, DRAFT, TEXT)
_Token = TypeVar("_Token")


def title_tokens(kind: Kind | None, characters: int | None) -> list[str]:
    """What the decoder is given before a title of that kind and of at most that length."""
    length = characters and max((n for n in LENGTHS if n <= characters), default=LENGTHS[0])
    return [f"<{name}>" for name in (kind, length) if name]


def text_tokens(
    terms: Sequence[str], draft: str, tokenize: Callable[[str], list[str]]
) -> list[str]:
    """What the encoder reads between `<s>` and the text."""
    tokens = [token for term in terms for token in (TERM, *tokenize(f" {term}"))]
    tokens += [DRAFT, *tokenize(draft)] if draft else []
    return [*tokens, TEXT] if tokens else []


def with_text_brief(text: Sequence[_Token], brief: Sequence[_Token], window: int) -> list[_Token]:
    """A text's tokens or ids with `brief` after the first. Its end gives way, to fit `window`."""
    start, *body, end = text
    return [start, *[*brief, *body][: window - 2], end]
