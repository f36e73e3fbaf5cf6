"""Whether a text is in English."""

from functools import cache
from threading import Lock
from typing import Any

from titlewright.text.words import MATHS, words

# Function words that no other major language uses. English prose is about a fifth these.
_ENGLISH = frozenset(
    """the and with that this these which from were are have has been their they by to of it its
    than when where while between under over into using our we""".split()
)
_NOT_ONLY_ENGLISH = frozenset("to of we by it are over under".split())
_PLAINLY_ENGLISH = 0.1
_READ = 3000
_SURE = 0.9
_NO_LANGUAGE = "zxx"
_loading = Lock()


def other_language(text: str) -> str | None:
    """The ISO 639 code of the language, if it is surely not English."""
    start = MATHS.sub(" ", text[:_READ])
    found = words(start)
    english = [word for word in found if word in _ENGLISH]
    if len(english) >= _PLAINLY_ENGLISH * len(found) and set(english) - _NOT_ONLY_ENGLISH:
        return None  # This spares most runs the second that the identifier takes to load.
    with _loading:
        identifier = _identifier()
    ranked: list[tuple[str, float]] = identifier.rank(start)
    return None if dict(ranked)["en"] > 1 - _SURE or ranked[0][0] == _NO_LANGUAGE else ranked[0][0]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
