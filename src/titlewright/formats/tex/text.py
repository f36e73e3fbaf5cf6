"""LaTeX as plain text. pylatexenc does accents and symbols; commands with arguments come first."""

import logging
import re

from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

from titlewright.formats.tex.syntax import argument, arguments, rewrite
from titlewright.formats.tex.units import UNITS
from titlewright.text.cleaning import one_line
from titlewright.text.words import MATHS

_DROPPED = """label ref eqref cref Cref autoref pageref footnote footnotetext thanks tnoteref fnref
    corref titlenote thanksref keywords keyword pacs index vspace hspace includegraphics color
    bibliography bibliographystyle author affiliation address institute email date todo nocite
    caption pagestyle thispagestyle selectlanguage phantom vphantom orcidlink deleted sout"""
_KEPT = """texttt textsf textsc textrm textup textsl textmd textnormal text mbox hbox mathcal
    mathbb mathbf mathrm mathit mathsf mathtt mathfrak mathscr bm boldsymbol operatorname num unit
    si hl uline added enquote textsubscript MakeUppercase MakeLowercase object textquote"""
# A command's count of arguments, and its text.
_COMMANDS: dict[str, tuple[int, str]] = (
    dict.fromkeys(_DROPPED.split(), (1, ""))
    | dict.fromkeys(_KEPT.split(), (1, "{{{0}}}"))
    | dict.fromkeys("href textcolor colorbox replaced foreignlanguage".split(), (2, "{{{1}}}"))
    | dict.fromkeys("setlength setcounter addtolength fontsize".split(), (2, ""))
    | dict.fromkeys(["SI", "qty", "ion"], (2, "{0} {1}"))
    | {"texorpdfstring": (2, "{{{0}}}"), "ensuremath": (1, "{{{0}}}"), "ce": (1, "{0}")}
    | {
        "textsuperscript": (1, "^{{{0}}}"),
        "addcontentsline": (3, ""),
        "SIrange": (3, "{0}–{1} {2}"),
        "qtyrange": (3, "{0}–{1} {2}"),
        "numrange": (2, "{0}–{1}"),
        "ang": (1, "{0}°"),
        "tothe": (1, "^{{{0}}}"),
    }
    | {"enquote": (1, "“{0}”")}
)
_SYMBOLS = (
    UNITS
    | {
        "LaTeX": "LaTeX",
        "TeX": "TeX",
        "BibTeX": "BibTeX",
        "xspace": "{}",
        "arcsec": "″",
        "arcmin": "′",
        "degr": "°",
        "degree": "°",
        "sun": "☉",
        "earth": "⊕",
        "micron": "µm",
        "newline": " ",
        "linebreak": " ",
        "par": "\n\n",
        "item": " ",
        "and": " ",
        "slash": "/",
        "textbackslash": "\ue002",
        "textasciitilde": "\ue003",
        "textasciicircum": "^",
        "textbraceleft": r"\{",
        "textbraceright": r"\}",
        "textless": "<",
        "textgreater": ">",
        "textbar": "|",
        "textunderscore": r"\_",
        "maketitle": "",
        "today": "",
    }
    | {name: f"{name} " for name in "log ln exp sin cos tan min max".split()}
)
_SILENT = frozenset(
    """noindent indent small footnotesize scriptsize tiny large Large LARGE huge Huge normalsize bf
    it em tt sc rm sf sl cal bfseries itshape ttfamily sffamily rmfamily scshape upshape normalfont
    centering medskip smallskip bigskip newpage clearpage protect relax left right big Big bigl bigr
    displaystyle boldmath unboldmath hfill vfill fi else begin end emph textbf textit underline
    sloppy unskip ignorespaces nobreak limits""".split()
)
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|\\\*?(?:\[[^\]]{0,12}\])?|.)", re.S)
_CITATION = re.compile(r"\w*[Cc]ite\w*")
_DISPLAYS = re.compile(
    r"\\begin\{(figure|table|equation|align|eqnarray|gather|multline|tabular|algorithm|tikzpicture"
    r"|thebibliography|keywords?|IEEEkeywords|displaymath|deluxetable|wrapfigure|graphicalabstract"
    r"|highlights|acks)\*?\}.*?(?:\\end\{\1\*?\}|\Z)|(?<!\\)\\\[.*?(?:\\\]|\Z)|\$\$[^$]*\$\$",
    re.S,
)
_GAP = "\ue004"
# Where a command was dropped: with the space before it, and any brackets left empty.
_GAPS = re.compile(rf" ?\((?:see|e\.g\.|cf\.|[ {_GAP},;])*{_GAP} ?\)| ?{_GAP}")
_CONTEXT = get_default_latex_context_db()
_CONVERTER = LatexNodes2Text(_CONTEXT, math_mode="text", strict_latex_spaces="macros")

logging.getLogger("pylatexenc").setLevel(logging.ERROR)


def latex_to_text(source: str) -> str:
    """Paragraphs of text, from LaTeX with no comments or macros of the author's."""
    source = _rewritten(_DISPLAYS.sub(" ", source))
    source = re.sub(r"(?<!\\)_(?:\{(\d+)\}|(\d))", r"{\1\2}", source)  # CO$_2$
    text = _CONVERTER.latex_to_text(re.sub(r"\^\{?\\circ\b\}?", "°", source))
    text = text.translate({0xE002: "\\", 0xE003: "~"})
    paragraphs = (_GAPS.sub("", one_line(part)).strip() for part in re.split(r"\n[^\S\n]*\n", text))
    return "\n\n".join(filter(None, paragraphs))


def field_to_text(value: str) -> str:
    """A BibTeX field as text. There a bare %, & or $ is only itself."""
    if not re.search(r"[\\{}~]|--|``", value):
        return value
    parts = re.split(f"({MATHS.pattern})", value)
    parts[::2] = (re.sub(r"(?<!\\)([%&#$_])", r"\\\1", part) for part in parts[::2])
    try:
        source = "".join(parts)
        # A field that is only a macro of the author's isn't empty.
        return latex_to_text(source) or (value if unknown_commands(source) else "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return value  # not LaTeX after all, so it stays as it was typed


def unknown_commands(source: str) -> list[str]:
    """The commands that take no argument here, and for which there is no text."""
    names = re.findall(
        r"\\([A-Za-z]+)(?![A-Za-z]|\s*\{[^}])", _rewritten(_DISPLAYS.sub(" ", source))
    )
    known = (name for name in names if name not in _SILENT and not name.startswith("if"))
    return list(dict.fromkeys(name for name in known if _CONTEXT.get_macro_spec(name) is None))


def _rewritten(source: str) -> str:
    return rewrite(source, _COMMAND, _command)


def _command(found: re.Match[str]) -> tuple[str, int]:
    name, source, end = found.group(1) or "", found.string, found.end()
    if found.group().startswith("\\\\"):
        return " ", end
    if name in _SYMBOLS:
        return f"{{{_SYMBOLS[name]}}}", end
    if name == "verb" and (stop := source.find(source[end : end + 1], end + 1)) > 0:
        return _literal(source[end + 1 : stop]), stop + 1
    if name in ("url", "path", "nolinkurl", "doi"):
        address, end = argument(source, end)
        return _literal(re.sub(r"\\(?=[_%&#~])|[{}]", "", address)), end
    if _CITATION.fullmatch(name):
        return _GAP, arguments(source, end, 1)[1]
    if name in _COMMANDS:
        count, template = _COMMANDS[name]
        values, end = arguments(source, end, count)
        return template.format(*map(_rewritten, values)) if template else _GAP, end
    return found.group(), end


def _literal(text: str) -> str:
    text = text.translate({ord("\\"): "\ue002", ord("~"): "\ue003"})
    return re.sub(r"([_%&#${}])", r"\\\1", text).replace("--", "-{}-")
