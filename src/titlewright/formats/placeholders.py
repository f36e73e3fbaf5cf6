"""Titles that name no work: file names, programs' defaults and placeholders."""

import re

_EXTENSION = "doc[xm]?|pdf|rtf|odt|txt|tex|dvi|ps|pptx?|odp|xlsx?|indd|qx[dp]|wpd|tiff?|jpe?g|png"
_FILE_NAME = re.compile(
    rf".*\S\.(?:{_EXTENSION})|Microsoft (?:Word|PowerPoint|Excel) - .+|[^\s_]+(?:_[^\s_]+){{2,}}",
    re.I,
)
# Programs number their new files. "Book 1" and "Document 9" may be real.
_NUMBERED = re.compile(
    r"(?:do[ck]ument[eo]?|doc|pr[eéä]sentation|book|scan|img|untitled|unbenannt)[_-]?\d+"
    r"|(?:slide|untitled|unbenannt|sans titre) \d+",
    re.I,
)
_NAMES = """untitled|untitled document|new document|new microsoft word document|no title|title
    |no title available|title not available|not available|title goes here|insert title here
    |paper title|your title here|powerpoint presentation|n a|na|none|null|nan|todo|tbd|tba
    |sans titre|document sans titre|présentation powerpoint|ohne titel|kein titel|unbenannt
    |unbenanntes dokument|powerpoint präsentation|sin título|sin titulo|documento sin título
    |presentación de powerpoint|sem título|sem titulo|senza titolo|zonder titel|naamloos|utan titel
    |bez tytułu|bez názvu|без названия|без имени|无标题|無標題|未命名|無題|제목 없음"""
_PLACEHOLDERS = frozenset(map(str.strip, _NAMES.split("|")))


def is_placeholder(title: str) -> bool:
    """Whether the whole of a tidied title is one. A title that merely holds one is real."""
    bare = " ".join(re.findall(r"\w+", title.lower()))
    return bare in _PLACEHOLDERS or bool(_FILE_NAME.fullmatch(title) or _NUMBERED.fullmatch(title))
