"""An export's abstract and title, without markup, labels, copyright tails or placeholders."""

import html
import re

from titlewright.formats.positions import settled, subscript, superscript
from titlewright.text.cleaning import clean, one_line
from titlewright.text.words import MATHS

_PREFIX = r"(?:jats:|mml:|xhtml:)?"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[\w-]+))*\s*/?>"""
_HEADING = re.compile(rf"<{_PREFIX}(title|h[1-6]){_ATTRIBUTES}([^<]{{0,80}})</{_PREFIX}\1>", re.I)
_BLOCK_TAG = re.compile(
    rf"</?{_PREFIX}(?:p|br|div|sec|li|ul|ol|list|list-item|title|h[1-6]|abstract(?:text)?)"
    + _ATTRIBUTES,
    re.I,
)
_INLINE_TAG = re.compile(
    r"</?(?:(?:jats|mml):[\w-]+|i|b|u|a|em|strong|italic|bold|sub|sup|inf|scp?|span|tt|underline"
    rf"|monospace|ext-link|inline-formula|tex-math){_ATTRIBUTES}",
    re.I,
)
_SCRIPT = re.compile(rf"<{_PREFIX}(sup|sub|inf){_ATTRIBUTES}(.{{0,200}}?)</{_PREFIX}\1>", re.I)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_LABEL = re.compile(
    r"(?:ABSTRACT\b|(?:Abstract|Summary|SUMMARY)"
    r"(?=\s*[:.—–\n]| [A-Z][a-z]* [a-z]))[\s:.—–-]*"
)
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:(?:there is )?no|without) (?:abstract|summary)(?: (?:is|was))?"
    r"(?: available| provided| found| given| supplied)?(?: for this \w+)?"
    r"|(?:an )?abstract(?: is)? (?:not (?:available|provided|found)|unavailable|missing)"
    r"(?: for this \w+)?|this \w+ (?:has no|does not have an) abstract"
    r"|n/?a|nan|null|none|not available)\W*",
    re.I,
)
_NO_TITLE = re.compile(r"\W*(?:no title(?: available)?|untitled|title not available)?\W*", re.I)
_TAIL = re.compile(
    r"(?:Crown )?(?:Copyright:? ?)?(?:©|Ⓒ|\([cC]\)(?= ?(?:19|20)\d\d\b))"
    r"|(?<=[.)] )(?:(?:Crown )?Copyright(?: \([cC]\))?:? "
    r"(?:(?:by )?[A-Z][^.]{0,60} )?(?:19|20)\d\d\b"
    r"|Published by (?:Elsevier|Oxford|Springer|Wiley|John|the BMJ|AIP|IOP|Wolters)"
    r"|All rights reserved|This article is protected by copyright"
    r"|\[ABSTRACT FROM (?:AUTHOR|PUBLISHER)\]|Copyright of .{3,200}? is the property of"
    r"|\(Psyc(?:INFO|Info) Database Record)"
)
_TAIL_HINTS = ("©", "Ⓒ", "(c)", "(C)", "opyright", "Published by", "rights reserved", "FROM ")
_LONGEST_TAIL = 900


def without_markup(text: str) -> str:
    """Only known tags are markup, so "p < 0.05 and n > 3" and maths stay whole."""
    if "&" in text:
        text = _ENTITY.sub(lambda found: html.unescape(found.group()), text)
    if "<" in text and ("</" in text or "<br" in MATHS.sub("", text) or text.startswith("<")):
        text = _SCRIPT.sub(_script, _BLOCK_TAG.sub(" ", _HEADING.sub(" ", text)))
        text = settled(_INLINE_TAG.sub("", text))
    return text


def _script(found: re.Match[str]) -> str:
    place = superscript if found[1].lower() == "sup" else subscript
    return place(_INLINE_TAG.sub("", found[2]))


def tidy_title(title: str) -> str:
    title = one_line(clean(without_markup(title)))
    return "" if len(title) < 30 and _NO_TITLE.fullmatch(title) else title


def tidy_abstract(text: str) -> str:
    text = clean(without_markup(text))
    if label := _LABEL.match(text):
        text = text[label.end() :]
    text = without_copyright(text)
    return "" if len(text) < 80 and _PLACEHOLDER.fullmatch(text) else text


def without_copyright(text: str) -> str:
    end = text[-_LONGEST_TAIL:]
    if any(hint in end for hint in _TAIL_HINTS):
        for tail in _TAIL.finditer(text, len(text) - len(end)):
            before = text[: tail.start()]
            dated = re.match(r" ?(?:19|20)\d\d", text[tail.end() :])
            if not before and re.search(r"\. (?:\S+ ){12}", text):
                break  # the notice leads, and an abstract follows
            if dated or not before.strip() or before.rstrip()[-1] in '.?!)]"”':
                text = before.rstrip()
                break
    return _LEADING_NOTICE.sub("", text) if text.startswith("©") else text


_LEADING_NOTICE = re.compile(
    r"^©.{0,200}?(?:[Aa]ll [Rr]ights [Rr]eserved\.?|\.(?= ?[A-Z][a-z]*,? [a-z]+ ))"
    r"(?: All rights reserved\.)? *"
)
