"""Phrases of the text itself: the last resort when no generated title passes the checks."""

import re
from collections import Counter
from itertools import groupby

from titlewright.options import Options
from titlewright.records import Candidate
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.lang.rules import Language
from titlewright.text.source import Source
from titlewright.text.words import content_words

WARNING = "Extracted from the text, because no generated title passed the checks."
_LONGEST = 4
_PHRASES = 30
_READ = 20_000


def extracts(source: Source, options: Options) -> list[Candidate]:
    if options.style not in ("finding", "question"):
        return _key_phrases(source, options)
    found = list(source.language.findings(source.head.sentences))
    if options.style == "question":
        found = list(filter(None, map(source.language.as_question, found)))
    return [Candidate(title, 0.0, (WARNING,), origin="extract") for title in found]


def _key_phrases(source: Source, options: Options) -> list[Candidate]:
    """The text's most repeated runs of content words, each beside the terms to include."""
    text = source.head.text[:_READ]
    counts = Counter(content_words(text))
    scores: dict[str, float] = {}
    for clause in re.split(r"[,;:()\[\]，；：。]|[.?!](?:\s|$)", text):
        for is_stop, group in groupby(clause.split(), lambda word: word.lower() in STOP_WORDS):
            run = [] if is_stop else list(group)
            for size in range(1, min(_LONGEST, len(run)) + 1):  # the head noun comes last
                phrase = " ".join(run[-size:])
                if not re.search(r"(?:ed|ly|\d%?)$", run[-1]):
                    scores[phrase] = sum(counts[word] for word in set(content_words(phrase)))
    start = options.start_with or ""
    head = f"{start} " if start.endswith(":") else ""
    fitting = {
        title: score
        for phrase, score in ({"": 0.0} | scores).items()
        if (title := head + _listed([*options.missing(head + phrase), phrase], source.language))
        and not options.unmet(title)
    }
    best = sorted(fitting, key=lambda title: -fitting[title])[:_PHRASES]
    tight = [" ".join(options.include)] if options.include else []
    return [Candidate(title, -rank / 100, (WARNING,)) for rank, title in enumerate(best + tight)]


def _listed(parts: list[str], language: Language) -> str:
    *others, last = [part for part in parts if part] or [""]
    return f"{', '.join(others)}{language.conjunction}{last}" if others else last
