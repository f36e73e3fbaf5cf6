"""`train channel`: from a corpus to a model folder, without torch."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from titlewright.corpus.cards import claim_folder, language_of, publish, usual_case
from titlewright.corpus.seen import fingerprints, save_seen
from titlewright.corpus.splits import Pair
from titlewright.generators.channel.model import EM_ROUNDS, ChannelModel
from titlewright.generators.channel.settings import ChannelSettings
from titlewright.loading.folders import Manifest

log = logging.getLogger(__name__)


def train_channel(
    pairs: Sequence[Pair],
    folder: Path,
    settings: ChannelSettings,
    *,
    corpus: str,
    credits: Sequence[str] = (),
) -> None:
    """One folder holds the 1999 model and the dual one: they differ only in `settings`."""
    claim_folder(folder)
    log.info("Training on %d pairs.", len(pairs))
    ChannelModel.fit([(pair.title, pair.text) for pair in pairs]).save(folder)
    save_seen(folder, channel=fingerprints(pair.text for pair in pairs))
    manifest = Manifest(
        kind="channel",
        language=language_of(pairs),
        description=f"A noisy-channel model, trained on {len(pairs):,} titles.",
        settings=asdict(replace(settings, case=usual_case(pairs))),
        training={"corpus": corpus, "pairs": len(pairs), "em_rounds": EM_ROUNDS},
        credits=list(credits),
    )
    publish(folder, manifest)
