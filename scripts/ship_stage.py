"""Put a further stage of training into a built-in generator.

    titlewright train generator CORPUS -o STAGE --base science-briefs …
    python scripts/ship_stage.py STAGE science-briefs

Only the adapter is taken, with what it has seen and how it was trained: the lexicon, the word model
and the ranker stay. Runs that began with the model as it was can still be resumed.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from titlewright.corpus.seen import SEEN, load_seen, save_seen
from titlewright.loading.folders import open_model
from titlewright.loading.settings import ADAPTER
from titlewright.loading.weights import read_weights
from titlewright.runtime.arrays import load_arrays
from titlewright.training.base import adapter_digest, seen_since

stage, model = open_model(Path(sys.argv[1])), open_model(sys.argv[2])
print(f"If {model.revision} was released, add it to FORMER_REVISIONS. Then renew the card.")

groups, learnt = load_arrays(model.path / SEEN), load_seen(stage, "generator")
new = np.setdiff1d(learnt, groups["generator"])
groups.setdefault(seen_since(adapter_digest(read_weights(model.path / ADAPTER))), new)
groups |= {name: np.union1d(seen, new) for name, seen in groups.items() if name.startswith("since")}
save_seen(model.path, **groups | {"generator": learnt, "words": np.setdiff1d(groups["words"], new)})
shutil.copyfile(stage.path / ADAPTER, model.path / ADAPTER)

facts, before = stage.manifest.training, model.manifest.training
stages = [
    *before.get("later_stages", []),
    {key: facts[key] for key in ("recipe", "validation_loss")},
]
replace(
    model.manifest,
    description=model.manifest.description.replace(f"{before['pairs']:,}", f"{len(learnt):,}"),
    settings=model.manifest.settings | {"briefs": stage.manifest.settings["briefs"]},
    training=before | {"pairs": len(learnt), "later_stages": stages},
).save(model.path)
