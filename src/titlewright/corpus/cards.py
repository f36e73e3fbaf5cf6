"""What every trained model's folder says about itself."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from titlewright.corpus.splits import Pair
from titlewright.errors import OutputError
from titlewright.loading.folders import CARD, MANIFEST, Manifest
from titlewright.options import Case
from titlewright.runtime.files import make_folder, replacing
from titlewright.text.lang.detection import other_language
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import words

log = logging.getLogger(__name__)


def claim_folder(folder: Path) -> None:
    """Make `folder`, unless that would overwrite something."""
    make_folder(folder)
    if any(not path.name.startswith(".") for path in folder.iterdir()):
        raise OutputError(f"{folder} is not empty: choose another folder, or empty it first.")


def has_work_left(progress: Path, *, resume: bool) -> bool:
    """Whether to train in the folder of `progress`, the file that an unfinished run leaves."""
    folder = progress.parent
    if progress.exists():
        if not resume:
            raise OutputError(f"{folder} holds an unfinished run: add --resume to go on with it.")
    elif resume and (folder / MANIFEST).exists():
        log.info("The training of %s is already finished.", folder)
        return False
    else:
        claim_folder(folder)
    return True


def is_english(pairs: Sequence[Pair]) -> bool:
    sample = [word for pair in pairs[:200] for word in words(pair.text)]
    return sum(word in STOP_WORDS for word in sample) > 0.15 * len(sample)


def language_of(pairs: Sequence[Pair]) -> str:
    """For a manifest: "en" if all but a few stray texts are English."""
    spread = pairs[:: len(pairs) // 200 + 1]
    if not is_english(spread):
        return ""
    return "en" if sum(bool(other_language(p.text)) for p in spread) <= len(spread) / 50 else ""


def usual_case(pairs: Sequence[Pair]) -> Case:
    """Title case for an English corpus, and sentence case for any other."""
    return "title" if is_english(pairs) else "sentence"


def publish(folder: Path, manifest: Manifest) -> None:
    """Write a card, and then the manifest, which marks the folder as finished."""
    facts = {"kind": manifest.kind, **manifest.base, **manifest.training}
    lines = [f"# {folder.resolve().name}", "", manifest.description, "", "| | |", "|---|---|"]
    lines += [
        f"| {key} | {json.dumps(value, ensure_ascii=False)} |" for key, value in facts.items()
    ]
    lines += ["", "## Credits", ""]
    lines += [f"- {credit}" for credit in manifest.credits] or ["None were given."]
    with replacing(folder / CARD) as draft:
        draft.write_text("\n".join(lines) + "\n", "utf-8")
    manifest.save(folder)
