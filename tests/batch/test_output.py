import datetime
import gzip
import json

import bibtexparser
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st
from samples import BEES, read_csv, read_jsonl, write_csv, write_jsonl

from titlewright import read
from titlewright.formats.references.bibtex import escaped
from titlewright.formats.tex.text import field_to_text

LEAD = BEES.partition(".")[0]
HOSTILE = "=1+1 with {one brace and 5% of R&D_x at $3"
ADDED = ["suggested_title", "suggestion_status", "suggestion_note", "suggestion_score"]
CELLS = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=8
) | st.sampled_from(
    ["=A1", "'=A1", "-5", "+a", "@b", '"', "a,b;c\td", "x\r\ny", "_x000A_", "007", "#N/A"]
)
LINES = st.text("abc {}%&é<>-\\", min_size=1, max_size=12).map(str.strip).filter(bool)


@pytest.fixture
def batch(cli):
    def run(source, name, *options):
        outcome = cli("batch", source, "-o", source.with_name(name), "--model", "lead", *options)
        assert outcome.code == 0, outcome.err
        return source.with_name(name)

    return run


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl.gz", ".json", ".parquet"])
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_every_record_and_field_survives(batch, tmp_path, suffix, cells):
    rows = [{"abstract": BEES, "=one": one, "two": two} for one, two in cells]
    written = batch(write_jsonl(tmp_path / "in.jsonl", rows), f"out{suffix}")
    added = dict(zip(ADDED, [LEAD, "ok", "", ""], strict=True))
    back = [{name: value or "" for name, value in d.fields.items()} for d in read(written)]
    assert back == [row | added for row in rows]


@given(st.lists(st.lists(LINES, min_size=1, max_size=3), min_size=1, max_size=3))
def test_ris_comes_back_as_itself(batch, tmp_path, keywords):
    records = (
        "TY  - JOUR\n" + "".join(f"KW  - {k}\n" for k in ks) + f"ZZ  - odd\nAB  - {BEES}\nER  - \n"
        for ks in keywords
    )
    (tmp_path / "in.ris").write_text("\n".join(records), "utf-8")
    written = batch(tmp_path / "in.ris", "out.ris")
    note = f"Suggested title: {LEAD}"
    assert [d.fields for d in read(written)] == [
        d.fields | {"N1": note} for d in read(tmp_path / "in.ris")
    ]
    assert [entry["notes"] for entry in rispy.loads(written.read_text("utf-8"))] == [[note]] * len(
        keywords
    )


@given(
    st.text("ab {}%&#_\\~^@$", min_size=1).map(lambda text: " ".join(text.split())), st.booleans()
)
def test_any_title_is_valid_bibtex(title, protect):
    parsed = bibtexparser.parse_string(
        f"@misc{{k, title = {{{escaped(title, protect=protect)}}}, year = 1}}"
    )
    (entry,) = parsed.entries
    assert entry["year"] == "1"
    assert "%" not in entry["title"].replace("\\%", "")
    if title.count("$") < 2:
        assert field_to_text(entry["title"]) == title


def test_bibtex_keeps_every_character_of_its_entries(batch, tmp_path):
    kept = (
        '% mine\n\n@string{j = "J"}\n\n@article{a,\n  journal = j,\n  annote = "old",\n  title = {T},\n  abstract = {'
        + BEES
        + "}"
    )
    untitled = "@book{b,\n  title = {},\n  abstract = {" + escaped(HOSTILE) + "},\n}"
    (tmp_path / "in.bib").write_text(f"{kept}\n}}\n\n{untitled}\n\n@misc{{broken, title={{x\n")
    text = batch(tmp_path / "in.bib", "out.bib").read_text()
    assert text.startswith(f"{kept},\n  comment = {{Suggested title: {LEAD}}}\n}}")
    assert "@misc{broken, title={x" in text
    filled = batch(tmp_path / "in.bib", "filled.bib", "--fill-missing")
    assert filled.read_text().startswith(f"{kept}\n}}")
    assert [d.title for d in read(filled)] == ["T", HOSTILE, ""]


def test_csl_json_gains_only_a_note(batch, tmp_path):
    items = [
        {
            "id": "a",
            "type": "book",
            "abstract": BEES,
            "note": "PMID: 1",
            "issued": {"date-parts": [[2020]]},
        },
        {"id": "b", "type": "book"},
    ]
    (tmp_path / "in.json").write_text(json.dumps(items))
    assert json.loads(batch(tmp_path / "in.json", "out.json").read_text()) == [
        items[0] | {"note": f"PMID: 1\nSuggested title: {LEAD}"},
        items[1],
    ]


def test_fill_missing_writes_only_where_the_title_is_empty(batch, tmp_path):
    rows = [
        ["Title", "Abstract"],
        ["Kept", BEES],
        [" ", BEES],
        ["[No title available]", BEES],
        ["", "N/A"],
    ]
    filled = read_csv(batch(write_csv(tmp_path / "in.csv", rows), "out.csv", "--fill-missing"))
    assert [row["Title"] for row in filled] == ["Kept", LEAD, LEAD, ""]
    assert [row["suggestion_status"] for row in filled] == ["skipped", "ok", "ok", "skipped"]
    (tmp_path / "in.ris").write_text(
        f"TY  - JOUR\nT1  - \nAB  - {BEES}\nER  -\nTY  - BOOK\nAB  - {BEES}\nER  -"
    )
    first, second = read(batch(tmp_path / "in.ris", "out.ris", "--fill-missing"))
    assert first.fields["T1"] == second.fields["TI"] == LEAD


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.xlsx"])
def test_a_replaced_placeholder_stays_in_the_record(batch, tmp_path, output):
    junk = ["Microsoft Word - ch2.doc", "bees_v2_NEW.PDF", "bees_v2_new", "Dokument3", "N/A"]
    junk += ["[Not available]", "Sin título", "Untitled", "Slide 1", "無題"]
    real = ["Vue.js in Schools", "Untitled Women", "Document 9", "1984", "The .pdf", "Title IX"]
    rows = [["Title", "Abstract"], *([title, BEES] for title in junk + real)]
    records = read(batch(write_csv(tmp_path / "in.csv", rows), output, "--fill-missing"))
    assert [record.fields["Title"] for record in records] == [LEAD] * len(junk) + real
    for title, record in zip(junk, records, strict=False):
        assert f"“{title}”" in record.fields["suggestion_note"]


def test_ris_keeps_wrapped_lines_and_books_titles(batch, tmp_path):
    (tmp_path / "in.ris").write_text(
        f"TY  - BOOK\nBT  - Bees\nAB  - {BEES}\nER - positive hives too.\nER  -\n"
        f"TY  - CHAP\nBT  - Bees\nAB\xa0 - {BEES}\nER  -\n",
        "utf-8",
    )
    book, chapter = read(batch(tmp_path / "in.ris", "out.ris", "--fill-missing"))
    assert (book.title, "TI" in book.fields) == ("Bees", False)
    assert book.text.endswith("ER - positive hives too.")
    assert (chapter.title, chapter.fields["BT"]) == (LEAD, "Bees")


def test_a_replaced_output_keeps_its_permissions(batch, tmp_path):
    source = write_csv(tmp_path / "in.csv", [["abstract"], [BEES]])
    (tmp_path / "out.csv").touch()
    (tmp_path / "out.csv").chmod(0o640)
    assert batch(source, "out.csv").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("sign", "=+-@")
def test_a_formula_stays_text_in_a_spreadsheet(batch, tmp_path, sign):
    title = sign + HOSTILE[1:]
    source = write_jsonl(tmp_path / "in.jsonl", [{"abstract": title, "change": "-3.5"}])
    (row,) = read_csv(batch(source, "out.csv"))
    assert (row["suggested_title"], row["change"]) == (f"'{title}", "-3.5")
    cell = openpyxl.load_workbook(batch(source, "out.xlsx")).active["C2"]
    assert (cell.value, cell.data_type) == (title, "s")


def test_a_csv_keeps_its_delimiter_and_its_mark(batch, tmp_path):
    (tmp_path / "in.csv").write_text(f"id;abstract\n1;{BEES}\n", "utf-8-sig")
    assert (
        batch(tmp_path / "in.csv", "out.csv")
        .read_bytes()
        .startswith(b"\xef\xbb\xbfid;abstract;sugg")
    )


def test_late_columns_types_and_long_cells_are_kept(batch, tmp_path):
    rows = [
        {"abstract": BEES, "n": 1, "big": 2**62},
        {"abstract": BEES, "n": 2.5, "late": {"a": [1]}, "long": "x" * 40_000},
    ]
    source = write_jsonl(tmp_path / "in.jsonl", rows)
    assert read_csv(batch(source, "out.csv", "-n", 2))[1] == {
        "abstract": BEES,
        "n": "2.5",
        "big": "",
        "late": '{"a": [1]}',
        "long": "x" * 40_000,
        "suggested_title": LEAD,
        "suggested_title_2": "",
        "suggestion_status": "ok",
        "suggestion_note": "",
        "suggestion_score": "",
    }
    first, second = (d.fields for d in read(batch(source, "out.xlsx")))
    assert (first["n"], first["big"]) == (1, str(2**62))
    assert second["long"] + second["long (part 2)"] == "x" * 40_000
    assert pq.read_table(batch(source, "out.parquet"))["n"].to_pylist() == [1.0, 2.5]


def test_parquet_keeps_its_schema(batch, tmp_path):
    table = pa.table(
        {"abstract": [BEES], "day": [datetime.date(2020, 1, 2)], "tags": [[1, 2]], "title": [None]}
    )
    pq.write_table(table, tmp_path / "in.parquet")
    back = pq.read_table(batch(tmp_path / "in.parquet", "out.parquet", "--fill-missing"))
    assert back.select([0, 1, 2]) == table.select([0, 1, 2])
    assert back["title"].to_pylist() == [LEAD]
    assert read_jsonl(batch(tmp_path / "in.parquet", "out.jsonl"))[0]["day"] == "2020-01-02"


def test_a_bad_line_is_kept_and_counted(cli, tmp_path):
    good = json.dumps({"text": BEES, "odd": "\ud800"})
    (tmp_path / "in.jsonl").write_text(f'{good}\n{{"text": oops\n{{"text": ""}}\n')
    outcome = cli("batch", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl.gz", "-m", "lead")
    assert (outcome.code, outcome.out) == (0, "")
    assert outcome.err.endswith("1 ok, 1 skipped, 1 failed.\n")
    rows = list(
        map(json.loads, gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).splitlines())
    )
    assert (rows[0]["odd"], rows[1]["unreadable_record"]) == ("\ud800", '{"text": oops')
