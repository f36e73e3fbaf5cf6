import tempfile
import threading
from types import SimpleNamespace

import pytest
from serving import serving

from titlewright import Titler
from titlewright.generators.baselines import Lead


@pytest.fixture(scope="package")
def titlers(tiny_generator):
    others = {name: Titler.load(name, workers=2) for name in ("channel", "lead")}
    return {"tiny": Titler.load(tiny_generator, workers=2)} | others


@pytest.fixture(scope="package")
def address(titlers):
    with serving(titlers) as address:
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
    held, propose = SimpleNamespace(go=threading.Event(), batches=[]), Lead.propose

    def waiting(self, passages, options):
        held.batches.append(passages)
        held.go.wait(60)
        return propose(self, passages, options)

    monkeypatch.setattr(Lead, "propose", waiting)
    yield held
    held.go.set()
