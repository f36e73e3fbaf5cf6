import gzip
import json

import openpyxl
import pytest
from samples import BEES, FOLDING, write_csv, write_jsonl

from titlewright import InputError, read
from titlewright.formats import limits
from titlewright.formats.abstracts import tidy_abstract

CAFE = "The café in Zambézia sold “fair” coffee, at €3; prices rose – twice – in a naïve market."
ROWS = [["Source title", "Title", "Abstract"], ["J", "Bees", BEES], ["K", "Café", CAFE]]


def seen(path, **columns):
    return [(document.title, document.text) for document in read(path, **columns)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.txt", "\t")])
def test_a_table_as_people_save_it(tmp_path, encoding, name, delimiter):
    rows = [["Search: bees, title"], [], *ROWS[:2], ["", "", ""], ROWS[2], []]
    path = write_csv(tmp_path / name, rows, delimiter=delimiter)
    path.write_bytes(path.read_bytes().decode().encode(encoding))
    assert seen(path) == [("Bees", BEES), ("Café", CAFE)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    path = write_csv(tmp_path / "a.csv", [ROWS[0], *[ROWS[1]] * 3000, ROWS[2]])
    path.write_bytes(path.read_bytes().decode().encode(encoding))
    assert seen(path)[-1] == ("Café", CAFE)


def test_no_text_column_or_several_lists_the_columns(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["Name", "Summary", "Body"], ["x", BEES, FOLDING]])
    with pytest.raises(InputError, match=r"several.*--text-column: Name, Summary, Body"):
        read(path)
    with pytest.raises(InputError, match="no column 'Notes'"):
        read(path, text_column="Notes")
    assert seen(path, text_column="body", title_column="Name") == [("x", FOLDING)]
    with pytest.raises(InputError, match=r"no abstract.*--text-column: Title, Authors"):
        read(write_csv(path, [["Title", "Authors"], ["x", BEES]]))


def test_dspace_columns_differ_by_language(tmp_path):
    header = [
        "id",
        "dc.description",
        "dc.description.abstract",
        "dc.description.abstract[en_US]",
        "dc.title[en]",
    ]
    path = write_csv(
        tmp_path / "a.csv", [header, ["u1", "note", BEES, "", "A"], ["u2", "note", "", CAFE, "B"]]
    )
    assert [(d.id, d.title, d.text) for d in read(path)] == [("u1", "A", BEES), ("u2", "B", CAFE)]


def test_a_malformed_row_costs_only_itself(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        f'id,abstract\n1,"never closed\n2,{BEES}\n3,split, at a comma\n4,"{CAFE}"\n', "utf-8"
    )
    documents = list(read(path))
    assert [d.text for d in documents] == ["", BEES, "", CAFE]
    assert "Line 2 has a quotation mark" in documents[0].error
    assert documents[0].fields == {"unreadable_record": '1,"never closed'}
    assert "Line 4 has 3 cells" in documents[2].error


def test_web_of_science_quotes_nothing(tmp_path):
    path = tmp_path / "savedrecs.txt"
    path.write_text(f'PT\tTI\tAB\tID\tUT\nJ\t"Bees"\t"Big {BEES}\tKEYWORD\tWOS:1\t\n')
    assert [(d.id, d.title, d.text) for d in read(path)] == [("WOS:1", '"Bees"', f'"Big {BEES}')]


def test_a_workbook_with_a_cover_sheet_and_a_caption(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet("Data")
    for row in [["Results"], *ROWS, [None]]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert seen(tmp_path / "a.xlsx") == [("Bees", BEES), ("Café", CAFE)]


def test_json_in_its_usual_shapes(tmp_path):
    items = [
        {"title": ["Bees"], "abstract": f"<jats:p>{BEES}</jats:p>"},
        {"title": "None", "abstract": None},
    ]
    expected = [("Bees", BEES), ("None", "")]
    for content in (items, {"message": {"items": items}}):
        (tmp_path / "a.txt").write_text(json.dumps(content, indent=1))
        assert seen(tmp_path / "a.txt") == expected
    (tmp_path / "a.jsonl").write_text(json.dumps(items))
    assert seen(tmp_path / "a.jsonl") == expected
    lines = write_jsonl(tmp_path / "a.json", items)
    assert seen(lines) == expected
    (tmp_path / "a.jsonl.gz").write_bytes(packed := gzip.compress(lines.read_bytes()))
    assert seen(tmp_path / "a.jsonl.gz") == expected
    (tmp_path / "a.jsonl.gz").write_bytes(packed[:-12])
    with pytest.raises(InputError, match="truncated"):
        seen(tmp_path / "a.jsonl.gz")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", f"id,text\n1,{BEES}"),
        ("a.jsonl", f'{{"text": "{BEES}"}}'),
        ("a.json", f'[{{"text": "{BEES}"}}]'),
    ],
)
def test_data_pasted_with_its_code_fence(tmp_path, name, data):
    (tmp_path / name).write_text(f"```{name[2:]}\n{data}\n```\n")
    assert seen(tmp_path / name) == [("", BEES)]


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1252", word)
        for word in (
            "Müller",
            "naïve",
            "café",
            "5 µm",
            "1–2",
            "Alzheimer’s",
            "São Tomé",
            "±3°C",
            "Zambézia",
        )
    ]
    + [
        ("cp1251", "таяние ледников ускоряется"),
        ("gb18030", "冰川加速融化的原因"),
        ("utf-8", "A´"),
        ("utf-8", "A¿ charset=cp1251"),
        ("utf-8", "5 µm"),
    ],
)
def test_a_single_word_outside_ascii(tmp_path, encoding, word):
    (tmp_path / "a.csv").write_text(f"id,text\n1,{BEES} See {word} too.\n", encoding)
    assert seen(tmp_path / "a.csv") == [("", f"{BEES} See {word} too.")]


def test_a_malformed_json_line_names_itself(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(f'{{"text": \n\n[1]\n{{"text": 7}}\n{json.dumps({"text": BEES})}')
    assert [d.error[:24] or d.text for d in read(path)] == [
        "Line 1 is not valid JSON",
        "Line 3 is no JSON object",
        "The field 'text' holds 7",
        BEES,
    ]


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    with pytest.raises(InputError, match="past the limit"):
        read(write_jsonl(tmp_path / "a.jsonl", [{"text": BEES}]))


@pytest.mark.parametrize(
    "exported",
    [
        "{} © 2005 Wiley Periodicals, Inc.",
        "{} (C) 2013 Elsevier B.V. All rights reserved.",
        "{} Copyright © 2019 The Authors. Published by Elsevier Ltd.",
        "{} Copyright 2004 ACM.",
        "{} [ABSTRACT FROM AUTHOR] Copyright of Bee World is the property of Someone.",
        "{} Published by Elsevier Inc.",
        "{} (PsycINFO Database Record (c) 2016 APA, all rights reserved)",
        "© 2018 Elsevier Ltd. All rights reserved. {}",
        "Abstract: {}",
        "<jats:title>Abstract</jats:title><jats:p>{}</jats:p>",
    ],
)
def test_publishers_additions_are_dropped(exported):
    assert tidy_abstract(exported.format(BEES)) == BEES


@pytest.mark.parametrize(
    "text",
    [
        "We (a) count, (b) weigh and (c) 20 times sort bees. Copyright law lags.",
        "Abstract algebra is hard when p < 0.05 and n > 3, or $a<b$ and $c>d$.",
        "The Fitbit© tracker counts steps. R&D is slow.",
    ],
)
def test_what_only_looks_like_them_is_kept(text):
    assert tidy_abstract(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "[No abstract available]",
        "No abstract.",
        "N/A",
        "Abstract not available",
        "© 2020, Springer.",
    ],
)
def test_placeholders_are_no_text(text):
    assert tidy_abstract(text) == ""
