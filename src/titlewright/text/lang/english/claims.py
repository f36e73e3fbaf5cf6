"""Whether a title reverses the text's finding: "did not reduce pain" as "Reduces pain".

A claim is a verb of effect, its negation if any, and its object. It is set against the clauses
of the text that report a result on the same object.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from titlewright.text.stems import stem
from titlewright.text.words import content_words

# For each kind of effect: its verbs, and the other words that report it.
_EFFECTS = {
    "down": (
        "reduce decrease lower prevent inhibit suppress attenuate alleviate relieve shorten "
        "diminish mitigate ameliorate limit slow",
        "reduction less fewer shorter smaller decline fell prevention inhibition relief",
    ),
    "up": (
        "increase raise promote accelerate prolong boost elevate induce stimulate extend cause",
        "higher more longer greater larger rose gain faster",
    ),
    "better": (
        "improve enhance benefit help protect outperform facilitate restore",
        "improvement better effective superior beneficial efficacious enhancement advantage",
    ),
    "worse": ("worsen impair harm exacerbate", "worse poorer inferior impairment"),
    "any": (
        "affect alter change influence modify predict modulate",
        "associated association effect correlated related",
    ),
}
_OPPOSITE = {"down": "up", "up": "down", "better": "worse", "worse": "better"}


def _forms(verb: str) -> tuple[str, ...]:
    """The plain form, the third person, and the two participles."""
    root = re.sub("y$", "i", verb)
    third = root + ("es" if verb.endswith(("s", "sh", "y")) else "s")
    return verb, third, root.rstrip("e") + "ed", verb.rstrip("e") + "ing"


_PLAIN = {verb for verbs, _ in _EFFECTS.values() for verb in verbs.split()}
_THIRD_PERSON = {_forms(verb)[1] for verb in _PLAIN}
_KINDS = {
    form: kind
    for kind, (verbs, others) in _EFFECTS.items()
    for word in f"{verbs} {others}".split()
    for form in (_forms(word) if word in _PLAIN else (word, f"{word}s"))
}

_TOKEN = re.compile(r"[^\W_]+")
_NEGATIONS = frozenset(
    "not no nor neither never cannot fail fails failed t none lack without".split()
)
_COPULAS = frozenset("is are was were".split())
_NOUN_BEFORE = frozenset("the a an of on in for and to with by its their".split())
_NOUN_AFTER = frozenset("of in on and for to during after".split())
_BREAK = re.compile(r"[;:]| (?:but|whereas|while|although|though|however|yet|despite),? ")
_NO_RESULT = re.compile(
    r"\b(?:whether|if|hypothes\w+|aim\w*|objectives?|purpose|designed to|sought|previous\w*"
    r"|unclear|unknown|varied|interaction|(?:may|might|could) (?!not)"
    r"|to (?:determine|assess|evaluate|test|examine|investigate|compare)"
    r"|we (?:assessed|evaluated|tested|examined|investigated))",
    re.IGNORECASE,
)
_BACKGROUND = re.compile(r"(?:background|introduction|context|importance|rationale)\b", re.I)
_NULL = re.compile(
    r"\bno (?:\w+ ){0,3}(?:differences?|effects?|benefits?|impact|association)\b"
    r"|\bnot (?:\w+ly ){0,2}(?:differ\w*|significant\b)|\bineffective\b"
    r"|\b(?:similar|comparable) (?:in|between|for|across) (?:\w+ ){0,3}(?:groups|arms)\b"
)
_NEGATION_REACH = 8


@dataclass(frozen=True)
class _Statement:
    """`kind` is "any" for a link with no direction."""

    kind: str
    negated: bool
    about: frozenset[str]
    sentence: str = ""


class Results:
    """The results that one text reports."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences

    @cached_property
    def _statements(self) -> list[_Statement]:
        return [
            statement
            for sentence in self._sentences
            if not is_aim(sentence)
            for clause in _BREAK.split(sentence.lower().replace("not only", ""))
            for statement in _reported(clause, sentence)
        ]

    def against(self, title: str) -> str | None:
        """The sentence that `title` contradicts, unless another bears it out as well."""
        for claim in _claims(title):
            backed, denied, denial = 0, 0, None
            for found in self._statements:
                shared = len(claim.about & found.about)
                verdict = _agreement(claim, found)
                if verdict > 0:
                    backed = max(backed, shared)
                elif verdict < 0 and shared >= max(denied, 1):
                    denied, denial = shared, found.sentence
            if denied > backed and 2 * denied >= min(len(claim.about), 4):
                return denial
        return None


def is_aim(sentence: str) -> bool:
    """Whether a sentence gives an aim, a guess or background, and so reports no result."""
    return bool(_NO_RESULT.search(sentence) or _BACKGROUND.match(sentence))


def _agreement(claim: _Statement, found: _Statement) -> int:
    """1 if `found` bears `claim` out, -1 if it says otherwise, and 0 if it says neither."""
    same = claim.kind == found.kind or "any" in (claim.kind, found.kind)
    if claim.negated:
        return 1 if found.negated else -(claim.kind in (found.kind, "any"))
    opposite = _OPPOSITE.get(claim.kind) == found.kind
    if found.negated:
        return 0 if opposite else -1
    return -1 if opposite else int(same or bool({claim.kind, found.kind} & {"better", "worse"}))


def _reported(clause: str, sentence: str) -> Iterator[_Statement]:
    about, tokens = _stems(clause), _TOKEN.findall(clause)
    if _NULL.search(clause):
        yield _Statement("any", True, about, sentence)
        return
    for place, token in enumerate(tokens):
        negated, before = _is_negated(tokens, place), tokens[max(0, place - 2) : place]
        is_purpose = before[-1:] == ["to"] and before[0] not in ("shown", "found", "proved")
        if (kind := _KINDS.get(token)) and (negated or not is_purpose):
            yield _Statement(kind, negated, about, sentence)


def _claims(title: str) -> Iterator[_Statement]:
    """A question claims nothing, and nor does "Exercise to reduce pain"."""
    for clause in _BREAK.split(re.sub(r"[^:?]*\?", "", title.lower())):
        tokens = _TOKEN.findall(clause)
        for place in range(1, len(tokens) - 1):
            if _is_predicate(tokens, place):
                rest = " ".join(tokens[place + 1 :])
                target = re.split(r" (?:in|among|after|during|following|by|via|through) ", rest)[0]
                yield _Statement(_KINDS[tokens[place]], _is_negated(tokens, place), _stems(target))
                break


def _is_predicate(tokens: list[str], place: int) -> bool:
    before, word, after = tokens[place - 1 : place + 2]
    if word not in _KINDS:
        return False
    if _NEGATIONS.intersection(tokens[max(0, place - 2) : place]):
        return True
    if word in _THIRD_PERSON:
        return before not in _NOUN_BEFORE and after not in _NOUN_AFTER
    if word in _PLAIN:
        joint = "and" in tokens[max(0, place - 3) : place - 1] and before not in _NOUN_BEFORE
        plural = joint or before.endswith(("s", "ly")) or before == "can"
        return plural and before not in _COPULAS and after not in _NOUN_AFTER
    return before in _COPULAS


def _is_negated(tokens: list[str], place: int) -> bool:
    return not _NEGATIONS.isdisjoint(tokens[max(0, place - _NEGATION_REACH) : place])


def _stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in content_words(text) if word not in _KINDS)
