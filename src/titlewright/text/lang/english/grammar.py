"""The slips of English grammar that generators make."""

import re
from itertools import groupby, takewhile

from titlewright.text.lang.english.clauses import (
    FINITE,
    MOSTLY_VERB,
    QUESTION_WORDS,
    SUBORDINATORS,
    main_verb,
    tokens_of,
)
from titlewright.text.lang.english.word_lists import Verb, modifiers, verbs
from titlewright.text.lang.english.words import CONJUNCTIONS, PREPOSITIONS, STOP_WORDS, singular
from titlewright.text.words import MATHS

_PLURALS = frozenset("we you they i people children women men mice data media bacteria".split())
_STANDING_ALONE = frozenset("is are was were has have had".split())
# Other links may well join like things: "From small graphs to large graphs", "Side by side".
_SUBORDINATE = frozenset(["for", "of", "in", "via", "through"])


def grammar_fault(title: str, text: str) -> str | None:
    """What is ungrammatical in a title of `text`, if anything."""
    if _echoes_head(MATHS.sub("x", title)):
        return "repeated itself"
    for clause in re.split(r": |(?<=\?) ", MATHS.sub("x", title)):
        if not (tokens := tokens_of(clause)):
            continue
        if tokens[-2:-1] in (["a"], ["an"]) and _lacks_noun(tokens[-1], text):
            return "stopped short of a whole phrase"
        if clause.endswith("?"):
            if _is_bad_question(tokens):
                return "was an ungrammatical question"
        elif verb := main_verb(tokens):
            if _lacks_noun(tokens[verb - 1], text) and tokens[verb - 2] in PREPOSITIONS:
                return "had a verb in the place of a noun"
        elif _lacks_noun(tokens[-1], text) and FINITE.isdisjoint(tokens) and not _has_verb(tokens):
            return "stopped short of a whole phrase"
    return None


def _has_verb(tokens: list[str]) -> bool:
    """Even "Making models robust" may end in an adjective."""
    return tokens[0] in verbs() or tokens[0] in QUESTION_WORDS | {"making", "keeping"}


def _lacks_noun(word: str, text: str) -> bool:
    """Whether `word` is a modifier in the corpus's titles, and `text` ends no phrase with it."""
    if word not in modifiers():
        return False
    after = re.findall(rf"(?i)(?<![\w-]){re.escape(word)}(?: (\w+)|[.;:)])", text)
    return not any(not w or (w in STOP_WORDS and w not in CONJUNCTIONS) for w in after)


def _is_bad_question(tokens: list[str]) -> bool:
    """Two finite verbs, as in "Does it is so?"; or "do" or "does" at odds with its subject."""
    helper, rest = _after_helper(tokens)
    second = next((i for i, word in enumerate(rest) if word in FINITE - {"have", "do"}), None)
    if second is not None and rest[second - 1] != "and":
        return True
    if helper not in ("do", "does") or not (place := _plain_verb(rest)):
        return False
    subject = list(takewhile(lambda word: word not in PREPOSITIONS, rest[:place]))
    nouns = [word for word in subject if not word.endswith("ly")]
    if not nouns or any(word.endswith(("ing", "ed")) for word in nouns[1:]):
        return False
    is_plural = singular(nouns[-1]) != nouns[-1] or nouns[-1] in _PLURALS
    if helper == "do":
        return not is_plural and "and" not in rest[:place] and all(singular(w) == w for w in nouns)
    root = nouns[0].removesuffix("ing")
    is_activity = root != nouns[0] and not verbs().keys().isdisjoint([root, f"{root}e", root[:-1]])
    return (
        is_plural
        and not is_activity
        and not nouns[-1].endswith(("ics", "species", "diabetes", "data", "media"))
    )


def lacks_verb(question: str) -> bool:
    """Whether no known verb follows "do" or a modal. An author's may be one that isn't known."""
    helper, rest = _after_helper(tokens_of(MATHS.sub("x", question.rpartition(": ")[2])))
    return helper in FINITE - _STANDING_ALONE and _plain_verb(rest) is None


def _after_helper(tokens: list[str]) -> tuple[str, list[str]]:
    """A question's auxiliary verb, and the rest of its main clause."""
    start = next((i for i, token in enumerate(tokens[:3]) if token in FINITE), None)
    if start is None or (start and tokens[0] not in QUESTION_WORDS):
        return "", []
    ends = SUBORDINATORS | {"or", "but"}
    return tokens[start], list(takewhile(lambda token: token not in ends, tokens[start + 1 :]))


def _plain_verb(clause: list[str]) -> int | None:
    """The place of the word after a question's subject that is likeliest to be its verb."""
    shares = {}
    for place, (before, word, after) in enumerate(
        zip(clause, clause[1:], [*clause[2:], ""], strict=False), start=1
    ):
        verb = Verb(word, False, 1) if word in ("be", "have") else verbs().get(word)
        follows_subject = before not in STOP_WORDS or before in _PLURALS | {"not", "it"}
        if verb and not verb.is_third_person and follows_subject and after != "of":
            shares[place] = min(verb.share, MOSTLY_VERB)
    return max(shares, key=shares.__getitem__, default=None)


def _echoes_head(prose: str) -> bool:
    """Whether neighbouring phrases end in one noun: "Early liquidation for asset liquidation"."""
    for clause in re.split(r"[:;,?]", prose.lower()):
        runs = [(stop, list(run)) for stop, run in groupby(clause.split(), STOP_WORDS.__contains__)]
        for (stop, left), (_, link), (_, right) in zip(runs, runs[1:], runs[2:], strict=False):
            if not stop and link == ["and"] and [left[-1]] == right:
                return True
            if not stop and link[0] in _SUBORDINATE and singular(left[-1]) == singular(right[-1]):
                return True
    return False
