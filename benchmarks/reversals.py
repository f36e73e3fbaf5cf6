"""How many reversed findings the rules catch, on real papers with null results.

    python benchmarks/reversals.py CORPORA/science

A medical title such as "X does not reduce Y" is turned into "X reduces Y".
"""

import re
import sys
from pathlib import Path

from titlewright.corpus.splits import Corpus
from titlewright.text.lang.english.claims import Results
from titlewright.text.sentences import split_sentences

NULL = re.compile(r"\b(does|do) not (\w+ly )?(\w+)", re.IGNORECASE)


def affirmed(found: re.Match[str]) -> str:
    return (found[2] or "") + found[3] + "s" * (found[1].lower() == "does")


pairs = Corpus(Path(sys.argv[1]), group_column="field").pairs("train")
medical = [pair for pair in pairs if pair.group in ("medicine", "biomedicine")]
nulls = [pair for pair in medical if NULL.search(pair.title)]
caught = sum(
    bool(Results(split_sentences(p.text)).against(NULL.sub(affirmed, p.title))) for p in nulls
)
flagged = sum(bool(Results(split_sentences(pair.text)).against(pair.title)) for pair in medical)
print(f"Reversed titles caught: {caught} of {len(nulls)}")
print(f"Authors' own titles flagged: {flagged} of {len(medical):,}")
