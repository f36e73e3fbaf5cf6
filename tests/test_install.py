"""The plain install, outside the checkout."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest
from samples import FOLDING

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.download


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a program of a new environment that has the built wheel and nothing else."""
    folder = tmp_path_factory.mktemp("install")
    venv.create(folder, with_pip=True)

    def run(program, *arguments):
        done = subprocess.run(
            [folder / "bin" / program, *arguments], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", folder, ROOT], check=True)
    run("pip", "install", "--no-compile", *folder.glob("*.whl"))
    return run


def test_a_wheel_gives_five_titles_without_torch(run, corpus):
    assert not {"torch", "transformers"} & set(run("pip", "list").split())
    assert len(run("titlewright", "suggest", "--text", FOLDING).splitlines()) == 5
    assert "ROUGE-1" in run(
        "titlewright", "evaluate", corpus, "-m", "channel", "--no-bertscore", "-o", "report"
    )


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_a_git_url_does_too(run):
    run("pip", "install", "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}")
    assert len(run("titlewright", "suggest", "--text", FOLDING).splitlines()) == 5
