"""The name that an English text gives its own method, tool or data set."""

import re

from titlewright.text.acronyms import expansion
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.spellings import is_coined
from titlewright.text.words import cased_words

_NAME = r"[\"“'‘`]*(?P<name>[^\W_](?:[\w+&]|[-./](?=\w))*(?: [A-Z][\w+-]*){0,2})[\"”'’]*"
_OFFER = (
    r"(?:\b[Ww]e|\bI|[Tt]his (?:paper|work|article|study))(?: \w+ly| here| have| therefore| thus)?"
    r" (?:\w+ and )?(?:propose|present|introduce|develop|release|create|design|describe|buil[dt]"
    r"|construct|contribute|curate)(?:s|d|ed)?(?: here)?"
)
_KIND = (
    r"(?:method|model|approach|framework|system|tool|toolkit|algorithm|architecture|data ?set"
    r"|corpus|benchmark|package|library|software|pipeline|technique|network|database|platform)"
)
# Each pattern, and whether a word with only a first capital counts as a name in it.
_NAMINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (rf"{_OFFER} (?:the )?{_NAME}(?=,|:| \(| ?[-–—]+ ?an? |\.(?: |$))", True),
        (
            rf"(?:{_OFFER}|\b[Oo]ur|\b(?:new|novel))\b[^.;]{{0,160}}?(?<!so[- ])\b(?:called|named"
            rf"|dubbed|termed|coined|we (?:call|name|term|dub))(?: as| the)?,? {_NAME}",
            True,
        ),
        (rf"\b[Ww]e (?:call|name|term|dub) (?:it|(?:this|our|the)(?: \w+){{1,2}}) {_NAME}", True),
        (rf"{_OFFER} (?:an? |the )?(?:new |novel )?{_KIND}[,:] {_NAME}(?=[,.( ])", True),
        (rf"{_OFFER} {_NAME} (?=to |for |that |which |an? )", False),
        (rf"\b(?:[Oo]ur|This|resulting|proposed) (?:\w+ )?{_KIND},? {_NAME}(?=,)", True),
        (rf"{_KIND},? (?:called|named|dubbed|termed|namely),? {_NAME}", True),
        (rf"{_OFFER} an? (?:new|novel) [^.,;()]{{3,60}}, {_NAME}(?=,)", False),
        (rf"\b(?:[Oo]ur|[Tt]he) proposed {_NAME}", False),
        (rf"^{_NAME} is an? [^.]{{0,60}}{_KIND}", True),
    )
]
_SPELT_OUT = re.compile(
    rf"{_OFFER} (?:(?:an?|the|new|novel) )*(?P<long>[^.;,()]{{5,90}}) \({_NAME}\)"
)
_IN_BRACKETS = re.compile(r" \((\w[\w+-]{1,14})\)")
_NOT_THE_SUBJECT = re.compile(r"\b(?:on|using|of|to|that|which|in|by)\b")
_READ = 6000


def own_name(text: str) -> str | None:
    """The name that the text gives its own method, tool or data set."""
    text = text[:_READ]
    for pattern, plain in _NAMINGS:
        for found in pattern.finditer(text):
            name = found["name"]
            if _is_name(name, plain=plain):
                return _short_form(name, text[found.end() :])
    for found in _SPELT_OUT.finditer(text):
        long, name = found["long"], found["name"]
        spelt = expansion(f"{long} ({name})", name) or ""
        before = long.removesuffix(spelt)
        is_subject = len(before.split()) <= 3 and not _NOT_THE_SUBJECT.search(before)
        if is_coined(name) and spelt and is_subject:
            return name
    return None


def _is_name(name: str, *, plain: bool) -> bool:
    first = cased_words(name)[0]
    if len(name) < 2 or name.lower() in STOP_WORDS or re.search(r"-(?:based|like|type)$", name):
        return False
    mixed = any(map(str.isdigit, name)) and name[0].isalpha()
    return is_coined(first) or mixed or (plain and first[0].isupper())


def _short_form(name: str, after: str) -> str:
    """The acronym, where the name is that spelt out: SGF for "Sparse Graph Folding (SGF)"."""
    short = _IN_BRACKETS.search(after[:60])
    spelt = short and expansion(name + after[:60], short[1])
    return short[1] if short and spelt and spelt.startswith(name) else name
