import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from samples import BEES, FOLDING, read_csv, records, write_jsonl

from titlewright.generators.baselines import Lead
from titlewright.loading.folders import FORMER_REVISIONS, open_model
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.runtime.digests import digest, file_digest
from titlewright.runtime.files import exclusively


@pytest.fixture
def library(tmp_path):
    return write_jsonl(tmp_path / "in.jsonl", records(400))


def start(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "titlewright", "batch", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_bytes(cli, library, tmp_path, tiny_generator, how):
    write_jsonl(library, records(100))
    output, journal = tmp_path / "out.csv", tmp_path / "out.csv.journal"
    process = start(library, "-o", output, "-m", tiny_generator)
    while not (journal.exists() and journal.read_bytes().count(b"\n") > 10):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode in (130, -signal.SIGKILL)
    assert not output.exists()

    assert (
        "Resuming"
        in cli("batch", library, "-o", output, "-m", tiny_generator, "--resume", "--workers", 1).err
    )
    cli("batch", library, "-o", tmp_path / "whole.csv", "-m", tiny_generator)
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.csv", "whole.csv"]


@pytest.mark.parametrize(
    ("name", "room"), [("a.csv", 5000), ("a.csv", 50_000), ("a.xlsx", 50_000), ("a.parquet", 5000)]
)
def test_a_full_disk_loses_nothing(cli, library, tmp_path, name, room):
    output, whole = tmp_path / name, tmp_path / f"whole-{name}"
    output.write_text("an earlier result")
    process = start(
        library,
        "-o",
        output,
        "-m",
        "lead",
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # The limit would truncate bytecode.
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    (line,) = process.communicate()[1].splitlines()
    assert (process.returncode, line[:18]) == (1, "Error: Can't write")
    assert output.read_text() == "an earlier result"
    assert "Resuming" in cli("batch", library, "-o", output, "-m", "lead", "--resume").err
    cli("batch", library, "-o", whole, "-m", "lead")
    assert output.read_bytes() == whole.read_bytes()


@pytest.fixture
def interrupted(cli, library, tmp_path, monkeypatch):
    """A run stopped at its 300th text. Gives its command, and a list of the texts titled since."""
    calls, title = [], Lead.title

    def counted(self, text, options):
        calls.append(text)
        if len(calls) == 300 and not stopped:
            raise KeyboardInterrupt
        return title(self, text, options)

    stopped = False
    monkeypatch.setattr(Lead, "title", counted)
    monkeypatch.setattr(Lead, "batch_size", lambda *_: 1)
    command = ["batch", library, "-o", tmp_path / "out.jsonl", "-m", "lead"]
    assert "--resume" in cli(*command).error(130)
    stopped = True
    calls.clear()
    return command, calls


def test_finished_records_are_not_titled_again(cli, interrupted):
    command, calls = interrupted
    assert "add --resume" in cli(*command).error()
    assert cli(*command, "--resume").err.endswith("400 ok, 0 skipped, 0 failed.\n")
    assert len(calls) == 101


def test_a_changed_run_is_refused(cli, interrupted, library, tmp_path):
    command = [*interrupted[0], "--resume"]
    assert "the options changed" in cli(*command, "--max-words", 4).error()
    assert "the model changed" in cli(*command, "-m", "keywords").error()
    assert "the model changed" in cli(*command, "-m", "lead:words=3").error()
    library.write_text(library.read_text().replace("wheat", "wheet", 1))
    assert "the input changed" in cli(*command).error()
    (tmp_path / "out.jsonl.journal").write_text('{"format": 2}\n')
    assert "newer format" in cli(*command).error()


RELEASED = {
    "science": ["039230"],
    "channel": ["c4f52d"],
    "channel-1999": ["729c7b"],
    "keywords": ["91ea80"],
    "lead": ["3e6ef9"],
    "news": ["aa1706"],
    "ordered": ["1c0b09", "dd2360"],
}


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_revision_of_a_built_in_model_is_still_known(name):
    assert set(open_model(name).revisions) >= set(RELEASED[name])


def test_a_format_1_journal_resumes_after_its_model_was_upgraded(cli, tmp_path, monkeypatch):
    library, output = tmp_path / "in.jsonl", tmp_path / "out.csv"
    library.write_text("".join(json.dumps({"text": text}) + "\n" for text in (BEES, FOLDING)))
    contents = digest(file_digest(library))
    head = {"format": 1, "input": contents, "options": {"n": 1}, "model": ["0a0a0a", ""]}
    journal = tmp_path / "out.csv.journal"
    journal.write_text(f'{json.dumps(head)}\n[1, "ok", "", null, "Kept"]\n[0, "ok", "", nu')
    command = ["batch", library, "-o", output, "-m", "lead", "--resume"]
    assert "the model changed" in cli(*command).error()
    monkeypatch.setitem(FORMER_REVISIONS, "lead", ["0a0a0a"])
    assert "the model changed" in cli(*command, "-m", "lead:words=3").error()
    assert "earlier release's model" in cli(*command).err
    new, kept = (row["suggested_title"] for row in read_csv(output))
    assert (kept, new.split()[:3]) == ("Kept", BEES.split()[:3])


def test_an_output_that_cannot_be_written(cli, library, tmp_path):
    before = library.read_bytes()
    (tmp_path / "link.jsonl").symlink_to(library)
    (tmp_path / "folder.csv").mkdir()
    causes = {
        "in.jsonl": "is the input",
        "link.jsonl": "is the input",
        "folder.csv": "is a folder",
        "no/out.csv": "no folder",
    }
    for name, cause in causes.items():
        assert cause in cli("batch", library, "-o", tmp_path / name).error()
    assert ".csv, .tsv" in cli("batch", library, "-o", tmp_path / "out.pdf").error(2)
    assert "Only RIS" in cli("batch", library, "-o", tmp_path / "out.ris").error(2)
    with exclusively(tmp_path / ".out.csv.lock", tmp_path):
        assert "Another run" in cli("batch", library, "-o", tmp_path / "out.csv").error()
    assert library.read_bytes() == before


def test_a_record_past_the_limit_fails_alone(cli, tmp_path):
    library = write_jsonl(tmp_path / "in.jsonl", [{"text": "bee " * 250_001}, {"text": BEES}])
    assert (
        "1 ok, 0 skipped, 1 failed"
        in cli("batch", library, "-o", tmp_path / "out.csv", "-m", "lead").err
    )


def test_the_signature_holds_the_selector_and_the_installation(cli, interrupted, tmp_path):
    command, journal = [*interrupted[0], "--resume"], tmp_path / "out.jsonl.journal"
    head, rest = journal.read_text().split("\n", 1)

    def resumed(**changes):
        journal.write_text(f"{json.dumps(json.loads(head) | changes)}\n{rest}")
        return cli(*command)

    assert "the selector changed" in resumed(selector="precision=float32").error()
    moved = resumed(installation={"release": "0.1.0", "device": "cuda"})
    assert (moved.code, "another device" in moved.err) == (0, True)
    assert "another device" not in resumed().err


def test_a_model_that_borrows_the_default_ones_files_is_signed_with_them():
    signature = Pipeline.load("channel").signature(Options())
    assert signature.installation["science"] == open_model("science").revision
    assert "science" not in Pipeline.load("channel").signature(Options(raw=True)).installation
