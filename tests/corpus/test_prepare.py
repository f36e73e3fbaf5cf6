import gzip
import json
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import BEES, FOLDING, write_csv, write_jsonl

from titlewright.corpus.filters import Embeddings, TfIdf
from titlewright.corpus.sampling import sample
from titlewright.corpus.splits import SPLITS, Pair
from titlewright.corpus.stratify import assign_splits, key_terms
from titlewright.loading.settings import MINILM


def pile(count, length=40):
    """Records that share no phrase. Each title opens its text."""
    rng = random.Random(0)
    texts = ([f"w{rng.randrange(5000)}" for _ in range(length)] for _ in range(count))
    return [
        {"id": str(i), "title": " ".join(t[:4]), "abstract": " ".join(t), "kind": "ab"[i % 5 == 0]}
        for i, t in enumerate(texts)
    ]


@pytest.fixture
def prepare(cli, tmp_path):
    def run(rows, *options, name="corpus"):
        outcome = cli(
            "prepare", write_jsonl(tmp_path / "pile.jsonl", rows), "-o", tmp_path / name, *options
        )
        assert outcome.code == 0, outcome.err
        files = (gzip.decompress((tmp_path / name / f"{s}.jsonl.gz").read_bytes()) for s in SPLITS)
        dropped = json.loads((tmp_path / name / "corpus.json").read_text())["dropped"]
        assert all(f"{count} dropped: {step}" in outcome.out for step, count in dropped.items())
        return [list(map(json.loads, file.splitlines())) for file in files], +Counter(dropped)

    return run


def test_each_step_says_what_it_dropped(prepare):
    long_title = "A sparse graph for folding long proteins"
    rows = [
        *pile(98),
        {"title": long_title, "abstract": FOLDING},
        {"title": "Bees", "abstract": f"<p>{BEES}</p> © 2020 Someone Ltd."},
        {"title": "Bees again", "abstract": BEES.upper()},
        {
            "title": "Folding",
            "abstract": FOLDING.replace("14 times", "15 times") + " Code is free.",
        },
        {"title": long_title.title(), "abstract": "A rewritten abstract with no phrase in common."},
        {"title": "", "abstract": BEES},
        {"title": "Empty", "abstract": "[No abstract available]"},
        {
            "title": "Gone",
            "abstract": "This paper has been withdrawn by the author due to an error.",
        },
        "not a record",
    ]
    splits, dropped = prepare(rows)
    assert list(map(len, splits)) == [80, 10, 10]
    assert dropped == {
        "unreadable": 1,
        "with no title": 1,
        "with no usable text": 2,
        "exact duplicates": 1,
        "near duplicates": 2,
    }
    kept = [record for split in splits for record in split]
    assert len({record["id"] for record in kept}) == 100
    assert BEES in [record["abstract"] for record in kept]
    assert list(kept[0]) == ["id", "title", "abstract", "field", "venue", "year", "license"]


def test_splits_are_seeded_and_stratified(prepare):
    splits, _ = prepare(pile(100), "--stratify", "kind")
    assert [sum(int(r["id"]) % 5 == 0 for r in split) for split in splits] == [16, 2, 2]
    assert prepare(pile(100), "--stratify", "kind", name="again")[0] == splits
    assert prepare(pile(100), "--stratify", "kind", "--seed", 1, name="other")[0] != splits


@given(st.lists(st.sampled_from("abc"), max_size=200), st.integers(0, 9))
def test_every_stratum_gets_its_share(strata, seed):
    found = Counter(zip(strata, assign_splits(strata, seed), strict=True))
    for stratum, size in Counter(strata).items():
        assert abs(found[stratum, "test"] - size / 10) < 1
        assert abs(found[stratum, "validation"] - size / 10) < 1


def test_a_key_term_is_a_titles_rarest_common_word():
    titles = ["Neural graphs"] * 10 + ["Neural speech"] * 12 + ["Neural otters", "Otters"]
    assert key_terms(titles) == ["graph"] * 10 + ["speech"] * 12 + ["neural", ""]


def test_arxivs_dump(prepare):
    versions = [{"version": "v1", "created": "Mon, 2 Apr 2007 19:18:42 GMT"}]
    rows = [
        {
            "id": f"0704.{i:04}",
            "title": f"{row['title']}\n  more",
            "abstract": f"  {row['abstract']}\nend.\n",
            "categories": "astro-ph.GA cs.LG" if i % 2 else "hep-th",
            "versions": versions,
            "update_date": "2019-01-01",
            "license": None,
        }
        for i, row in enumerate(pile(40))
    ]
    splits, dropped = prepare(rows, "--category", "cs")
    record = splits[0][0]
    assert dropped == {"in other categories": 20}
    assert (record["field"], record["venue"], record["year"]) == ("astronomy", "astro-ph.GA", 2007)
    assert record["id"].startswith("arxiv:0704.")
    assert "\n" not in record["title"] + record["abstract"]


def test_the_tfidf_filter(prepare):
    rows = pile(15, length=12) + [row | {"title": "Unrelated"} for row in pile(20)[15:]]
    assert prepare(rows, "--min-cosine", 0.3)[1] == {"below the cosine": 5}
    # Both words are in every text, so their idf is 1: (1, 0) against (3, 4) / 5.
    text = "oil oil oil gas gas gas gas"
    assert TfIdf([text]).cosines(["the oil"], [text]) == pytest.approx([0.6])


@pytest.mark.download
def test_token_limits_and_embeddings(prepare):
    rows = pile(12) + pile(22, length=400)[20:] + [{"title": "Bees", "abstract": FOLDING}]
    assert prepare(rows, "--text-tokens", "50-450", "--title-tokens", "8-32")[1] == {
        "outside the text's token limits": 2,
        "outside the title's token limits": 1,
    }

    from sentence_transformers import SentenceTransformer

    titles = ["Flower margins help bees survive", "Bond yields fall"]
    *vectors, text = SentenceTransformer(MINILM, device="cpu").encode([*titles, BEES])
    expected = [vector @ text for vector in vectors]
    assert Embeddings().cosines(titles, [BEES] * 2) == pytest.approx(expected, abs=1e-4)


def test_bad_input_names_its_cause(cli, tmp_path):
    few = write_csv(tmp_path / "few.csv", [["title", "abstract"], ["Bees", BEES], ["", BEES]])
    assert "1 of 2 records are left" in cli("prepare", few, "-o", tmp_path / "a").error()
    many = write_jsonl(tmp_path / "many.jsonl", pile(10))
    assert (
        "no" in cli("prepare", many, "-o", tmp_path / "a", "--stratify", "colour").error().lower()
    )
    assert "not empty" in cli("prepare", many, "-o", tmp_path).error()
    assert "like 128-450" in cli("prepare", many, "-o", tmp_path / "a", "--text-tokens", "9").error(
        2
    )
    assert cli("prepare", many, "-o", tmp_path / "a").code == 0
    (tmp_path / "a" / "corpus.json").write_text('{"format": 2}')
    assert "newer format" in cli("train", "channel", tmp_path / "a", "-o", tmp_path / "m").error()


def test_a_sample_is_spread_evenly_until_a_group_runs_out():
    pairs = [Pair(str(i), "", "", "rare" if i < 3 else "ab"[i % 2]) for i in range(50)]
    assert Counter(pair.group for pair in sample(pairs, 13, 0)) == {"rare": 3, "a": 5, "b": 5}
