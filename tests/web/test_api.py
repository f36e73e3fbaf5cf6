import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from samples import BEES, FOLDING, records, write_csv, write_jsonl
from serving import eventually, serving

from titlewright import Document, Titler
from titlewright.checks.evidence import evidence
from titlewright.options import Options
from titlewright.web.access import Access
from titlewright.web.dispatch import Dispatcher
from titlewright.web.uploads import safe_name

TEXTS = [record["abstract"] for record in records(24, seed=5)]


def suggest(address, text=BEES, **body):
    return requests.post(f"{address}/v1/suggest", json={"text": text, **body})


def upload(url, path, name=None, **data):
    return requests.post(url, files={"file": (name or path.name, path.read_bytes())}, data=data)


def finished(url):
    return eventually(lambda: (s := requests.get(url).json())["state"] in ("done", "failed") and s)


@pytest.mark.parametrize(
    ("body", "flags"),
    [
        ({}, []),
        ({"n": 2, "max_words": 4, "explain": True}, ["-n", 2, "--max-words", 4, "--explain"]),
        (
            {"include": ["winter"], "case": "sentence"},
            ["--include", "winter", "--case", "sentence"],
        ),
    ],
)
def test_suggest_answers_as_the_command_does(cli, address, body, flags):
    (expected,) = cli("suggest", "--text", BEES, "-m", "channel", "--format", "json", *flags).json()
    assert expected["suggestions"]
    assert suggest(address, model="channel", **body).json() == expected


def test_check_read_and_models_answer_as_the_commands_do(cli, address, tmp_path):
    body = {"text": BEES, "title": "A Novel Study of 9 Otters", "model": "channel"}
    flags = ["--text", BEES, "--title", body["title"], "-m", "channel", "--format", "json"]
    assert [requests.post(f"{address}/v1/check", json=body).json()] == cli("check", *flags).json()

    (paper := tmp_path / "Łódź paper.md").write_text(f"# Bees\n\n## Abstract\n\n{BEES}", "utf-8")
    (expected,) = cli("read", paper).json()
    assert upload(f"{address}/v1/read", paper).json() == [expected | {"notes": []}]

    tiny, *others = requests.get(f"{address}/v1/models").json()
    assert (tiny["name"], others[:1]) == (
        "tiny",
        cli("models", "channel", "--format", "json").json(),
    )


def test_callers_side_by_side_get_what_they_would_alone(address, tiny_generator):
    def titles(text):
        return [s["title"] for s in suggest(address, text).json()["suggestions"]]

    with ThreadPoolExecutor(12) as pool:
        found = list(pool.map(titles, TEXTS))
    alone = Titler.load(tiny_generator)
    assert found == [[s.title for s in alone.suggest(t).suggestions] for t in TEXTS]


def test_only_waiting_texts_with_equal_options_share_a_batch(pipelines, held):
    pipeline, dispatcher = pipelines["lead"], Dispatcher(1)

    def submit(number, **constraints):
        task = pipeline.prepare(
            Document(id=str(number), text=TEXTS[number]), Options(**constraints)
        )
        return dispatcher.submit(pipeline, Options(**constraints), task)

    futures = [submit(0)]
    eventually(lambda: held.batches)
    futures += [submit(1), submit(2, max_words=30), submit(3)]
    held.go.set()
    assert [future.result().id for future in futures] == list("0123")
    assert [[TEXTS.index(p.text) for p in batch] for batch in held.batches] == [[0], [1, 3], [2]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"model": "science"}, "one of these: tiny, channel, lead"),
        ({"model": "./lead"}, "one of these"),
        ({"model": "m@http://localhost/v1"}, "one of these"),
        ({"selector": "ordered"}, "selector"),
        ({"sentences": 3}, "no selector"),
        ({"n": 51}, "n: "),
        ({"include": ["bees"], "avoid": ["bee"]}, "to be avoided"),
        ({"text": ["secret"]}, "text: "),
    ],
)
def test_a_wrong_request_gets_one_line(address, body, cause):
    answer = suggest(address, **body)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]
    assert "secret" not in answer.text


def test_a_text_that_cannot_be_titled_is_an_answer(address):
    assert suggest(address, "Bees \ud800.").json()["status"] == "skipped"
    assert suggest(address, f"{TEXTS[0]} \ud800", id="\ud800").json()["id"] == "\ud800"


def test_an_upload_is_deleted_and_its_folder_is_never_named(address, tmp_path, scratch):
    (broken := tmp_path / "paper.pdf").write_bytes(b"%PDF-1.4 cut")
    for route in ("read", "libraries"):
        answer = upload(f"{address}/v1/{route}", broken, "../../paper.pdf")
        assert answer.status_code == 422
        assert answer.json()["detail"].startswith("paper.pdf is a truncated PDF")
    assert upload(f"{address}/v1/read", write_jsonl(tmp_path / "a.jsonl", records(2))).ok
    assert not list(scratch.iterdir())


@given(st.text(max_size=400))
def test_any_name_becomes_a_plain_one_with_its_suffix(name):
    safe = safe_name(f"{name}x.csv")
    assert safe.endswith("x.csv")
    assert safe.isprintable()
    assert len(safe.encode()) <= 180
    assert not set(safe) & set('/\\"')


def test_a_library_comes_back_as_batch_writes_it(cli, address, tmp_path, scratch):
    rows = [["id", "abstract"], *enumerate([BEES, "", f"=1+1 {FOLDING}"])]
    library, expected = write_csv(tmp_path / "in.csv", rows), tmp_path / "out.csv"
    assert cli("batch", library, "-o", expected, "-m", "channel", "-n", 2).code == 0
    started = upload(f"{address}/v1/libraries", library, "蜂; x=y.csv", model="channel", n=2)
    assert started.status_code == 202
    state = finished(url := f"{address}/v1/libraries/{started.json()['id']}")
    assert (state["done"], state["total"], state["counts"]) == (3, 3, {"ok": 2, "skipped": 1})
    assert [file.name for file in scratch.glob("*/*")] == ["蜂; x=y-titled.csv"]
    result = requests.get(f"{url}/result")
    assert result.content == expected.read_bytes()
    assert result.headers["content-disposition"].endswith("''%E8%9C%82%3B%20x%3Dy-titled.csv")
    assert requests.delete(url).status_code == 204
    assert requests.get(url).status_code == 404
    assert not list(scratch.iterdir())


def test_libraries_wait_their_turn_and_can_be_stopped(pipelines, tmp_path, scratch, held):
    library = write_jsonl(tmp_path / "in.jsonl", records(99))
    with serving(pipelines, waiting_libraries=2) as address:
        url = f"{address}/v1/libraries"
        first, second, third = (upload(url, library, model="lead") for _ in range(3))
        assert (third.status_code, third.headers["retry-after"]) == (503, "5")
        eventually(lambda: held.batches)
        for answer, state in [(second, "waiting"), (first, "running")]:
            own = f"{url}/{answer.json()['id']}"
            assert requests.get(own).json()["state"] == state
            assert requests.get(f"{own}/result").status_code == 409
            assert requests.delete(own).ok
        held.go.set()
        eventually(lambda: not list(scratch.iterdir()))
    assert len(held.batches) == 1


@pytest.mark.parametrize("kept_seconds", [0.01, 999])
def test_a_result_goes_in_time_or_with_the_server(pipelines, tmp_path, scratch, kept_seconds):
    library = write_jsonl(tmp_path / "in.jsonl", records(2))
    with serving(pipelines, kept_seconds=kept_seconds) as address:
        key = upload(f"{address}/v1/libraries", library, format="xlsx").json()["id"]
        url = f"{address}/v1/libraries/{key}"
        if kept_seconds < 1:
            eventually(lambda: requests.get(url).status_code == 404)
        else:
            assert finished(url)["name"] == "in-titled.xlsx"
    assert not list(scratch.iterdir())


def test_evidence_marks_shared_words_in_the_fewest_sentences():
    (found,) = evidence(BEES, ["Wildflower Strips and Tracking of Otters"])

    def having(spans, role):
        return [span.text for span in spans if span.role == role]

    assert having(found.title, "shared") == ["Wildflower", "Strips", "Tracking"]
    assert having(found.title, "new") == ["Otters"]
    assert [having(s, "shared") for s in found.sentences] == [["tracked"], ["wildflower", "strips"]]


@given(st.text(max_size=60))
def test_a_titles_spans_are_the_title(title):
    assert "".join(span.text for span in evidence(BEES, [title])[0].title) == title


def test_schemathesis_finds_nothing(pipelines, tmp_path):
    # Options can contradict each other, and a file can be unreadable, in ways that no schema says.
    options = ["--checks", "all", "--exclude-checks", "positive_data_acceptance"]
    options += ["--header", "Authorization: Bearer token"]
    options += ["--max-examples", "15", "--seed", "1", "--suppress-health-check", "all"]
    # Schemathesis itself crashes when it fuzzes a form with a file into invalid ones.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\ninclude-path = ["/v1/read", "/v1/libraries"]\n'
        'phases.fuzzing.generation.mode = "positive"\n'
    )
    with serving(
        {"channel": pipelines["channel"]},
        Access("token"),
        kept_libraries=999,
        waiting_libraries=999,
    ) as url:
        paths = json.loads(requests.get(f"{url}/openapi.json").text)["paths"]
        assert {"/v1/suggest", "/v1/check", "/v1/read", "/v1/models", "/health"} < set(paths)
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "generated" in done.stdout
