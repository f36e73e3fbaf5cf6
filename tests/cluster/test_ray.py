import signal
import socket

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import records, write_jsonl
from serving import eventually

from titlewright import Document, Result, Titler
from titlewright.cluster.chunks import chunks
from titlewright.cluster.training import cores_each
from titlewright.loading.folders import open_model
from titlewright.training.loop import saved_progress


def ended(process):
    """What it said."""
    said = process.communicate(timeout=400)[1]
    assert process.returncode == 0, said
    assert "Traceback" not in said
    assert "Warning" not in said
    return said


def actors_on(node):
    workers = psutil.Process(node.all_processes["raylet"][0].process.pid).children(recursive=True)
    titles = {each: " ".join(each.as_dict(["cmdline"])["cmdline"] or []) for each in workers}
    return [each for each, title in titles.items() if "MapWorker" in title]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@given(st.lists(st.integers(0, 50), max_size=300), st.integers(1, 9))
def test_chunks_hold_every_record_once_and_shrink(lengths, actors):
    given = [
        (i, Document(text="x" * n) if n else Result(id="", status="skipped"))
        for i, n in enumerate(lengths)
    ]
    found = list(chunks(given, len(given), actors))
    assert sorted(record for chunk in found for record in chunk) == given
    assert list(map(len, found)) == sorted(map(len, found), reverse=True)


def test_each_worker_gets_the_cores_that_fit_on_a_node():
    assert [cores_each([8, 2], workers) for workers in (1, 2, 3, 5, 6)] == [8, 4, 2, 2, 1]


def test_a_wrong_address_is_refused_at_once(cli, tmp_path):
    library = write_jsonl(tmp_path / "in.jsonl", records(2))
    command = ["batch", library, "-o", tmp_path / "out.jsonl", "-m", "lead", "--ray"]
    assert "HOST:PORT" in cli(*command, "ray://localhost:10001").error(2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "refused" in cli(*command, f"127.0.0.1:{deaf.getsockname()[1]}").error()
    assert [file.name for file in tmp_path.iterdir()] == ["in.jsonl"]


def test_local_starts_a_ray_that_stays_on_the_machine(cli, start, tmp_path):
    rows = records(20)
    rows[3]["title"] = rows[4]["title"] = rows[4]["abstract"] = ""
    command = [
        "batch",
        write_jsonl(tmp_path / "in.jsonl", rows),
        "-m",
        "lead",
        "--fill-missing",
        "-o",
    ]
    process = start(*command, tmp_path / "ray.csv", "--ray", "local", "--workers", 1)
    assert any("Titling on Ray" in line for line in iter(process.stderr.readline, ""))
    ray = psutil.Process(process.pid).children(recursive=True)
    lines = " ".join(" ".join(child.cmdline()) for child in ray)
    assert "--node_ip_address=127.0.0.1" in lines
    assert "UsageStatsHead" not in lines
    ended(process)
    assert cli(*command, tmp_path / "alone.csv").code == 0
    assert (tmp_path / "ray.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


def test_two_nodes_title_as_one_machine_does_though_one_is_killed(
    cli, cluster, start, tiny_generator, tmp_path
):
    rows, journal = records(600, seed=3), tmp_path / "ray.journal"
    (shards := tmp_path / "shards").mkdir()
    write_jsonl(shards / "0.jsonl", rows[:250])
    pq.write_table(pa.Table.from_pylist(rows[250:]), shards / "1.parquet")
    command = ["batch", shards, "-m", tiny_generator, "-o"]
    process = start(*command, tmp_path / "ray", "--ray", cluster.address)
    (node,) = cluster.worker_nodes
    eventually(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 200, 300)
    (actor,) = actors_on(node)
    actor.kill()
    assert journal.read_bytes().count(b"\n") < len(rows)
    cluster.remove_node(node, allow_graceful=False)
    said = ended(process)
    assert "with 2 actors" in said
    assert "A worker was lost" in said  # so both were still at work
    assert cli(*command, tmp_path / "alone").code == 0
    assert contents(tmp_path / "ray") == contents(tmp_path / "alone")


def test_two_workers_learn_as_one_does_and_resume(cli, cluster, start, corpus, tiny_bart, tmp_path):
    command = ["train", "generator", corpus, "--base", tiny_bart, "--full", "--limit", 393]
    command += ["--learning-rate", 4e-3, "--epochs", 2, "--save-every", 0, "--resume", "-o"]
    folder, checkpoint = tmp_path / "ray", tmp_path / "ray" / "checkpoint.safetensors"
    process = start(*command, folder, "--ray", cluster.address)
    eventually(lambda: process.poll() or checkpoint.exists(), 300)
    process.send_signal(signal.SIGINT)
    assert "--resume" in process.communicate(timeout=200)[1]
    assert 0 < saved_progress(checkpoint).pairs < 2 * 393
    said = ended(start(*command, folder, "--ray", cluster.address))
    assert "with 2 workers" in said
    assert "Resuming after" in said

    assert cli(*command, tmp_path / "alone").code == 0
    ours, alone = (
        dict(open_model(tmp_path / name).manifest.training["validation_loss"])
        for name in ("ray", "alone")
    )
    assert ours[2 * 393] < ours[min(ours)] / 2
    assert ours == pytest.approx(alone, rel=0.05)
    title = Titler.load(folder).suggest(records(1)[0]["abstract"], raw=True).suggestions[0].title
    assert title.startswith("Effects of ")
    assert contents(folder / "full").keys() == contents(tmp_path / "alone" / "full").keys()
    assert not (folder / ".ray").exists()
