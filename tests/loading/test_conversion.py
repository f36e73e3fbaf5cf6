import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import ctranslate2
import numpy as np
import pytest
import torch
from samples import BEES, records
from tokenizers import Tokenizer

from titlewright import Titler
from titlewright.generators.neural.window import fit_window
from titlewright.loading.bart import convert_bart
from titlewright.loading.cache import cached
from titlewright.loading.conversion import converted
from titlewright.loading.folders import open_model
from titlewright.loading.weights import read_weights
from titlewright.training.base import load_base
from titlewright.training.network import prepare
from titlewright.training.recipe import Recipe

RECORD = records(1, seed=5)[0]
COMMIT = "ab" * 20


def assert_agrees_with_torch(model, rank):
    base = load_base(str(model))
    prepare(base.model, Recipe(rank=rank, alpha=2 * rank), base.adapter)
    source, target = (base.tokenizer(RECORD[key])["input_ids"] for key in ("abstract", "title"))
    with torch.no_grad():
        logits = base.model(torch.tensor([source]), labels=torch.tensor([target])).logits[0]
    expected = logits.log_softmax(-1)[range(len(target)), target]

    path = converted(open_model(f"{model}:precision=float32"))
    tokens = base.tokenizer.convert_ids_to_tokens
    (scored,) = ctranslate2.Translator(str(path)).score_batch(
        [tokens(source)], [tokens(target[:-1])]
    )
    np.testing.assert_allclose(scored.log_probs, expected, atol=2e-3)
    assert (
        Tokenizer.from_file(str(path / "tokenizer.json")).encode(RECORD["abstract"]).ids == source
    )


def test_a_merged_adapter_agrees_with_torch(tiny_adapter, cache):
    assert_agrees_with_torch(tiny_adapter, rank=4)


@pytest.mark.download
def test_the_shipped_model_agrees_with_torch(cache):
    assert_agrees_with_torch("science", rank=16)


@pytest.fixture
def hub(tiny_generator):
    """A stand-in for the model hub, on loopback, that counts its downloads."""
    downloads = []

    class Files(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.rpartition("/")[2]
            data = (tiny_generator / "full" / name).read_bytes()
            self.send_response(200)
            for header in {
                "X-Repo-Commit": COMMIT,
                "ETag": hashlib.sha1(data).hexdigest(),
                "Content-Length": len(data),
            }.items():
                self.send_header(*header)
            self.end_headers()
            return data

        def do_GET(self):
            if "/resolve/" not in self.path:
                return self.send_error(404)
            downloads.append(self.path)
            return self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", downloads
        server.shutdown()


@pytest.fixture
def first_use(tiny_adapter, tmp_path, cache):
    """Starts `suggest`, with torch blocked, on an adapter whose base is on the hub."""
    model = shutil.copytree(tiny_adapter, tmp_path / "model")
    manifest = json.loads((model / "titlewright.json").read_text())
    manifest["base"] = {"name": "crops/tiny", "revision": COMMIT}
    (model / "titlewright.json").write_text(json.dumps(manifest))
    program = (
        "import sys; sys.modules['torch'] = None; from titlewright.cli.app import main; main()"
    )

    def start(**environment):
        return subprocess.Popen(
            [sys.executable, "-c", program, "suggest", "--text", RECORD["abstract"], "-m", model],
            env=os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub")} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start


def test_two_first_uses_download_once_and_later_ones_never(first_use, hub, cache, tmp_path):
    address, downloads = hub
    both = [first_use(HF_ENDPOINT=address) for _ in range(2)]
    outputs = [process.communicate() for process in both]
    assert [process.returncode for process in both] == [0, 0], outputs
    assert len(downloads) == len(set(downloads)) == 3

    shutil.rmtree(tmp_path / "hub")
    moved = shutil.move(cache, tmp_path / "copied")
    later = first_use(HF_ENDPOINT=address, TITLEWRIGHT_CACHE=str(moved)).communicate()[0]
    assert later == outputs[0][0] == outputs[1][0] != ""
    assert len(downloads) == 3


def test_no_network_and_no_cache_says_what_to_do(first_use):
    process = first_use(HF_HUB_OFFLINE="1")
    last = process.communicate()[1].splitlines()[-1]
    assert process.returncode == 1
    assert last.startswith("Error: Can't download crops/tiny")
    assert "models --download" in last


def test_a_killed_first_use_leaves_a_sound_cache(cache):
    program = (
        "import os; from titlewright.loading.cache import cached;"
        "cached('k', lambda draft: ((draft / 'half').touch(), os._exit(9)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    entry = cached("k", lambda draft: (draft / "whole").write_text("x"))
    assert [path.name for path in cache.rglob("*") if path.name in ("half", "whole")] == ["whole"]
    assert (entry / "whole").read_text() == "x"


def test_a_truncated_cache_is_made_again(tiny_adapter, cache):
    before = Titler.load(tiny_adapter).suggest(RECORD["abstract"])
    next(cache.glob("*/model.bin")).write_bytes(b"cut")
    assert Titler.load(tiny_adapter).suggest(RECORD["abstract"]) == before


def test_an_unwritable_cache_names_the_setting(cli, tiny_adapter, cache):
    cache.write_text("a file, not a folder")
    assert "TITLEWRIGHT_CACHE" in cli("suggest", "--text", BEES, "-m", tiny_adapter).error()


@pytest.mark.parametrize("repeats", [3, 3000])
def test_a_long_text_is_cut_at_a_sentence(tiny_bart, repeats):
    tokenizer = Tokenizer.from_file(str(tiny_bart / "tokenizer.json"))
    text = " ".join([RECORD["abstract"]] * repeats)
    passage = fit_window(text, tokenizer, 64)
    assert 40 < len(passage.tokens) <= 64
    assert text.startswith(f"{passage.text} ")
    assert passage.text.endswith(".")
    assert "shortened" in passage.notes[0]
    assert fit_window(passage.text, tokenizer, 64).notes == ()
    endless = fit_window("Rice. The " + text.replace(".", "").lower(), tokenizer, 64)
    assert 40 < len(endless.tokens) <= 64
    assert "inside a very long sentence" in endless.notes[0]


def test_a_bart_whose_file_keeps_its_tied_matrix_under_another_name(tiny_bart, tmp_path):
    weights = read_weights(tiny_bart / "model.safetensors")
    renamed = {k.replace("shared.", "decoder.embed_tokens."): w.copy() for k, w in weights.items()}
    assert "shared.weight" in weights.keys() - renamed.keys()
    config = json.loads((tiny_bart / "config.json").read_bytes())
    tokenizer = Tokenizer.from_file(str(tiny_bart / "tokenizer.json"))
    for name, stored in (("usual", weights), ("renamed", renamed)):
        (tmp_path / name).mkdir()
        convert_bart(stored, config, tokenizer, tmp_path / name, "int8")
    assert (tmp_path / "usual/model.bin").read_bytes() == (
        tmp_path / "renamed/model.bin"
    ).read_bytes()
