"""The table of Jin and Hauptmann (2002) on two corpora, and the channel models as shipped.

python benchmarks/channel_tables.py CORPORA
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measuring import finish, target, titlewright

from titlewright.corpus.splits import Corpus
from titlewright.evaluation.tables import Table, p_value
from titlewright.loading.folders import Manifest, open_model
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import words

VARIANTS = {
    "Old (1999)": "divide=0,distil=0",
    "Division only": "divide=1,distil=0",
    "tf-idf weights only": "divide=0,distil=1",
    "New (2002)": "divide=1,distil=1",
    "New with half the divisor": "divide=0.5,distil=1",
}
COMMON_WORDS = 100


def evaluate(corpus: Path, systems: dict[str, str], scratch: Path) -> dict:
    models = [f"s{i}={model}" for i, model in enumerate(systems.values())]
    titlewright("evaluate", corpus, "-m", *models, "--no-bertscore", "-o", scratch / "report")
    return json.loads((scratch / "report" / "report.json").read_bytes())


def against(system: dict, metric: str, scale: int, digits: int) -> list[str]:
    score, test = system["scores"][metric], system["against_baseline"].get(metric)
    mean, half = scale * score["mean"], scale * (score["high"] - score["low"]) / 2
    gain = [f"{scale * test['mean']:+.{digits}f}", p_value(test["p"])] if test else ["", ""]
    return [f"{mean:.{digits}f} ± {half:.{digits}f}", *gain]


def papers_table(corpus: Path, model: Path, scratch: Path) -> None:
    keywords = scratch / f"keywords-{corpus.name}"  # with this corpus's own idf
    keywords.mkdir()
    shutil.copy(model / "lexicon.npz", keywords)
    Manifest(kind="keywords").save(keywords)
    systems = {name: f"{model}:words=6,copy=0,{switches}" for name, switches in VARIANTS.items()}
    systems |= {"First 6 words": "lead:words=6", "Top 6 tf-idf words": f"{keywords}:words=6"}
    report = evaluate(corpus, systems, scratch)

    titles = (pair.title for pair in Corpus(corpus).pairs("train"))
    counts = Counter(word for title in titles for word in words(title) if word not in STOP_WORDS)
    common = {word for word, _ in counts.most_common(COMMON_WORDS)}

    def common_share(titles: list[str]) -> str:
        used = [word for title in titles for word in words(title) if word not in STOP_WORDS]
        return f"{sum(word in common for word in used) / len(used):.0%}"

    documents = report["documents"]
    rows = [
        [
            name,
            *against(system, "word_f1", 1, 3),
            common_share([d["titles"][system["label"]][0] for d in documents]),
        ]
        for name, system in zip(systems, report["systems"], strict=True)
    ]
    rows.append(["The authors", "", "", "", common_share([d["title"] for d in documents])])
    header = [corpus.name, "Word F1", "Against old", "p", "Common words"]
    print(Table("", "", header, rows).markdown(), end="\n\n", flush=True)


def readable_table(corpus: Path, systems: dict[str, str], scratch: Path) -> list[dict]:
    found = evaluate(corpus, systems, scratch)["systems"]
    rows = [
        [
            name,
            *against(system, "rouge1", 100, 1),
            *(f"{100 * system['scores'][m]['mean']:.1f}" for m in ("rouge2", "rougeL")),
        ]
        for name, system in zip(systems, found, strict=True)
    ]
    header = [corpus.name, "ROUGE-1", "Against the first", "p", "ROUGE-2", "ROUGE-L"]
    print(Table("", "", header, rows).markdown(), end="\n\n", flush=True)
    return found


corpora = Path(sys.argv[1])
with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    for name in ("reuters", "chinese"):
        titlewright("train", "channel", corpora / name, "-o", scratch / name)
    papers_table(corpora / "reuters", scratch / "reuters", scratch)
    papers_table(corpora / "science", open_model("channel").path, scratch)

    chinese = str(scratch / "chinese")
    old = f"{chinese}:divide=0,distil=0,copy=0"
    readable_table(
        corpora / "chinese", {"1999": old, "Dual, with copy": chinese, "lead": "lead"}, scratch
    )
    shipped = {name: name for name in ("channel-1999", "channel", "lead", "keywords")}
    gain = readable_table(corpora / "science", shipped, scratch)[1]["against_baseline"]["rouge1"]
target("ROUGE-1 of channel over channel-1999", 100 * gain["mean"], least=2)
finish()
