"""Writes `surface.json` and `stored.zip`. It runs on the code of 91f6b2a only:

    PYTHONPATH=CHECKOUT_OF_91f6b2a/src:tests python tests/released/make.py

All texts are those of `samples.py`, and the models are tiny ones that it trains.
"""

import contextlib
import io
import json
import os
import shutil
import tempfile
import zipfile
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

HERE = Path(__file__).resolve().parent
COMMIT = "0" * 40


def run(*arguments):
    from titlewright.cli.app import main

    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        main(list(map(str, arguments)))
    return out.getvalue()


def stopped(module, owner, method, calls):
    """Ctrl-C, after so many calls of a method."""
    cls, left = getattr(import_module(f"titlewright.{module}"), owner), iter(range(calls))
    real = getattr(cls, method)

    def counted(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return real(*arguments)

    return patch.object(cls, method, counted)


def publish(folder, name):
    """Into a Hugging Face cache, so that no stored file holds a path."""
    model = Path("hub", f"models--tiny--{name}")
    shutil.copytree(folder, model / "snapshots" / COMMIT)
    (model / "refs").mkdir()
    (model / "refs" / "main").write_text(COMMIT)


def write_stored(spare):
    from commands import BATCHES, CHECKPOINT, ORDERED, RANKER, TEXT
    from samples import records, write_jsonl
    from tiny_models import save_base

    from titlewright import Titler

    many = write_jsonl(spare / "many.jsonl", records(400))
    full = ["--full", "--epochs", 6, "--learning-rate", 4e-3, "--batch-size", 16]
    run("train", "generator", many, "-o", "full", "--base", save_base("bart", spare / "b"), *full)
    manifest = Path("full", "titlewright.json")
    manifest.write_text(manifest.read_text().replace(str(spare / "b"), "tiny/random"))
    Path("full", "README.md").write_text("# full\n")
    publish("full/full", "bart")
    publish(save_base("roberta", spare / "r"), "roberta")

    rows = [row | {"abstract": " ".join([row["abstract"]] * 3)} for row in records(90, seed=5)]
    run("prepare", write_jsonl(spare / "rows.jsonl", rows), "-o", "corpus")
    adapter = ["--base", "tiny/bart", "--rank", 2, "--reserve", 30]
    run("train", "generator", "corpus", "-o", spare / "adapter", *adapter)
    shutil.copytree(spare / "adapter", "adapter")
    run(*RANKER, "-o", "ranked")
    run("train", "channel", "corpus", "-o", "channel-model")
    run(*ORDERED, "-o", "ordered-model")
    run(*CHECKPOINT, "-o", spare / "whole")
    with stopped("training.loop", "Loop", "_update", 3):
        run(*CHECKPOINT, "-o", "unfinished-generator")
    with stopped("neural.generator", "Generator", "propose", 3):
        run(*RANKER, "-o", "unfinished-ranker")

    library = records(40, seed=6)
    write_jsonl(
        Path("library.jsonl"), [r | {"title": ""} if i % 4 else r for i, r in enumerate(library)]
    )
    for name, command in BATCHES.items():
        run(*command, "-o", f"whole-{name}.csv")
        with stopped("progress", "Meter", "advance", 15):
            run(*command, "-o", f"{name}.csv")
    run("evaluate", "corpus", "-m", "lead", "./ranked", "--no-bertscore", "-o", spare / "report")
    shutil.copytree(spare / "report", "report", ignore=shutil.ignore_patterns("*.html", "*.md"))
    run("rate", "export", "report", "-o", "sheet.csv")

    models = {
        name: Titler.load(Path(name))
        for name in ("full", "adapter", "ranked", "channel-model", "ordered-model")
    }
    expected = {
        name: {
            "revision": titler.revision,
            "raw": titler.suggest(TEXT, raw=True).suggestions[0].title,
            "score": titler.check(TEXT, "Effects of salt on rice").score,
            "result": list(asdict(titler.suggest(TEXT))),
        }
        for name, titler in models.items()
    }
    loss = json.loads((spare / "whole" / "titlewright.json").read_bytes())["training"]
    Path("expected.json").write_text(json.dumps({"models": expected, "training": loss}, indent=1))


def write_surface():
    from surface import command_surface, python_surface, route_surface

    from titlewright import Titler
    from titlewright.options import Options
    from titlewright.web.access import Access
    from titlewright.web.app import create_app
    from titlewright.web.limits import Limits

    python = python_surface()
    for method in ("suggest", "suggest_many"):  # whose signatures ended in `**options`
        takes = python["Titler"][method]["takes"]
        del takes["options"]
        for name, field in Options.__dataclass_fields__.items():
            takes.setdefault(name, {"default": repr(field.default), "place": None})
    app = create_app({"lead": Titler.load("lead")}, Access(), Limits())
    parts = {
        "python": python,
        "commands": command_surface(),
        "routes": route_surface(app.openapi()),
    }
    lines = (
        f"{json.dumps(part)}: {{\n"
        + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in found.items())
        + "\n}"
        for part, found in parts.items()
    )
    (HERE / "surface.json").write_text("{" + ",\n".join(lines) + "}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as kept, tempfile.TemporaryDirectory() as spare:
        os.environ.update(
            HF_HUB_CACHE=f"{kept}/hub", HF_HUB_OFFLINE="1", TITLEWRIGHT_CACHE=f"{kept}/cache"
        )
        os.chdir(kept)
        write_surface()
        write_stored(Path(spare))
        with zipfile.ZipFile(HERE / "stored.zip", "w", zipfile.ZIP_LZMA) as archive:
            for file in sorted(Path().rglob("*")):
                if file.is_file() and file.suffix != ".lock" and "-encoder-" not in str(file):
                    archive.write(file)
