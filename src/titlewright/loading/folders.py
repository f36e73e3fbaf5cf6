"""Model folders: their manifest, their version and their revision."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile
from zlib import error as ZlibError

import platformdirs

from titlewright.errors import ModelError, UsageError
from titlewright.runtime.digests import digest, file_digest
from titlewright.runtime.files import replacing

FORMAT = 1
MANIFEST = "titlewright.json"
CARD = "README.md"
CHECKPOINT = "checkpoint.safetensors"
DEFAULT_MODEL = "science"
#: Its selector serves any model that is asked for a number of sentences and has none.
SELECTOR_MODEL = "ordered"
BUILT_IN = Path(__file__).parents[1] / "models"
#: When a built-in model's files change, its released revision goes here, so that batches resume.
FORMER_REVISIONS = {"ordered": ["1c0b09"], "news": ["aa1706"]}

_OVERRIDES = re.compile(r"(.+):(\w+=[^,=/\\]*(?:,\w+=[^,=/\\]*)*)")
_ENDPOINT = re.compile(r"(.+?)@(https?://.+)")
_MODEL_FILES = {".json", ".npz", ".safetensors", ".bin"}
_Settings = TypeVar("_Settings")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The content of `titlewright.json`."""

    kind: str
    description: str = ""
    #: The `name` and `revision` of the pretrained model that an adapter goes on.
    base: dict[str, str] = field(default_factory=dict)
    #: A built-in model whose files this one uses.
    shares: str = ""
    #: "en" for a model that knows only English.
    language: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    credits: list[str] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        content = {"format": FORMAT} | {key: v for key, v in asdict(self).items() if v}
        with replacing(folder / MANIFEST) as draft:
            draft.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk, with any settings that the caller overrode."""

    name: str
    path: Path
    manifest: Manifest
    overrides: Mapping[str, Any] = field(default_factory=dict)

    @property
    def files(self) -> Path:
        """The folder that holds the weights."""
        return BUILT_IN / self.manifest.shares if self.manifest.shares else self.path

    @cached_property
    def revision(self) -> str:
        """Changes whenever a file that the model reads does."""
        if self.manifest.kind == "prompted":  # A remote model's weights can't be hashed.
            return digest(*self.manifest.base.values())[:6]
        found = {self.path / MANIFEST, *self.files.glob("*"), *self.files.glob("ctranslate2/*")}
        paths = sorted(p for p in found if p.suffix in _MODEL_FILES and p.name != CHECKPOINT)
        with self.reading("a file"):
            return digest(*(f"{path.name} {file_digest(path)}" for path in paths))[:6]

    @property
    def revisions(self) -> list[str]:
        """`revision`, and then those that a built-in model had in earlier releases."""
        former = FORMER_REVISIONS.get(self.path.name, []) if self.path.parent == BUILT_IN else []
        return [self.revision, *former]

    def settings(self, kind: type[_Settings]) -> _Settings:
        """The manifest's settings and the caller's, as the dataclass `kind`."""
        with self.reading(MANIFEST):
            saved = _filled(kind, self.manifest.settings)
        try:
            return _filled(kind, vars(saved) | dict(self.overrides))
        except (TypeError, ValueError) as error:
            raise UsageError(f"Model '{self.name}': {error}.") from error

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Report whatever goes wrong in the block as damage to this folder."""
        try:
            yield
        except (OSError, ValueError, LookupError, TypeError, EOFError, BadZipFile, ZlibError) as e:
            cause = "is missing" if isinstance(e, FileNotFoundError) else f"can't be read ({e})"
            raise ModelError(
                f"The model folder {self.path} is damaged: {what} {cause}. "
                "Copy, install or train it again."
            ) from e


def open_model(model: str | os.PathLike[str]) -> ModelFolder:
    """A built-in model, a folder or `NAME@URL`. `NAME:key=value,…` overrides its settings."""
    name, overrides = os.fspath(model), {}
    location = name
    if (found := _OVERRIDES.fullmatch(name)) and not os.path.isdir(name):
        location = found.group(1)
        settings = (setting.split("=") for setting in found.group(2).split(","))
        overrides = {key: _literal(value) for key, value in settings}
    if isinstance(model, str) and (remote := _ENDPOINT.fullmatch(location)):
        return ModelFolder(name, BUILT_IN, _at_endpoint(*remote.groups()), overrides)
    built_in = isinstance(model, str) and location in built_in_names()
    path = BUILT_IN / location if built_in else Path(location).expanduser()
    if not location or not os.path.isdir(path):
        raise ModelError(
            f"Unknown model '{location}': name a model folder or one of "
            f"{', '.join(built_in_names())}."
        )
    if (path / CHECKPOINT).exists() and not (path / MANIFEST).exists():
        raise ModelError(f"The training of {path} is unfinished: run it again with --resume.")
    folder = ModelFolder(name, path, Manifest(kind=""), overrides)
    with folder.reading(MANIFEST):
        content = dict(json.loads((path / MANIFEST).read_bytes()))
        if (version := content.pop("format")) > FORMAT:
            raise ModelError(
                f"The model in {path} has format {version}, newer than this release's {FORMAT}: "
                "upgrade Titlewright."
            )
        return replace(folder, manifest=_filled(Manifest, content, kind=""))


def _at_endpoint(name: str, address: str) -> Manifest:
    if re.search(r"[@?#\s]", address):  # It may hold a secret, so the error doesn't quote it.
        raise UsageError(
            "An endpoint's address has no user, query or space: a key goes in TITLEWRIGHT_API_KEY."
        )
    return Manifest(kind="prompted", base={"name": name, "endpoint": address})


def built_in_names() -> list[str]:
    """The default first."""
    names = (path.parent.name for path in BUILT_IN.glob(f"*/{MANIFEST}"))
    return sorted(names, key=lambda name: (name != DEFAULT_MODEL, name))


def cache_folder() -> Path:
    """Where converted models are kept."""
    chosen = os.environ.get("TITLEWRIGHT_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("titlewright")


def _literal(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value


def _filled(cls: type[_Settings], values: Mapping[str, Any], **required: Any) -> _Settings:
    """The dataclass `cls` from `values`, each of the same type as its default."""
    defaults = vars(cls(**required))
    for key, value in values.items():
        if key not in defaults:
            known = ", ".join(defaults)
            raise ValueError(f"there is no setting '{key}' (it has {known})")
        expected = type(defaults[key])
        if not isinstance(value, (int, float) if expected is float else expected):
            raise TypeError(f"'{key}' must be like {json.dumps(defaults[key])}, not {value!r}")
    return cls(**values)
