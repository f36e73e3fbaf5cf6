import tempfile
import threading
from types import SimpleNamespace

import pytest
from serving import serving

from titlewright.generators.baselines import Lead
from titlewright.pipeline.runner import Pipeline


@pytest.fixture(scope="package")
def pipelines(tiny_generator):
    others = {name: Pipeline.load(name, workers=2) for name in ("channel", "lead")}
    return {"tiny": Pipeline.load(tiny_generator, workers=2)} | others


@pytest.fixture(scope="package")
def address(pipelines):
    with serving(pipelines) as address:
        yield address


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where the server keeps uploads."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def held(monkeypatch):
    """`lead` waits until `held.go` is set. `held.batches` are those that have reached it."""
    held, start = SimpleNamespace(go=threading.Event(), batches=[]), Lead.start

    def waiting(self, briefs):
        held.batches.append([brief.passage for brief in briefs])
        held.go.wait(60)
        return start(self, briefs)

    monkeypatch.setattr(Lead, "start", waiting)
    yield held
    held.go.set()
