"""Learn two word lists from a corpus's training split, and write them into the package.

    python scripts/learn_english.py CORPORA/science

A word is a verb or a noun by the company that it keeps in the texts. It is a modifier, such as
"efficient" or "double-blind", if titles use it often and hardly ever end a phrase with it.
"""

import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from titlewright.corpus.splits import Corpus, Pair
from titlewright.text.lang.english import word_lists
from titlewright.text.lang.english.words import PREPOSITIONS, STOP_WORDS

BEFORE_PLAIN = set("we they can may not will could should must cannot".split())
BEFORE_THIRD = set("it which also often significantly consistently".split())
BEFORE_NOUN = set("the a an of their its our these those in for with on".split())
AFTER_NOUN = set("of is are was were has have can".split())
LEAST_VERB_USES, LEAST_TITLE_USES = 8, 25
MOST_ENDINGS = 0.02


def tokens(text: str) -> list[str]:
    return re.findall(r"[\w-]+|[^\w\s]", text.lower())


def third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def verbs(pairs: list[Pair]) -> list[str]:
    """Each verb's two present forms, each with the share of its uses in which it is a verb."""
    plain: Counter[str] = Counter()
    third: Counter[str] = Counter()
    noun: Counter[str] = Counter()
    for pair in pairs:
        for left, right in pairwise(tokens(pair.text)):
            plain[right] += left in BEFORE_PLAIN
            third[right] += left in BEFORE_THIRD
            noun[right] += left in BEFORE_NOUN
            noun[left] += right in AFTER_NOUN
    lines = {}
    for verb in sorted(+plain, key=plain.__getitem__):  # "focus" comes after "focuse", and wins.
        form = third_person(verb)
        is_known = plain[verb] + third[form] >= LEAST_VERB_USES and third[form] >= 2
        if is_known and verb.isalpha() and verb not in STOP_WORDS:
            one, two = (n / (n + noun[w]) for w, n in ((verb, plain[verb]), (form, third[form])))
            lines[form] = f"{verb} {one:.2f} {form} {two:.2f}"
    return sorted(lines.values())


def modifiers(pairs: list[Pair]) -> list[str]:
    uses: Counter[str] = Counter()
    endings: Counter[str] = Counter()
    for pair in pairs:
        for word, after in pairwise([*tokens(pair.title), "."]):
            uses[word] += 1
            endings[word] += after in PREPOSITIONS or after in ".:?()"
    common = (w for w, n in uses.items() if n >= LEAST_TITLE_USES and w not in STOP_WORDS)
    rare_last = (word for word in common if endings[word] <= MOST_ENDINGS * uses[word])
    return sorted(word for word in rare_last if re.fullmatch("[a-z][a-z-]{2,}[a-z]", word))


if __name__ == "__main__":
    training = Corpus(Path(sys.argv[1])).pairs("train")
    for path, learn in ((word_lists.VERBS, verbs), (word_lists.MODIFIERS, modifiers)):
        lines = ["# Learnt by scripts/learn_english.py", *learn(training)]
        path.write_text("\n".join(lines) + "\n", "utf-8")
