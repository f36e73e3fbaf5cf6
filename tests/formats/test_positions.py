"""Scripts, fractions, symbols and units read the same in every format."""

import random
import re

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from titlewright.formats.abstracts import tidy_abstract
from titlewright.formats.columns import ColumnSpec
from titlewright.formats.manuscripts.webpage import read_webpage
from titlewright.formats.manuscripts.word import read_word
from titlewright.formats.references.bibtex import _with_field, open_bibtex
from titlewright.formats.references.xml_libraries import open_xml
from titlewright.formats.source import SourceFile
from titlewright.formats.tex.text import field_to_text, latex_to_text
from titlewright.formats.xml_tree import elements, text_of


def markup(pieces):
    forms = {
        "": "{0}",
        "sup": "<sup>{0}</sup>",
        "sub": "<sub>{0}</sub>",
        "over": "<math><mfrac><mn>{0}</mn><mn>{1}</mn></mfrac></math>",
    }
    return "".join(forms[kind].format(*parts) for kind, *parts in pieces)


def xml_text(folder, content):
    (path := folder / "a.xml").write_text(f'<!DOCTYPE p SYSTEM "a.dtd"><p>{content}</p>', "utf-8")
    return text_of(*elements(SourceFile(path), lambda element: element.tag == "p"))


def word_file(folder, content):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    document.save(folder / "a.docx")
    return read_word(SourceFile(folder / "a.docx"))


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def as_xml(folder, pieces):
    return xml_text(folder, markup(pieces))


def as_html(folder, pieces):
    (path := folder / "a.html").write_text(f"<p>{markup(pieces)}</p>", "utf-8")
    return read_webpage(SourceFile(path)).text


def as_word(folder, pieces):
    def runs(kind, text, below=""):
        if kind == "over":
            above, below = (f"<m:r><m:t>{part}</m:t></m:r>" for part in (text, below))
            return f"<m:oMath><m:f><m:num>{above}</m:num><m:den>{below}</m:den></m:f></m:oMath>"
        position = {"sup": "superscript", "sub": "subscript"}.get(kind, "baseline")
        return "".join(run(char, f'<w:vertAlign w:val="{position}"/>') for char in text)

    return word_file(folder, "".join(runs(*piece) for piece in pieces)).text


READERS = [as_xml, as_html, as_word]


def sentence(*pieces):
    return [("", "We saw "), *pieces, ("", " in all.")]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        ([("", "10"), ("sup", "6")], "10⁶"),
        ([("", "10"), ("sup", "−3")], "10⁻³"),
        ([("", "10"), ("sup", "0.5")], "10^(0.5)"),
        ([("", "2"), ("sup", "n")], "2^n"),
        ([("", "Ca"), ("sup", "2+")], "Ca²⁺"),
        ([("", "21"), ("sup", "st")], "21st"),
        ([("", "CO"), ("sub", "2")], "CO2"),
        ([("", "101"), ("sub", "2")], "101_2"),
        ([("", "2"), ("over", "1", "3")], "2 1/3"),
        ([("over", "a+b", "2")], "(a+b)/2"),
    ],
)
def test_each_position(tmp_path, read, pieces, text):
    assert read(tmp_path, sentence(*pieces)) == f"We saw {text} in all."


@pytest.mark.parametrize("seed", range(10))
def test_no_two_numbers_are_joined(tmp_path, seed):
    rng, pieces = random.Random(seed), []
    for kind in rng.choices(["sup", "sub", "over"], k=6):
        numbers = [str(rng.randrange(1000)) for _ in range(3)]
        pieces += [("", numbers[0]), (kind, *numbers[1 : 2 + (kind == "over")])]
    (text,) = {read(tmp_path, sentence(*pieces)) for read in READERS}
    lowered = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
    found = [number.translate(lowered) for number in re.findall("[0-9]+|[⁰¹²³⁴-⁹]+", text)]
    assert found == [number for _, *numbers in pieces for number in numbers]


def test_a_formula_given_twice_is_read_once_and_any_named_character_is_read(tmp_path):
    mathml = "<math><msup><mi>r</mi><mn>2</mn></msup></math>"
    content = (
        f"Dvo&rcaron;&aacute;k's <alternatives><tex-math>r^2</tex-math>{mathml}</alternatives>"
    )
    assert xml_text(tmp_path, content) == "Dvořák's r²"


def test_words_symbols_are_read_and_its_hidden_text_is_not(tmp_path):
    def symbol(code, font="Symbol"):
        return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'

    content = [run("We gave TGF-"), run("b", '<w:rFonts w:ascii="Symbol"/>'), run(" at 50 ")]
    content += [symbol("F0B1"), run(" 2 "), symbol("F06D"), run("g, "), symbol("F0B3")]
    content += [run(" 4"), symbol("F0B0"), run(" (check this)", "<w:vanish/>"), run("C.")]
    found = word_file(tmp_path, "".join(content))
    assert found.text == "We gave TGF-β at 50 ± 2 μg, ≥ 4°C."
    assert not any("picture font" in note for note in found.notes)
    found = word_file(tmp_path, run("We gave 1") + symbol("F0E0", "Wingdings") + run("2 doses."))
    assert found.text == "We gave 1\ufffd2 doses."
    assert "picture font" in found.notes[-1]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\SI{37}{\degreeCelsius}", "37 °C"),
        (r"\qty{9}{\kilo\joule\per\mole}", "9 kJ/mol"),
        (r"\qtyrange{2}{5}{\centi\metre\cubed}", "2–5 cm³"),
        (r"\ang{30}", "30°"),
    ],
)
def test_units(source, text):
    assert latex_to_text(source) == text


def test_a_bibtex_field_that_is_a_macro_is_not_empty():
    assert (field_to_text(r"\ourtool"), field_to_text("{}")) == (r"\ourtool", "")


def test_a_new_bibtex_field_follows_a_comma_outside_any_comment_and_is_read_back(tmp_path):
    entry = _with_field("@misc{a,\n  year = 1999 % or so\n}", "title", "Bees")
    assert entry == "@misc{a,\n  year = 1999, % or so\n  title = {Bees}\n}"
    (path := tmp_path / "a.bib").write_text(entry)
    (record,) = open_bibtex(SourceFile(path), ColumnSpec()).records()
    assert (record.title, record.fields["year"]) == ("Bees", "1999")


def test_tags_in_a_cell_are_read_by_position_too():
    cell = "We gave 10<sup><i>6</i></sup> spores, and CO<inf>2</inf> per m<jats:sup>3</jats:sup>."
    assert tidy_abstract(cell) == "We gave 10⁶ spores, and CO2 per m³."


@pytest.mark.parametrize(("english", "text"), [("", "Abeilles."), (' Language="eng"', "Bees.")])
def test_pubmeds_other_abstract_stands_in_for_a_missing_one(tmp_path, english, text):
    others = '<OtherAbstract Language="fre"><AbstractText>Abeilles.</AbstractText></OtherAbstract>'
    if english:
        others += f"<OtherAbstract{english}><AbstractText>Bees.</AbstractText></OtherAbstract>"
    (path := tmp_path / "a.xml").write_text(f"<PubmedArticle>{others}</PubmedArticle>")
    (record,) = open_xml(SourceFile(path), ColumnSpec()).records()
    assert record.text == text
