import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import BEES, read_csv, read_jsonl, records, write_jsonl

from titlewright import read

ROWS = records(9)


@pytest.fixture
def shards(tmp_path):
    (folder := tmp_path / "shards" / "year=2020").mkdir(parents=True)
    write_jsonl(folder.parent / "a.jsonl", ROWS[:3])
    plain = write_jsonl(tmp_path / "b", ROWS[3:5])
    (folder.parent / "b.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    pq.write_table(pa.Table.from_pylist(ROWS[5:]), folder / "c.parquet")
    for name, content in {"README.md": "# Crops", "_SUCCESS": "", "empty.jsonl": ""}.items():
        (folder.parent / name).write_text(content)
    return folder.parent


def test_shards_are_one_library(cli, shards, tmp_path):
    assert cli("batch", shards, "-o", tmp_path / "all.csv", "-m", "lead").code == 0
    assert [row["id"] for row in read_csv(tmp_path / "all.csv")] == [row["id"] for row in ROWS]


def test_a_folder_gets_each_shard_back_in_its_own_format(cli, shards, tmp_path):
    out, whole = tmp_path / "out", tmp_path / "all.jsonl"
    assert cli("batch", shards, "-o", out, "-m", "lead").code == 0
    assert cli("batch", shards, "-o", whole, "-m", "lead").code == 0
    written = sorted(file.relative_to(out).as_posix() for file in out.rglob("*.*"))
    assert written == ["a.jsonl", "b.jsonl.gz", "year=2020/c.parquet"]
    assert [document.fields for document in read(out)] == read_jsonl(whole)
    assert "no empty folder" in cli("batch", shards, "-o", out, "-m", "lead").error()


def test_the_output_may_not_join_the_shards(cli, shards):
    assert "one more shard" in cli("batch", shards, "-o", shards / "z.jsonl", "-m", "lead").error()


def test_a_folder_with_a_manuscript_is_one_of_manuscripts(shards):
    (shards / "paper.txt").write_text(BEES)
    assert [document.id for document in read(shards)] == ["README.md", "paper.txt"]
