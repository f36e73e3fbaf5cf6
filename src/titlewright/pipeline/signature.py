"""All that a text's titles depend on, so that a run is resumed only as it began."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from titlewright import __version__
from titlewright.loading.folders import ModelFolder
from titlewright.options import Options
from titlewright.pipeline.catalogue import Model


@dataclass(frozen=True, kw_only=True)
class Signature:
    """Workers and neighbouring records are not in it, because no title depends on them."""

    #: The digest of the files that are titled.
    input: str = ""
    #: Only those that are set, so that a new option leaves older runs valid.
    options: Mapping[str, object]
    #: The revision of the model and any `--selector`, and the settings after the model's name.
    model: Sequence[str]
    #: The settings after the selector's name.
    selector: str
    #: The release, the device, and the built-in models whose files this one borrows.
    installation: Mapping[str, str]
    #: The revisions that the same built-in models had in earlier releases.
    former: Sequence[str] = field(default=(), compare=False)

    def over(self, input_digest: str, **choices: object) -> Self:
        """For a run over one input, with the caller's choices of what to read in it."""
        return replace(self, input=input_digest, options={**self.options, **_set(choices)})

    def stored(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "former"}

    def conflicts(self, stored: Mapping[str, Any]) -> list[str]:
        """The parts in which the caller has changed the `stored` run."""
        changed = self.differences(stored)
        is_upgrade = stored.get("model") in [[each, *self.model[1:]] for each in self.former]
        excused = {"installation", *["model"] * is_upgrade}
        return [part for part in changed if part not in excused]

    def differences(self, stored: Mapping[str, Any]) -> list[str]:
        """A journal of the first release has no `selector` or `installation` to compare."""
        stored = {"selector": self.selector, "installation": self.installation, **stored}
        return [key for key, value in self.stored().items() if stored.get(key) != value]


def signature_of(model: Model, options: Options) -> Signature:
    revision, *former = model.revisions
    borrowed = {folder.name: folder.revision for folder in model.borrowed(options)}
    return Signature(
        options=_set(asdict(options)),
        model=[revision, _settings(model.folder)],
        selector=_settings(model.selector) if model.selector else "",
        installation={"release": __version__, "device": model.hardware.device, **borrowed},
        former=former,
    )


def _settings(folder: ModelFolder) -> str:
    return folder.name.partition(":")[2] if "=" in folder.name else ""


def _set(values: Mapping[str, object]) -> dict[str, object]:
    """As JSON gives them back."""
    return {key: list(v) if isinstance(v, tuple) else v for key, v in values.items() if v}
