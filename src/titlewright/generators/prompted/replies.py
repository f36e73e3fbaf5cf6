"""The title in a chat model's reply."""

import re

from titlewright.text.sentences import split_sentences
from titlewright.text.words import count_words

_THOUGHT = "(?:think|thinking|thought|reasoning)"
_REASONING = re.compile(rf"^.*(?:</{_THOUGHT}>|\[/THINK\])|(?:<{_THOUGHT}>|\[THINK\]).*", re.S)
_PREAMBLE = re.compile(
    r"(?:(?:sure|certainly|of course|okay|ok|absolutely)[!,.]\s*)?"
    r"(?:(?:here(?: is|['’]s| are)|how about|i (?:would )?suggest|the title (?:of|for)\b)"
    r"[^:\n\"“]{0,100}:"
    r"|(?:the|an?|my|one) (?:\w+,? ){0,4}title\b"
    r"[^:\n\"“]{0,100}\b(?:is|be|follows)(?::|(?= [\"“*]))"
    r"|\**(?:the |suggested |proposed |research )?(?:title|headline)\**:\**)?",
    re.IGNORECASE,
)
_MARKED = re.compile(r"(\*\*|__|[*`\"'])(.+)\1\.?|“(.+)”\.?")
_BULLET = re.compile(r"^(?:#+|[-*•]|1[.)])\s+")
_REFUSAL = re.compile(r"I(?:['’]m| am) (?:sorry|unable)|I can(?:not|['’]t)|Sorry\b|As an AI")
_LONGEST = 40


def title_in(reply: str, *, cut: bool = False) -> str:
    """Without reasoning, a preamble, emphasis or quotes. A summary or a refusal gives "".

    Of a reply that was `cut` short, a title counts only if its line is complete.
    """
    text = _REASONING.sub("", reply).lstrip()
    for _ in range(2):  # "Sure! Here it is:" and then "Title:"
        text = _PREAMBLE.sub("", _BULLET.sub("", text), count=1).lstrip()
    if cut and "\n" not in text:
        return ""
    title, *rest = [line.strip() for line in text.splitlines() if line.strip()] or [""]
    marked = title
    while (found := _MARKED.fullmatch(title)) and (found[1] or "“") not in (found[2] or found[3]):
        title = (found[2] or found[3]).strip()
    statements = [part for part in split_sentences(title) if part.endswith(".")]
    is_prose = len(statements) > 1 or (statements and rest and title == marked)
    is_chat = title.endswith(":") or _REFUSAL.match(title)
    return "" if is_prose or is_chat or count_words(title) > _LONGEST else title
