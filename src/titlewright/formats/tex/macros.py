"""The author's own macros and acronyms."""

import re
from dataclasses import dataclass

from titlewright.formats import limits
from titlewright.formats.tex.syntax import UnclosedError, argument, arguments, optional, rewrite

_DEFINITION = re.compile(
    r"\\(?:(?P<new>(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator)\*?"
    r"|(?P<document>(?:New|Renew|Declare|Provide)DocumentCommand)"
    r"|(?P<environment>(?:re)?newenvironment)\*?"
    r"|(?P<acronym>newacronym|acrodef|newacro|acro)"
    r"|[gex]?def\s*\\(?P<def>[A-Za-z@]+)\s*(?P<parameters>[^{}\n]{0,40})(?=\{)"
    r"|let\s*\\(?P<let>[A-Za-z@]+)\s*=?\s*(?P<value>\\[A-Za-z@]+))(?:(?<![A-Za-z])|(?![A-Za-z@]))"
)
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|.)", re.S)
_ACRONYM_USE = re.compile(r"(?:[Gg]ls|[Aa]c|[Aa]cr)(pl|p|s|l|f|short|long|full)?")
# Stands for the backslash of a command that \let copied, which no later definition may change.
_BUILT_IN = "\ue001"
# Classes redefine these for their looks. What they mean stays the same.
_STRUCTURAL = frozenset(
    """title abstract endabstract section subsection subsubsection paragraph chapter maketitle
    author thanks keywords footnote cite citep citet ref label emph textbf textit url href begin
    end item and subtitle icmltitle small large footnotesize normalsize""".split()
)


@dataclass(frozen=True)
class _Macro:
    body: str
    count: int = 0
    #: The first argument's default, if that argument is optional.
    default: str | None = None


class Macros:
    def __init__(self) -> None:
        self._macros: dict[str, _Macro] = {}
        self._acronyms: dict[str, tuple[str, str]] = {}
        self._expansions = self._characters = 0

    def collect(self, source: str) -> str:
        """Learn the definitions in `source`, and return it without them."""
        return rewrite(source, _DEFINITION, self._define)

    def _define(self, found: re.Match[str]) -> tuple[str, int]:
        source, end = found.string, found.end()
        try:
            if found["environment"]:
                return "", arguments(source, end, 3)[1]
            if found["acronym"]:
                return "", self._define_acronym(found)
            name, macro, end = self._parse(found)
        except UnclosedError:
            return "", len(source) if len(source) - end > 100_000 else end
        weak = found["new"] == "providecommand" and name in self._macros
        # A macro that uses a class's internals, or wraps its former self, only changes looks.
        internal = re.search(r"\\[A-Za-z]*@", macro.body) or (found["let"] and name in self._macros)
        if name not in _STRUCTURAL and not weak and not internal:
            self._macros[name] = macro
        return "", end

    def _parse(self, found: re.Match[str]) -> tuple[str, _Macro, int]:
        source, end = found.string, found.end()
        if found["let"]:  # takes the meaning that the other has now
            return (
                found["let"],
                self._macros.get(found["value"][1:], _Macro(_BUILT_IN + found["value"][1:])),
                end,
            )
        if found["def"]:
            body, end = argument(source, end)
            return found["def"], _Macro(body, found["parameters"].count("#")), end
        name, end = argument(source, end)
        if found["document"]:
            kinds, end = argument(source, end)
            given = re.match(r"\s*(?:o|O\{([^{}]*)\})", kinds)
            default = (given.group(1) or "") if given else None
            count = len(re.findall("[moO]", re.sub(r"\{[^{}]*\}", "", kinds)))
        else:
            number, end = optional(source, end)
            default, end = optional(source, end)
            count = int(number) if number and re.fullmatch(r"\s*[0-9]\s*", number) else 0
        body, end = argument(source, end)
        return name.strip().lstrip("\\"), _Macro(body, count, default), end

    def _define_acronym(self, found: re.Match[str]) -> int:
        (key,), end = arguments(found.string, found.end(), 1)
        if found["acronym"] == "newacronym":
            short, end = argument(found.string, end)
        else:
            given, end = optional(found.string, end)
            short = given or key
        long, end = argument(found.string, end)
        self._acronyms[key] = short, long
        return end

    def expand(self, source: str, depth: int = 0, spelt: set[str] | None = None) -> str:
        """`source` with every known macro replaced. `spelt` holds the acronyms given in full."""
        limits.refuse_past(depth, limits.MACRO_DEPTH, "The nesting of LaTeX macros", "levels")
        spelt = set() if spelt is None else spelt

        def replace(found: re.Match[str]) -> tuple[str, int]:
            name = found.group(1) or ""
            if name in self._macros:
                body, end = self._applied(self._macros[name], found)
            elif self._acronyms and (use := _ACRONYM_USE.fullmatch(name)):
                (key,), end = arguments(source, found.end(), 1)
                body = self._acronym(key, use.group(1), spelt)
            else:
                return found.group(), found.end()
            self._expansions += 1
            self._characters += len(body)
            limits.refuse_past(
                self._expansions, limits.EXPANSIONS, "The use of macros", "expansions"
            )
            limits.refuse_past(self._characters, limits.SOURCE_CHARACTERS, "The expanded LaTeX")
            return _sealed(self.expand(body, depth + 1, spelt), source[end : end + 1]), end

        expanded = rewrite(source, _COMMAND, replace)
        return expanded if depth else expanded.replace(_BUILT_IN, "\\")

    def _applied(self, macro: _Macro, found: re.Match[str]) -> tuple[str, int]:
        values, end = [], found.end()
        if macro.default is not None:
            given, end = optional(found.string, end)
            values.append(macro.default if given is None else given)
        while len(values) < macro.count:
            value, end = argument(found.string, end)
            values.append(value)
        return re.sub(
            r"#(\d)", lambda p: "".join(values[int(p[1]) - 1 : int(p[1])]), macro.body
        ), end

    def _acronym(self, key: str, form: str | None, spelt: set[str]) -> str:
        short, long = self._acronyms.get(key, (key, ""))
        plural = "s" * (form in ("pl", "p"))
        if form in ("l", "long"):
            return long
        first = form in ("f", "full") or (key not in spelt and form not in ("s", "short"))
        spelt.add(key)
        return f"{long}{plural} ({short}{plural})" if first and long else short + plural


def _sealed(expansion: str, following: str) -> str:
    """An expansion whose letters can't run into the name of a command before or after it."""
    ends_in_command = re.search(rf"[\\{_BUILT_IN}][A-Za-z]+$", expansion[-40:])
    if ends_in_command or not expansion[:1].isalpha():
        return expansion + "{}" * bool(ends_in_command and following.isalpha())
    return f"{{{expansion}}}"
