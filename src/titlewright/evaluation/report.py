"""Comparing systems on a split. The report is plain data, and is saved as JSON."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from titlewright import __version__
from titlewright.corpus.splits import Corpus, Pair
from titlewright.errors import UsageError
from titlewright.evaluation.bertscore import BertScore
from titlewright.evaluation.intervals import RESAMPLES, interval, paired_test, pearson
from titlewright.evaluation.overlap import Rouge
from titlewright.evaluation.scoring import Scores, score_meaning, score_titles
from titlewright.evaluation.systems import SystemRun, open_entry, run_model
from titlewright.options import Options
from titlewright.runtime.cores import Device
from titlewright.runtime.digests import digest
from titlewright.text.sentences import split_sentences
from titlewright.text.words import words

FORMAT = 1
_DESCRIPTIVE = ("words", "invented")

Report = dict[str, Any]

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Study:
    corpus: Corpus
    systems: Sequence[str]
    split: str = "test"
    limit: int | None = None
    #: The label of the system that the others are tested against. Default: the first.
    baseline: str | None = None
    options: Options = field(default_factory=Options)
    compatible: bool = False
    #: None leaves BERTScore out.
    bertscore_model: str | None = None
    bertscore_layer: int | None = None
    seed: int = 0
    workers: int | None = None
    device: Device = "cpu"


def evaluate(study: Study) -> Report:
    """Whatever can be refused is refused before any model runs."""
    split = study.corpus.pairs(study.split)
    pairs = split[: study.limit]
    entries = [open_entry(system, split, len(pairs)) for system in study.systems]
    labels = list(dict.fromkeys(entry.label for entry in entries))
    baseline = study.baseline or labels[0]
    if baseline not in labels:
        raise UsageError(
            f"The baseline '{baseline}' is not among the systems: {', '.join(labels)}."
        )
    scorer = (
        BertScore(study.bertscore_model, study.bertscore_layer) if study.bertscore_model else None
    )

    runs = [
        e.source
        if isinstance(e.source, SystemRun)
        else run_model(e.source, pairs, study.options, study.workers, study.device)
        for e in entries
    ]
    for warning in (warning for run in runs for warning in run.warnings):
        log.warning("Warning: %s", warning)
    titles = [run.titles for run in runs] + [_unrelated(pairs, study.seed)]
    *scores, floor, authors = score_titles(
        [*titles, [pair.title for pair in pairs]], pairs, Rouge(compatible=study.compatible)
    )
    if scorer:
        for found, meaning in zip(
            [*scores, floor], score_meaning(titles, pairs, scorer), strict=True
        ):
            found |= meaning

    systems: dict[str, list[tuple[SystemRun, Scores]]] = defaultdict(list)
    for entry, run, found in zip(entries, runs, scores, strict=True):
        systems[entry.label].append((run, found))
    summariser = _Summariser(pairs, _averaged(systems[baseline]), study.seed)
    signature = _signature(study, pairs, scorer)
    return {
        "format": FORMAT,
        "corpus": study.corpus.path.resolve().name,
        "split": study.split,
        "signature": signature,
        "bertscore": scorer and scorer.name,
        "baseline": baseline,
        "systems": [
            summariser.system(label, found, signature, is_baseline=label == baseline)
            for label, found in systems.items()
        ],
        "unrelated": {
            name: float(v.mean()) for name, v in floor.items() if name not in _DESCRIPTIVE
        },
        "authors": {name: float(authors[name].mean()) for name in _DESCRIPTIVE},
        "documents": _documents(pairs, systems),
    }


def _unrelated(pairs: Sequence[Pair], seed: int) -> list[str]:
    """For each record, another record's title: what a score is worth with no relation at all."""
    order = random.Random(seed).sample(range(len(pairs)), len(pairs))
    donors = dict(zip(order, order[1:] + order[:1], strict=True))
    return [pairs[donors[i]].title if len(pairs) > 1 else "" for i in range(len(pairs))]


def _averaged(runs: Sequence[tuple[SystemRun, Scores]]) -> Scores:
    return {name: np.mean([scores[name] for _, scores in runs], axis=0) for name in runs[0][1]}


def _signature(study: Study, pairs: Sequence[Pair], scorer: BertScore | None) -> str:
    records = digest(*(f"{pair.title}\n{pair.text}" for pair in pairs))[:8]
    options = [f"{key}={v}" for key, v in vars(study.options).items() if v and key != "n"]
    return "|".join(
        [
            f"titlewright:{__version__}",
            f"corpus:{study.corpus.path.resolve().name}/{study.split}@{records}",
            f"n:{len(pairs)}",
            f"options:{','.join(options) or 'default'}",
            f"rouge:stemmed,{'compatible' if study.compatible else 'unicode'}",
            f"bertscore:{scorer.name if scorer else 'no'}",
            f"bootstrap:{RESAMPLES},seed={study.seed}",
        ]
    )


class _Summariser:
    def __init__(self, pairs: Sequence[Pair], baseline: Scores, seed: int) -> None:
        self._baseline, self._seed = baseline, seed
        self._groups = np.array([pair.group for pair in pairs])
        self._lengths = {
            "sentences": [len(split_sentences(pair.text)) for pair in pairs],
            "tokens": [len(words(pair.text)) for pair in pairs],
        }

    def system(
        self,
        label: str,
        runs: Sequence[tuple[SystemRun, Scores]],
        signature: str,
        *,
        is_baseline: bool,
    ) -> dict[str, Any]:
        """With several runs, each document's score is its mean over them."""
        scores = _averaged(runs)
        compared = [name for name in scores if name not in _DESCRIPTIVE]
        seconds = [run.seconds for run, _ in runs if run.seconds]
        return {
            "label": label,
            "signature": f"system:{'+'.join(run.source for run, _ in runs)}|{signature}",
            "runs": len(runs),
            "warnings": [warning for run, _ in runs for warning in run.warnings],
            "untitled": sum(not title for run, _ in runs for title in run.titles),
            "documents_per_second": len(self._groups) / float(np.mean(seconds))
            if seconds
            else None,
            "scores": {name: interval(values, self._seed) for name, values in scores.items()},
            "deviation_over_runs": {
                name: float(np.std([each[name].mean() for _, each in runs], ddof=1))
                for name in compared
                if len(runs) > 1
            },
            "against_baseline": {
                name: paired_test(scores[name], self._baseline[name], self._seed)
                for name in compared
                if not is_baseline
            },
            "by_field": {
                str(group): {"records": int((self._groups == group).sum())}
                | {name: float(v[self._groups == group].mean()) for name, v in scores.items()}
                for group in np.unique(self._groups)
                if any(self._groups)
            },
            "against_length": {
                unit: {name: pearson(lengths, scores[name]) for name in compared}
                for unit, lengths in self._lengths.items()
            },
        }


def _documents(
    pairs: Sequence[Pair], systems: dict[str, list[tuple[SystemRun, Scores]]]
) -> list[dict[str, Any]]:
    return [
        {
            "id": pair.id,
            "field": pair.group,
            "title": pair.title,
            "text": pair.text,
            "titles": {
                label: [run.titles[i] for run, _ in runs] for label, runs in systems.items()
            },
            "rouge1": {
                label: [round(float(scores["rouge1"][i]), 6) for _, scores in runs]
                for label, runs in systems.items()
            },
        }
        for i, pair in enumerate(pairs)
    ]
