"""Markdown, Quarto and R Markdown, without their code."""

import re
from dataclasses import replace
from typing import Any

import yaml
from markdown_it import MarkdownIt

from titlewright.errors import InputError
from titlewright.formats.manuscripts.outline import Manuscript
from titlewright.formats.manuscripts.webpage import manuscript_of_html, text_of_html
from titlewright.formats.source import SourceFile, parsing
from titlewright.formats.tex.text import field_to_text
from titlewright.text.screening import MAX_CHARACTERS, TOO_LONG
from titlewright.text.words import MATHS

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=\S)(.*?)\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_EMBEDDED = re.compile(r"data:[\w/+.-]+;base64,[A-Za-z0-9+/=]+")
_CHUNK = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.S | re.M)
_INLINE_CODE = re.compile(r" ?`(?:r\s|\{\w+\}\s)[^`]*`")
_ABSTRACT_DIV = re.compile(r"^:{3,} *\{?[ .#]*abstract\b.*\n((?:.*\n)*?):{3,} *$", re.M | re.I)
# Pandoc's additions to Markdown, each with what stays of it.
_PANDOC = [
    (r"\{\{<[^>]*>\}\}|^ *:{3,}.*$|^\\[a-zA-Z]+(?:\{.*\})? *$|^\[\^[^\]]+\]:.*$", ""),
    (r"\s?\[[^\[\]]{0,40}?(?<!\w)-?@[^\[\]]*\](?!\()|\[\^[^\]]+\]|\^\[[^\[\]]*\]", ""),
    (r"\[([^\[\]]*)\]\{[^{}\n]*\}", r"\1"),
    (r" ?\{(?:[.#][\w-]|-\}|\w+=)(?:(?<=\})|[^{}\n]*\})", ""),
    (r"(?<=\w)~([\w+-]+)~", r"\1"),
    (r"(?<=\w)\^([\w+-]+)\^", r"^\1"),
]
_RAW_LATEX = re.compile(
    r"(?<![\w\\:`])\\[A-Za-z]{2,}(?:\{[^{}\n]*\})*|\\(?:thanks|footnote)\{[^{}]*\}"
)
_COMPUTED = "\ue000"
_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_markdown(source: SourceFile) -> Manuscript:
    text = _EMBEDDED.sub("", source.whole()).replace("\0", "")
    if len(text) > MAX_CHARACTERS:
        raise InputError(TOO_LONG)
    metadata: Any = {}
    if front := _FRONT_MATTER.match(text):
        with parsing(source, "Markdown file, in its YAML header"):
            metadata = yaml.load(front.group(1), yaml.BaseLoader)  # builds only strings
        text = text[front.end() :] if isinstance(metadata, dict) else text
    elif block := re.match(r"% (.+)\n(?:%.*\n)*", text):
        metadata, text = {"title": block.group(1)}, text[block.end() :]

    def stated(key: str) -> str:
        """A journal's template may give forms of the title, or parts of the abstract, by name."""
        value = metadata.get(key) if isinstance(metadata, dict) else None
        if isinstance(value, dict):
            parts = [part for part in value.values() if isinstance(part, str)]
            value = " ".join(parts if key == "abstract" else parts[:1])
        return text_of_html(_html(value)) if isinstance(value, str) else ""

    title = ": ".join(filter(None, [stated("title"), stated("title") and stated("subtitle")]))
    with parsing(source, "Markdown file"):
        found = manuscript_of_html(_html(text), title, stated("abstract"))
    if _COMPUTED in found.title + found.text:
        notes = (*found.notes, "Inline code was left out, so a computed value is missing.")
        title, text = (part.replace(_COMPUTED, "").strip() for part in (found.title, found.text))
        return replace(found, title=title, text=text, notes=notes)
    return found


def _html(markdown: str) -> str:
    """Inline code that would be run leaves a private mark; a code span such as `numpy` stays."""
    text = _INLINE_CODE.sub(_COMPUTED, _CHUNK.sub("", markdown))
    text = _ABSTRACT_DIV.sub(r'<div class="abstract">\n\n\1\n</div>\n', text)
    text = re.sub(r"\$\$[^$]*\$\$", " ", text)
    text = MATHS.sub(lambda maths: re.sub(r"[^\w\s]|_", _as_entity, maths.group()), text)
    text = _RAW_LATEX.sub(lambda command: field_to_text(command.group()), text)
    for pattern, kept in _PANDOC:
        text = re.sub(pattern, kept, text, flags=re.MULTILINE)
    return str(_RENDERER.render(text))


def _as_entity(symbol: re.Match[str]) -> str:
    return f"&#{ord(symbol.group())};"
