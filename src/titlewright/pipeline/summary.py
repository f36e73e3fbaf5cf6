"""What `models` lists of a model folder."""

from typing import Any

from titlewright.loading.folders import ModelFolder
from titlewright.pipeline.catalogue import NEURAL_KINDS


def summary(folder: ModelFolder) -> dict[str, Any]:
    """What `models` lists."""
    manifest = folder.manifest
    return {
        "name": folder.name,
        "kind": manifest.kind,
        "revision": folder.revision,
        "ready": _is_ready(folder),
        "description": manifest.description,
        "credits": manifest.credits,
    }


def _is_ready(folder: ModelFolder) -> bool:
    """Whether the model runs with no download or conversion."""
    from titlewright.loading.conversion import is_ready

    if folder.manifest.kind not in NEURAL_KINDS:
        return True
    if folder.manifest.kind == "ordered":
        from titlewright.selection.arranger import has_encoders

        return is_ready(folder) and has_encoders(folder)
    return is_ready(folder)
