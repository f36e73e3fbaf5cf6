import pytest
from samples import BEES

from titlewright import InputError, read

HEAD, TAIL = BEES.split(" Colonies")
WRAPPED = HEAD + "\n{}Colonies" + TAIL
DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
# Each holds two records: the first has a title and an abstract, the second only a title.
EXPORTS = {
    "ris": "\ufeffTY  - JOUR\nTI  - Bees\nAB  - "
    + WRAPPED.format("")
    + "\nER  - \n\n2.\nTY  - JOUR\nT1  - Otters\nER  -",
    "nbib": "\nPMID- 1\nTI  - Bees\nAB  - "
    + WRAPPED.format("      ")
    + "\nFAU - Okafor, A\n\nPMID- 2\nTI  - Otters\n",
    "wos": "FN Clarivate\nVR 1.0\nPT J\nAU A\n   B\nTI Bees\nAB "
    + WRAPPED.format("   ")
    + "\nER\n\nPT J\nTI Otters\nER\n\nEF",
    "bibtex": f'% mine\n@string{{b = "Be"}}\n@article{{k, title = b # "{{e}}s",\n ABSTRACT = {{{BEES}}}}}\n@book{{k, title={{Otters}}}}',
    "csl": f'[{{"id": 1, "type": "book", "title": "<i>Bees</i>", "abstract": "{BEES}"}}, {{"id": 2, "type": "book", "title": "Otters"}}]',
    "marc": (
        '<m:collection xmlns:m="http://www.loc.gov/MARC21/slim"><m:record><m:controlfield tag="001">1</m:controlfield>'
        '<m:datafield tag="245"><m:subfield code="a">Bees /</m:subfield><m:subfield code="c">Okafor</m:subfield></m:datafield>'
        f'<m:datafield tag="520"><m:subfield code="a">{BEES}</m:subfield></m:datafield></m:record>'
        '<m:record><m:datafield tag="245"><m:subfield code="a">Otters</m:subfield></m:datafield></m:record></m:collection>'
    ),
    "endnote": (
        '<?xml version="1.0"?><xml><records><record><titles><secondary-title>J</secondary-title>'
        f'<title><style face="italic">Be</style><style>es</style></title></titles><abstract><style>{BEES}</style></abstract></record>'
        "<record><titles><title>Otters</title></titles></record></records></xml>"
    ),
    "dublin core": (
        f"<set {DC}><item><dc:title>Bees</dc:title><dc:description>Thesis.</dc:description>"
        f"<dc:description>{BEES}</dc:description></item><item><dc:title>Otters</dc:title></item></set>"
    ),
    "oai": (
        f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" {DC}><ListRecords><record><header><identifier>oai:1</identifier></header>'
        f"<metadata><dc><dc:title>Bees</dc:title><dc:description>{BEES}</dc:description></dc></metadata></record>"
        "<record><metadata><dc><dc:title>Otters</dc:title></dc></metadata></record></ListRecords></OAI-PMH>"
    ),
    "dspace": (
        '<items><dublin_core><dcvalue element="title" qualifier="none">Bees</dcvalue>'
        f'<dcvalue element="description" qualifier="abstract">{BEES}</dcvalue></dublin_core>'
        '<dublin_core><dcvalue element="title">Otters</dcvalue></dublin_core></items>'
    ),
}


def documents(tmp_path, content, name="export.txt", **columns):
    (tmp_path / name).write_bytes(content.encode())
    return list(read(tmp_path / name, **columns))


@pytest.mark.parametrize("kind", EXPORTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_export_is_known_by_its_content(tmp_path, kind, line_end):
    found = documents(tmp_path, EXPORTS[kind].replace("\n", line_end))
    assert [(d.title, d.text, d.error) for d in found] == [("Bees", BEES, ""), ("Otters", "", "")]


def test_an_abstract_goes_on_past_inline_tags(tmp_path):
    (document,) = documents(
        tmp_path,
        '<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="1">7</PMID><Article><Abstract>'
        '<AbstractText Label="AIM">Otters (<i>Lutra lutra</i>) avoid CO<sub>2</sub> vents.</AbstractText>'
        '<AbstractText Label="RESULT">Most moved upstream.</AbstractText>'
        "<CopyrightInformation>Someone</CopyrightInformation></Abstract></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
    )
    assert (document.id, document.text) == (
        "7",
        "Otters (Lutra lutra) avoid CO2 vents. Most moved upstream.",
    )
    assert document.fields["MedlineCitation/Article/Abstract/AbstractText@Label"] == [
        "AIM",
        "RESULT",
    ]


def test_bibtex_markup_becomes_text(tmp_path):
    entry = r"@misc{k, title={{\"U}ber {DNA} --- $\alpha$}, abstract={We gain 5% over R&D with \texttt{FastFold}, at $3 to $5 a run.}}"
    (document,) = documents(tmp_path, entry)
    assert (document.title, document.text) == (
        "Über DNA — α",
        "We gain 5% over R&D with FastFold, at $3 to $5 a run.",
    )


def test_a_malformed_record_costs_only_itself(tmp_path):
    found = documents(tmp_path, "@misc{a, title={open,\n@misc{b, title={Otters}}", "a.bib")
    assert [("line 1" in d.error, d.title) for d in found] == [(True, ""), (False, "Otters")]
    found = documents(tmp_path, EXPORTS["ris"].removesuffix("ER  -"))
    assert ["cut short" in d.error for d in found] == [False, True]


def test_another_field_can_be_the_text(tmp_path):
    assert [d.text for d in documents(tmp_path, EXPORTS["nbib"], text_column="FAU")] == [
        "Okafor, A",
        "",
    ]


@pytest.mark.parametrize("value", ['"ha"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_never_expanded(tmp_path, value):
    (tmp_path / "secret.txt").write_text("secret")
    with pytest.raises(InputError, match="entities"):
        documents(
            tmp_path,
            f"<!DOCTYPE set [<!ENTITY e {value}>]>" + EXPORTS["dublin core"].replace("Bees", "&e;"),
        )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (EXPORTS["marc"][:-30], "truncated XML"),
        (EXPORTS["csl"][:-5], "truncated JSON"),
        ("<svg><g/></svg>", "not JATS"),
    ],
)
def test_a_broken_export_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        documents(tmp_path, content)
