"""XML exports: PubMed, MARCXML, EndNote, Dublin Core, and sets of JATS articles."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from titlewright.errors import InputError
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.library import Library, Record, add_field, as_text
from titlewright.formats.manuscripts.jats import manuscript_of_jats
from titlewright.formats.source import SourceFile
from titlewright.formats.xml_tree import elements, find_all, flattened, name_of, text_of

_DUBLIN_CORE = "{http://purl.org/dc/"
_OAI_RECORD = "{http://www.openarchives.org/OAI/2.0/}record"


def open_xml(source: SourceFile, spec: ColumnSpec) -> Library:
    start = re.sub(r"<!--.*?-->", "", source.start(), flags=re.S)
    dialect = next((each for each in _dialects(source) if re.search(each[0], start)), None)
    if dialect is None:
        next(elements(source, lambda _: True), None)  # names the fault, if it is malformed
        raise InputError(f"{source} is XML, but not JATS, PubMed, MARCXML, EndNote or Dublin Core.")
    signature, is_record, parse = dialect

    def records() -> Iterator[Record]:
        return map(parse, elements(source, is_record))

    is_jats = "article-meta" in signature
    return Library("xml", spec.applied(records, source), is_manuscript=is_jats)


_Dialect = tuple[str, Callable[[Element], bool], Callable[[Element], Record]]


def _dialects(source: SourceFile) -> list[_Dialect]:
    def named(*names: str) -> Callable[[Element], bool]:
        return lambda element: name_of(element) in names

    def article(element: Element) -> Record:
        record = manuscript_of_jats(element).record(source.path.name)
        record.id = _first(element, "front/article-meta/article-id") or record.id
        return record

    def holds(test: Callable[[Element], bool]) -> Callable[[Element], bool]:
        return lambda element: not test(element) and any(map(test, element))

    return [
        (r"<Pubmed(?:Book)?Article", named("PubmedArticle", "PubmedBookArticle"), _pubmed),
        (r"<article-meta\b|<article[\s>][\s\S]*?<front\b", named("article"), article),
        (r"<(?:\w+:)?(?:datafield|leader)\b", holds(named("datafield", "leader")), _marc),
        (r"<records>\s*<record>|<rec-number>|<ref-type ", named("record"), _endnote),
        (r"<dublin_core\b|<dim:dim\b", named("dublin_core", "dim"), _dspace),
        (r"<OAI-PMH\b", lambda element: element.tag == _OAI_RECORD, _dublin_core),
        (r"purl\.org/dc/", holds(_is_dublin_core_term), _dublin_core),
    ]


def _first(element: Element, *paths: str) -> str:
    texts = (text_of(found) for path in paths for found in find_all(element, path))
    return next(filter(None, texts), "")


def _pubmed(article: Element) -> Record:
    sections = find_all(article, ".//Abstract/AbstractText")
    if not sections and (others := find_all(article, ".//OtherAbstract")):
        english_first = min(others, key=lambda other: other.get("Language", "eng") != "eng")
        sections = find_all(english_first, "AbstractText")
    return Record(
        flattened(article),
        id=_first(article, ".//PMID"),
        title=_first(article, ".//ArticleTitle", ".//BookTitle"),
        text=text_of(*sections),
        title_field="MedlineCitation/Article/ArticleTitle",
    )


def _marc(record: Element) -> Record:
    fields: dict[str, Any] = {}
    for field in record:
        tag = field.get("tag") or name_of(field)
        if not len(field):
            add_field(fields, tag, field.text or "")
        if (indicators := field.get("ind1", " ") + field.get("ind2", " ")).strip():
            add_field(fields, f"{tag} indicators", indicators)
        for subfield in field:
            add_field(fields, f"{tag}${subfield.get('code')}", text_of(subfield))
    # ISBD punctuation ends each part: "Title :", "subtitle /".
    parts = (as_text(fields.get(key)).rstrip(" /:;=,") for key in ("245$a", "245$b"))
    return Record(
        fields,
        id=as_text(fields.get("001")),
        title=": ".join(filter(None, parts)),
        text=as_text([fields.get("520$a"), fields.get("520$b")]),
        title_field="245$a",
    )


def _endnote(record: Element) -> Record:
    return Record(
        flattened(record),
        id=_first(record, "rec-number"),
        title=_first(record, "titles/title"),
        text=_first(record, "abstract"),
        title_field="titles/title",
    )


def _dspace(item: Element) -> Record:
    fields: dict[str, Any] = {}
    for value in item:
        schema = value.get("mdschema") or item.get("schema") or "dc"
        name = f"{schema}.{value.get('element')}.{value.get('qualifier') or 'none'}"
        add_field(fields, name.removesuffix(".none"), text_of(value))

    def first(*names: str) -> str:
        found = next((fields[name] for name in names if fields.get(name)), "")
        return str(found[0] if isinstance(found, list) else found)

    text = first("dc.description.abstract", "dc.description")
    return Record(fields, first("dc.identifier.uri"), first("dc.title"), text, "dc.title")


def _is_dublin_core_term(element: Element) -> bool:
    return element.tag.startswith(_DUBLIN_CORE) and name_of(element) not in ("dc", "qualifieddc")


def _dublin_core(record: Element) -> Record:
    """Repositories put notes and funding in `description` too: the longest is the abstract."""
    fields = flattened(record)
    descriptions = map(text_of, find_all(record, ".//description"))
    title_field = "metadata/dc/title" if record.tag == _OAI_RECORD else "title"
    return Record(
        fields,
        id=_first(record, ".//identifier"),
        title=_first(record, ".//title"),
        text=_first(record, ".//abstract") or max(descriptions, key=len, default=""),
        title_field=title_field,
    )
