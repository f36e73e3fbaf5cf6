import io
import subprocess
import sys

import pytest
from samples import BEES, records, write_jsonl

LEAD = BEES.partition(".")[0]


def test_the_json_contract(cli, tiny_generator):
    (line,) = cli(
        "suggest",
        "--text",
        records(1)[0]["abstract"],
        "-m",
        tiny_generator,
        "-n",
        2,
        "--format",
        "json",
    ).json()
    assert list(line) == ["id", "model", "revision", "status", "suggestions", "notes"]
    assert (line["model"], len(line["revision"]), line["status"]) == (str(tiny_generator), 6, "ok")
    assert list(line["suggestions"][0]) == ["title", "score", "warnings", "fit", "kind"]


def test_a_text_from_a_file_a_pipe_or_a_flag(cli, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(BEES, "utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(BEES.encode())))
    for source in ([tmp_path / "a.txt"], ["-"], ["--text", BEES]):
        outcome = cli("suggest", *source, "-m", "lead")
        assert (outcome.code, outcome.out, outcome.err) == (0, f"{LEAD}\n", "")


def test_a_library_gives_a_line_for_each_record(cli, tmp_path):
    library = write_jsonl(
        tmp_path / "a.jsonl", [{"id": "x", "title": "T", "text": BEES}, {"text": ""}]
    )
    lines = cli("suggest", library, "-m", "lead", "--format", "json").json()
    assert [(line["id"], line["status"]) for line in lines] == [("x", "ok"), ("2", "skipped")]
    assert cli("read", library).json() == [
        {"id": "x", "title": "T", "text": BEES},
        {"id": "2", "title": "", "text": ""},
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["--text", ""], 1, "no text"),
        (["--text", "The library closes on Monday."], 1, "too short"),
        (["--text", "bee " * 250_001], 1, "1,000,000"),
        (["missing\x1b[2J\n.txt"], 1, "no file missing [2J .txt"),
        (["a.txt", "--text", BEES], 2, "not both"),
        (["--text", BEES, "-n", 0], 2, "from 1 to 50"),
    ],
    ids=["empty", "short", "long", "missing", "both", "none"],
)
def test_bad_input_gets_one_line_and_loads_no_model(cli, cache, arguments, code, cause):
    assert cause in cli("suggest", *arguments).error(code)
    assert not cache.exists()


def test_models_says_what_is_cached(cli, cache, tiny_adapter):
    listed = {model["name"]: model["ready"] for model in cli("models", "--format", "json").json()}
    assert listed == {
        "science": False,
        "science-briefs": False,
        "news": False,
        "ordered": False,
        "channel": True,
        "channel-1999": True,
        "keywords": True,
        "lead": True,
    }
    assert not cli("models", tiny_adapter, "--format", "json").json()[0]["ready"]
    assert cli("models", "--download", tiny_adapter).out == f"{cache}\n"
    assert cli("models", tiny_adapter, "--format", "json").json()[0]["ready"]


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "titlewright", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "scipy", "torch", "ctranslate2", "tokenizers"}
