"""Authors' titles, damaged as first drafts are."""

import random
import re
from collections import Counter
from itertools import groupby

from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import content_words

_OPENERS = (
    "A study of", "An investigation into", "Some notes on", "Research on", "A report on",
    "A novel approach to", "Preliminary results on", "New findings about", "An analysis of",
)  # fmt: skip
_TAILS = (
    "and its implications", "and some related issues", "and why it matters",
    "with some results and a discussion", "using a new method", ": a preliminary study",
)  # fmt: skip


def key_phrases(title: str) -> list[str]:
    """The runs of content words."""
    clauses = (clause.split() for clause in re.split(r"[:,;?()]", title))
    runs = (groupby(clause, lambda word: word.lower() in STOP_WORDS) for clause in clauses)
    return [" ".join(run) for grouped in runs for is_stop, run in grouped if not is_stop]


def draft_of(title: str, text: str, rng: random.Random) -> str:
    """Vague, padded, too long or without its key term; or as it was, since some drafts are good."""
    for damage in rng.sample([_vague, _without_key_term, _too_long, _padded], rng.randrange(3)):
        title = damage(title, text, rng)
    return title


def _vague(title: str, text: str, rng: random.Random) -> str:
    for phrase in key_phrases(title):
        title = title.replace(phrase, " ".join(phrase.split()[-rng.randint(1, 2) :]), 1)
    return title


def _without_key_term(title: str, text: str, rng: random.Random) -> str:
    counts = Counter(content_words(text))
    phrases = key_phrases(title)
    if len(phrases) < 2:
        return title
    key = max(
        phrases, key=lambda phrase: max(map(counts.__getitem__, ["", *content_words(phrase)]))
    )
    link = rf"(?:\b(?:{'|'.join(sorted(STOP_WORDS))}) )*"
    pattern = rf"^{link}{re.escape(key)}\W*{link}|{link}{re.escape(key)}"
    return " ".join(re.sub(pattern, "", title, count=1, flags=re.IGNORECASE).split()).strip(":, ")


def _too_long(title: str, text: str, rng: random.Random) -> str:
    asides = [p for p in key_phrases(text.replace(". ", ", ")) if 1 < len(p.split()) < 5]
    for aside in rng.sample(asides, min(len(asides), rng.randint(1, 3))):
        title += (
            f" {rng.choice(['and', 'with', 'including', 'in relation to'])} {aside.rstrip('.')}"
        )
    return title


def _padded(title: str, text: str, rng: random.Random) -> str:
    if rng.random() < 0.3:
        return f"{title} {rng.choice(_TAILS)}".replace(" :", ":")
    first, _, rest = title.partition(" ")
    return f"{rng.choice(_OPENERS)} {first.lower() if first.istitle() else first} {rest}"
