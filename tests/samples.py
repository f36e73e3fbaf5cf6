"""Texts and small corpora, all written for these tests."""

import csv
import json
import random

BEES = (
    "We tracked 412 honeybee colonies on 37 farms for three years. Colonies near wildflower "
    "strips lost 18% fewer workers over winter. The benefit vanished where neonicotinoids were "
    "sprayed."
)
FOLDING = (
    "Predicting how a protein folds is slow on long sequences, because attention over residue "
    "pairs grows with the square of their number. We present FastFold, a structure predictor that "
    "replaces dense attention with a sparse graph of likely contacts. On 1,200 held-out proteins "
    "FastFold matches the accuracy of dense models, runs 14 times as fast, and fits sequences of "
    "4,000 residues on one GPU. We use it to predict the structures of the E. coli membrane "
    "proteome, and find that sparse contact graphs also make the predictions easier to interpret."
)

_AGENTS = "nitrogen salt drought shade copper grazing frost compost fire flooding".split()
_SUBJECTS = "wheat barley clover maize rice willow moss lentil spruce tomato".split()
_MEASURES = "growth yield height survival".split()
_PLACES = "valleys orchards meadows terraces greenhouses wetlands hillsides plots".split()


def records(count, seed=0):
    """Pairs in which the title's words follow from the text's, one of them by translation."""
    rng = random.Random(seed)
    made = []
    for number in range(count):
        agent, subject, measure = map(rng.choice, (_AGENTS, _SUBJECTS, _MEASURES))
        text = (
            f"We measured the {measure} of {subject} under {agent} in {rng.randrange(3, 900)} "
            f"{rng.choice(_PLACES)}. The {agent} treatment changed {subject} {measure} by "
            f"{rng.randrange(2, 99)} percent in {rng.choice(_PLACES)}."
        )
        title = f"Effects of {agent} on {subject} {measure}"
        made.append({"id": f"{seed}-{number}", "title": title, "abstract": text, "field": measure})
    return made


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_csv(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def read_csv(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))
