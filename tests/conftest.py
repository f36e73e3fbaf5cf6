import json
import logging
import shutil
import signal
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from running import exit_code
from samples import records, write_jsonl

from titlewright import Titler

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell starts a background job with SIGINT ignored, and the processes that tests interrupt would
# inherit that. With a handler here, they start with the default.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.split("\n") if line]

    def error(self, code=1):
        """The one line that a failure prints."""
        assert self.code == code, self.err
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        return Outcome(exit_code(*arguments), *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def _log_to_pytest():
    """The command line's handler holds the standard error of the test that ran it."""
    yield
    logging.getLogger("titlewright").handlers.clear()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TITLEWRIGHT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crops")
    for seed, (split, count) in enumerate({"train": 400, "validation": 12, "test": 40}.items()):
        write_jsonl(folder / f"{split}.jsonl", records(count, seed))
    return folder


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    from tiny_models import save_base

    return save_base("bart", tmp_path_factory.mktemp("bart"))


@pytest.fixture(scope="session")
def tiny_generator(tmp_path_factory, corpus, tiny_bart):
    """A fully fine-tuned tiny BART, exported."""
    folder = tmp_path_factory.mktemp("generator")
    options = ["--full", "--epochs", 6, "--learning-rate", 4e-3, "--batch-size", 16]
    assert exit_code("train", "generator", corpus, "-o", folder, "--base", tiny_bart, *options) == 0
    return folder


@pytest.fixture(scope="session")
def tiny_adapter(tmp_path_factory, corpus, tiny_generator):
    """An adapter that is converted on first use, as the built-in one is."""
    folder = tmp_path_factory.mktemp("adapter")
    options = ["--base", tiny_generator, "--limit", 48, "--rank", 4, "--learning-rate", 3e-3]
    assert exit_code("train", "generator", corpus, "-o", folder, *options) == 0
    shutil.rmtree(folder / "ctranslate2")
    return folder


@pytest.fixture(scope="session")
def science():
    return Titler.load("science")
