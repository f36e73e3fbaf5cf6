import json
import shutil

import pytest
from samples import BEES

from titlewright import Titler
from titlewright.loading.folders import built_in_names, open_model


@pytest.fixture
def folder(tiny_adapter, tmp_path, cache):
    return shutil.copytree(tiny_adapter, tmp_path / "model")


def edit(folder, **changes):
    path = folder / "titlewright.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def refusal(cli, model, code=1):
    outcome = cli("suggest", "--text", BEES, "--model", model)
    assert outcome.code == code
    assert "Traceback" not in outcome.err
    return outcome.err.splitlines()[-1]


def test_an_unknown_model_lists_the_known(cli):
    assert "science, channel, channel-1999, keywords, lead" in refusal(cli, "sceince")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 2}, "newer than this release"),
        ({"kind": "oracle"}, "upgrade"),
        ({"format": "one"}, "damaged"),
        ({"settings": {"beam": "wide"}}, "damaged"),
        ({"base": {}}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_used(cli, folder, changes, cause):
    edit(folder, **changes)
    assert cause in refusal(cli, folder)


@pytest.mark.parametrize(
    "name", ["titlewright.json", "adapter.safetensors", "lexicon.npz", "words.npz"]
)
@pytest.mark.parametrize("kept", [None, 0, 0.5])
def test_a_missing_or_truncated_file_is_named(cli, folder, name, kept):
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    if kept is not None:
        (folder / name).write_bytes(data[: int(len(data) * kept)])
    assert f"damaged: {name}" in refusal(cli, folder)


def test_the_revision_follows_the_files_and_not_the_place(folder, tiny_adapter):
    revisions = [open_model(folder).revision]
    assert revisions == [open_model(tiny_adapter).revision]
    edit(folder, settings={"beam": 2})
    revisions.append(open_model(folder).revision)
    with (folder / "adapter.safetensors").open("ab") as file:
        file.write(b" ")
    assert len({*revisions, open_model(folder).revision}) == 3


def test_settings_can_be_overridden(cli):
    assert Titler.load("lead:words=2").suggest(BEES).suggestions[0].title == "tracked 412"
    assert "no setting 'beam' (it has words)" in refusal(cli, "lead:beam=2", code=2)
    assert "from 0 to 1" in refusal(cli, "channel:copy=7", code=2)


@pytest.mark.parametrize("name", built_in_names())
def test_each_built_in_model_has_a_card_and_small_files(cli, name):
    assert cli("models", name).out.startswith(f"# {name}\n")
    assert all(path.stat().st_size < 25_000_000 for path in open_model(name).path.iterdir())
