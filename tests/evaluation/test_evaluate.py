import json

import lxml.html
import pytest
from samples import read_csv, records, write_csv, write_jsonl

from titlewright.evaluation.ratings import RATING

TEST = records(40, seed=2)
TRUE = [record["title"] for record in TEST]


@pytest.fixture
def evaluate(cli, corpus):
    return lambda *arguments: cli("evaluate", corpus, "--no-bertscore", *arguments)


def lines(path, titles):
    path.write_text("\n".join(titles) + "\n", "utf-8")
    return path


def systems(outcome):
    return {system["label"]: system for system in outcome.json()[0]["systems"]}


def test_models_and_files_are_compared(evaluate, tmp_path):
    half = lines(tmp_path / "half.txt", TRUE[:20] + [""] * 20)
    arguments = ["--model", "lead", f"ours={lines(tmp_path / 'all.txt', TRUE)}", f"ours={half}"]
    lead, ours = systems(evaluate(*arguments, "--format", "json")).values()
    assert (ours["runs"], ours["untitled"], ours["scores"]["rouge2"]["mean"]) == (2, 20, 0.75)
    assert ours["deviation_over_runs"]["rouge1"] == pytest.approx(0.5 / 2**0.5)
    gain = ours["against_baseline"]["rouge1"]
    assert gain["mean"] == pytest.approx(0.75 - lead["scores"]["rouge1"]["mean"])
    assert gain["p"] < 0.001
    assert sum(field["records"] for field in lead["by_field"].values()) == 40
    assert lead["documents_per_second"] > 0
    again = systems(evaluate(*arguments, "--format", "json"))["ours"]
    assert again == ours
    other = systems(evaluate(*arguments, "--format", "json", "--seed", 1, "--compatible"))["ours"]
    assert other["signature"] != ours["signature"]


def test_invented_names_and_numbers_are_counted(evaluate, tmp_path):
    titles = ["Effects in Norway", "Effects On 1000 Farms", "A Survey of Farms", TRUE[3]]
    (system,) = systems(
        evaluate("-m", lines(tmp_path / "t.txt", titles), "--limit", 4, "--format", "json")
    ).values()
    assert system["scores"]["invented"]["mean"] == 0.5


def test_batch_output_is_lined_up_by_id(evaluate, tmp_path):
    rows = [
        {"id": r["id"], "title": "decoy", "suggested_title": r["title"]} for r in reversed(TEST)
    ]
    (system,) = systems(
        evaluate("--titles", write_jsonl(tmp_path / "t.jsonl", rows), "--format", "json")
    ).values()
    assert system["scores"]["rouge1"]["mean"] == 1
    assert (
        "no title for 1 of the split's ids, such as '2-39'"
        in evaluate("-m", write_jsonl(tmp_path / "t.jsonl", rows[1:])).error()
    )
    assert (
        "more than one title" in evaluate("-m", write_jsonl(tmp_path / "t.jsonl", rows * 2)).error()
    )


def test_bad_input_names_its_cause(cli, evaluate, tmp_path):
    assert (
        "39 titles, but the split has 40"
        in evaluate("-m", lines(tmp_path / "t.txt", TRUE[1:])).error()
    )
    assert "no 'dev' file" in evaluate("-m", "lead", "--split", "dev").error()
    assert "not among the systems" in evaluate("-m", "lead", "--baseline", "x").error(2)
    for rows, cause in [
        ([], "is empty"),
        ([{"title": "A"}], "no abstract or text column"),
        ([{"abstract": TEST[0]["abstract"]}], "has a title"),
    ]:
        write_jsonl(tmp_path / "test.jsonl", rows)
        assert cause in cli("evaluate", tmp_path, "-m", "lead").error()


def test_records_that_a_model_trained_on_get_a_warning(cli, evaluate, corpus, tmp_path):
    cli("train", "channel", corpus, "-o", tmp_path / "model")
    assert "training data" not in evaluate("-m", tmp_path / "model", "--limit", 5).err
    assert (
        "5 of these 5 records are in the training data"
        in evaluate("-m", tmp_path / "model", "--limit", 5, "--split", "train").err
    )


def test_the_page_stands_alone_and_keeps_text_as_text(evaluate, tmp_path):
    hostile = "<script>alert(1)</script> | <img src=x>"
    file = lines(tmp_path / "<b>|.txt", [hostile] * 40)
    assert evaluate("-m", "lead", file, "-o", tmp_path / "out").code == 0
    page = lxml.html.parse(tmp_path / "out" / "report.html")
    assert not page.xpath("//script | //b | //*[@src or @href]")
    assert hostile in page.getroot().text_content()
    assert len(page.xpath("//svg")) == 4
    assert r"\<b>\|.txt" in (tmp_path / "out" / "report.md").read_text("utf-8")
    assert len(json.loads((tmp_path / "out" / "report.json").read_bytes())["documents"]) == 40


@pytest.mark.download
def test_bertscore_keeps_empty_titles_in_its_mean_and_shows_a_floor(cli, corpus, tmp_path):
    model = ["--bertscore-model", "sentence-transformers/all-MiniLM-L6-v2", "--bertscore-layer", 4]
    file = lines(tmp_path / "t.txt", [TRUE[0], ""])
    (report,) = cli("evaluate", corpus, "-m", file, "--limit", 2, *model, "--format", "json").json()
    assert report["systems"][0]["scores"]["bertscore_f1"]["mean"] == pytest.approx(0.5, abs=1e-5)
    assert report["bertscore"].endswith("layer=4,rescaled=no")
    assert 0.3 < report["unrelated"]["bertscore_f1"] < 1


def test_a_rating_study_is_blind_and_is_read_back(cli, evaluate, tmp_path):
    report, sheet = tmp_path / "report", tmp_path / "sheet.csv"
    evaluate("-m", "lead", f"poor={lines(tmp_path / 't.txt', ['=1+1 Plants'] * 40)}", "-o", report)
    assert cli("rate", "export", report, "-o", sheet, "--limit", 20).code == 0
    rows = read_csv(sheet)
    assert len(rows) == 60
    assert not any(name in sheet.read_text("utf-8") for name in ("lead", "poor", "authors"))
    assert {row["title"][0] for row in rows[::3]} == {"E", "W", "'"}
    assert "already there" in cli("rate", "export", report, "-o", sheet).error()
    assert "no ratings" in cli("rate", "score", report, sheet).error()

    def filled(name, marks, **dialect):
        cells = [[*list(row.values())[:3], marks[row["title"][0]]] for row in rows]
        return write_csv(tmp_path / name, [["id", "text", "title", RATING], *cells], **dialect)

    one = filled("one.csv", {"E": 5, "W": 3, "'": 1})
    two = filled("two.csv", {"E": "4,0", "W": "", "'": 1}, delimiter=";")
    (summary,) = cli("rate", "score", report, one, two, "--format", "json").json()
    means = {system["label"]: system["rating"]["mean"] for system in summary["systems"]}
    assert means == {"lead": 3, "poor": 1, "(the authors)": 4.5}
    assert (summary["shared_titles"], round(summary["alpha"], 2)) == (40, 0.92)
    assert "alpha (interval) is 0.92" in cli("rate", "score", report, one, two).out
    assert (
        "as '6'" in cli("rate", "score", report, filled("bad.csv", dict.fromkeys("EW'", 6))).error()
    )
