"""From a generator's folder to the CTranslate2 model that runs it."""

import json
import logging
import shutil
from functools import partial
from pathlib import Path

from titlewright.loading.brief_format import EMBEDDINGS
from titlewright.loading.cache import cached, is_cached
from titlewright.loading.folders import MANIFEST, ModelFolder, cache_folder
from titlewright.loading.settings import ADAPTER, CONFIG, EXPORT, TOKENIZER, WEIGHTS, settings_of
from titlewright.runtime.digests import digest, file_digest

log = logging.getLogger(__name__)


def is_ready(folder: ModelFolder) -> bool:
    """Whether the model runs with no download or conversion."""
    return (folder.files / EXPORT).is_dir() or is_cached(_key(folder))


def converted(folder: ModelFolder) -> Path:
    """A folder with the CTranslate2 model and its tokenizer, made on first use."""
    if (folder.files / EXPORT).is_dir():
        return folder.files / EXPORT
    return cached(_key(folder), partial(_convert, folder))


def _is_adapted(folder: ModelFolder) -> bool:
    return folder.manifest.kind != "pretrained"


def _key(folder: ModelFolder) -> str:
    settings = settings_of(folder)
    with folder.reading(ADAPTER):
        adapter = file_digest(folder.files / ADAPTER) if _is_adapted(folder) else ""
    base = json.dumps(folder.manifest.base, sort_keys=True)
    return f"{digest(base, adapter, str(float(settings.adapter_scale)))[:16]}-{settings.precision}"


def _convert(folder: ModelFolder, target: Path) -> None:
    from tokenizers import Tokenizer

    from titlewright.loading.bart import convert_bart
    from titlewright.loading.t5 import convert_t5
    from titlewright.loading.weights import fetch, merge_adapter, read_weights

    settings = settings_of(folder)
    with folder.reading(ADAPTER):
        adapter = read_weights(folder.files / ADAPTER) if _is_adapted(folder) else {}
    with folder.reading(f"the base model's name in {MANIFEST}"):
        name = folder.manifest.base["name"]
        log.info("First use of '%s': fetching and converting %s, once.", folder.name, name)
        otherwise = (
            f"run 'titlewright models --download {folder.name}' on a connected machine and copy "
            f"its cache folder to {cache_folder()}"
        )
        base = fetch(folder.manifest.base, [CONFIG, TOKENIZER, WEIGHTS], otherwise=otherwise)
    with folder.reading(f"its base model in {base}"):
        weights = read_weights(base / WEIGHTS)
        config = json.loads((base / CONFIG).read_bytes())
        tokenizer = Tokenizer.from_str((base / TOKENIZER).read_text("utf-8"))
    with folder.reading(ADAPTER):
        merge_adapter(weights, adapter, settings.adapter_scale)
    if EMBEDDINGS in adapter:
        weights[EMBEDDINGS] = adapter[EMBEDDINGS]
    convert = convert_t5 if config["model_type"] == "t5" else convert_bart
    convert(weights, config, tokenizer, target, settings.precision)
    shutil.copyfile(base / TOKENIZER, target / TOKENIZER)
