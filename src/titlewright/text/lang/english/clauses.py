"""Whether an English title is a noun phrase, a statement or a question."""

import re

from titlewright.text.lang.english.word_lists import verbs
from titlewright.text.lang.english.words import (
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    PREPOSITIONS,
    STOP_WORDS,
)
from titlewright.text.words import MATHS

FINITE = AUXILIARIES - {"am", "be", "been", "being"} | {"cannot"}
QUESTION_WORDS = frozenset("how what when where which who whom whose why".split())
# A verb after one of these belongs to a clause within a phrase: "Models that learn to plan".
SUBORDINATORS = QUESTION_WORDS | frozenset("that if whether while because".split())
_WHO = re.compile(r"\bWHO\b")  # the organisation
_DETERMINERS = ARTICLES | frozenset("their its our your".split())
# The share of a word's uses as a verb above which it counts as one: anywhere, or before a
# determiner, where a noun is unlikely.
MOSTLY_VERB, _OFTEN_VERB = 0.7, 0.15


def tokens_of(clause: str) -> list[str]:
    """In lower case, one for each of `clause.split()`. A compound or a formula is never a verb."""
    return [
        re.sub(r"(?<=\w)n['’]t$", "", token).strip('?."“”')
        for token in _WHO.sub("x", clause).lower().split()
    ]


def main_verb(tokens: list[str]) -> int | None:
    """The place of the verb that makes these words a statement, if they are one."""
    if not tokens or tokens[0] in QUESTION_WORDS | FINITE:
        return None
    for place in range(1, len(tokens)):
        if tokens[place - 1] in SUBORDINATORS:
            return None
        if _is_finite(tokens, place):
            return place
    return None


def _is_finite(tokens: list[str], place: int) -> bool:
    before, word, after = [*tokens, ""][place - 1 : place + 2]
    if before in _DETERMINERS | PREPOSITIONS | CONJUNCTIONS or before.endswith(","):
        return False
    if word in FINITE:
        return bool(after)
    if not (verb := verbs().get(word)) or after == "of":
        return False
    if verb.share < (_OFTEN_VERB if after in _DETERMINERS else MOSTLY_VERB):
        return False
    if verb.is_third_person:
        return verb.share > 0.9 or not (after in PREPOSITIONS | CONJUNCTIONS or not after)
    subject = tokens[place - 1 - (before.endswith(("ly", "also")) and place > 1)]
    is_plural = subject.endswith("s") and not subject.endswith(("ss", "us", "is", "'s", "’s"))
    is_joint = "and" in tokens[1 : place - 1] and after not in CONJUNCTIONS and bool(after)
    return subject not in STOP_WORDS and (is_plural or (is_joint and verb.share > 0.9))


def is_statement(title: str) -> bool:
    return main_verb(tokens_of(MATHS.sub("x", title))) is not None


def is_question(title: str) -> bool:
    """By its word order. A statement or a phrase with a question mark is no question."""
    clause = title.rpartition(": ")[2]
    tokens = tokens_of(MATHS.sub("x", clause))
    if not clause.endswith("?") or len(tokens) < 3 or tokens[1] == "to":
        return False
    if tokens[0] in FINITE:
        return True
    asks = tokens[0] in QUESTION_WORDS or (
        tokens[0] in PREPOSITIONS and tokens[1] in QUESTION_WORDS
    )
    return asks and any(token in FINITE or token in verbs() for token in tokens[1:])


def as_question(statement: str) -> str | None:
    """The question that a simple statement answers: "Does taping reduce pain?"."""
    spelt, tokens = statement.split(), tokens_of(statement)
    if not (place := main_verb(tokens)) or re.search(r"[,;:]|n['’]t| (?:but|not|no) ", statement):
        return None
    others = (verbs().get(token) for token in tokens[place + 2 :])
    if "cannot" in tokens or any(v and v.share > MOSTLY_VERB and v.is_third_person for v in others):
        return None
    if FINITE.intersection(tokens[place + 1 :]):
        return None
    word, subject, rest = tokens[place], spelt[:place], spelt[place + 1 :]
    if word in ("has", "have"):
        is_perfect = rest[0].endswith(("ed", "en"))
        opening, verb = (word, []) if is_perfect else ("does" if word == "has" else "do", ["have"])
    elif word in FINITE:
        opening, verb = word, []
    else:
        form = verbs()[word]
        opening, verb = "does" if form.is_third_person else "do", [form.plain]
    return " ".join([opening.capitalize(), *subject, *verb, *rest]) + "?"
