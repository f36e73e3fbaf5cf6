"""The text of a Word paragraph as it shows: with symbols, scripts and fractions."""

from itertools import groupby
from typing import Any

from docx.oxml.ns import qn

from titlewright.formats.positions import fraction, settled, subscript, superscript

#: Stands for a character of a picture font, such as Wingdings.
UNREADABLE = "\ufffd"

_SPECIAL = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT = (qn("w:t"), qn("m:t"))
_RUNS = (qn("w:r"), qn("m:r"))
_PARAGRAPH, _FRACTION, _SYMBOL = qn("w:p"), qn("m:f"), qn("w:sym")
_SCRIPTS = {
    "superscript": superscript,
    "subscript": subscript,
    qn("m:sup"): superscript,
    qn("m:sub"): subscript,
}
# Adobe's Symbol encoding, from 0x20 and from 0xA1.
_LOWER_HALF = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
)
_UPPER_HALF = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_SYMBOL_FONT = dict(enumerate(_LOWER_HALF, 0x20)) | dict(enumerate(_UPPER_HALF, 0xA1))
_SYMBOL_FONT |= {0xF1: "⟩", 0xF2: "∫"}
_SYMBOL_FONT |= {0xF000 + code: char for code, char in _SYMBOL_FONT.items()}  # as Word stores them


def paragraph_text(paragraph: Any) -> str:
    return settled(_text(paragraph))


def run_text(run: Any) -> str:
    if is_on(run, "w:vanish"):
        return ""
    fonts = _property(run, "w:rFonts")
    is_symbolic = fonts is not None and fonts.get(qn("w:ascii")) == "Symbol"
    return "".join(_characters(node, is_symbolic) for node in run)


def is_on(run: Any, name: str) -> bool:
    switch = _property(run, name)
    return switch is not None and switch.get(qn("w:val")) not in ("0", "false")


def _text(element: Any) -> str:
    """Word may split one superscript into several runs. A text box has paragraphs of its own."""
    pieces = []
    for position, children in groupby(element, _position):
        text = "".join(map(_piece, children))
        pieces.append(_SCRIPTS[position](text) if position in _SCRIPTS else text)
    return "".join(pieces)


def _piece(element: Any) -> str:
    if element.tag in _RUNS:
        return run_text(element)
    if element.tag == _FRACTION:
        above, below = ("".join(map(_text, element.findall(qn(n)))) for n in ("m:num", "m:den"))
        return fraction(above, below)
    return "" if element.tag == _PARAGRAPH else _text(element)


def _position(element: Any) -> str:
    alignment = _property(element, "w:vertAlign") if element.tag in _RUNS else None
    return str(element.tag if alignment is None else alignment.get(qn("w:val")))


def _property(run: Any, name: str) -> Any:
    return run.find(f"{qn('w:rPr')}/{qn(name)}")


def _characters(node: Any, is_symbolic: bool) -> str:
    if node.tag == _SYMBOL:
        code = int(node.get(qn("w:char"), "0"), 16)
        if node.get(qn("w:font")) == "Symbol":
            return _SYMBOL_FONT.get(code, UNREADABLE)
        return chr(code) if 0x20 <= code < 0xD800 else UNREADABLE
    if node.tag in _TEXT:
        text: str = node.text or ""
        return text.translate(_SYMBOL_FONT) if is_symbolic else text
    return _SPECIAL.get(node.tag, "")
