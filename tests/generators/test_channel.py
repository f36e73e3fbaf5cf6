import subprocess
import sys

import pytest
from samples import BEES, FOLDING, records, write_jsonl
from shared_files import SHARED, needs_shared

from titlewright import Titler
from titlewright.checks.form import form_fault
from titlewright.evaluation.overlap import word_f1
from titlewright.loading.folders import open_model
from titlewright.text.lang.english.rules import ENGLISH
from titlewright.text.lang.english.words import STOP_WORDS
from titlewright.text.words import words


def first(model, text, **options):
    return Titler.load(model).suggest(text, n=1, **options).suggestions[0].title


def test_training_needs_no_torch_and_repeats_exactly(cli, corpus, tmp_path):
    program = (
        "import sys; sys.modules['torch'] = None; from titlewright.cli.app import main; main()"
    )
    subprocess.run(
        [sys.executable, "-c", program, "train", "channel", corpus, "-o", tmp_path / "a"],
        check=True,
    )
    cli("train", "channel", corpus, "-o", tmp_path / "b")
    assert open_model(tmp_path / "a").revision == open_model(tmp_path / "b").revision
    titler, unseen = Titler.load(tmp_path / "a"), records(20, seed=3)
    results = titler.suggest_many((record["abstract"] for record in unseen), raw=True)
    titles = [result.suggestions[0].title for result in results]
    assert sum(map(word_f1, titles, (record["title"] for record in unseen))) > 16  # chance is 8


def test_a_switch_for_each_change(cli, corpus, tmp_path):
    cli("train", "channel", corpus, "-o", tmp_path / "old", "--no-divide", "--no-copy")
    settings = open_model(tmp_path / "old").manifest.settings
    assert (settings["divide"], settings["distil"], settings["copy"]) == (0, 1, 0)


def test_any_language_is_learnt(cli, tmp_path):
    pairs = [
        {
            "title": f"{thing}{change}研究",
            "abstract": f"本文观测了{thing}的{change}过程，并讨论了{thing}{change}的原因。",
        }
        for thing in ("冰川", "湖泊", "森林", "草原")
        for change in ("退缩", "扩张", "污染")
    ]
    cli("train", "channel", write_jsonl(tmp_path / "zh.jsonl", pairs[1:]), "-o", tmp_path / "zh")
    assert first(str(tmp_path / "zh"), pairs[0]["abstract"]) == "冰川退缩研究"


@needs_shared
def test_chinese_abstracts_get_better_titles_than_their_first_sentence(cli, tmp_path):
    corpus = SHARED / "corpora" / "chinese"
    cli("train", "channel", corpus, "-o", tmp_path / "zh")
    options = ["--no-bertscore", "--limit", 40, "--format", "json"]
    (report,) = cli("evaluate", corpus, "--model", tmp_path / "zh", *options).json()
    assert report["systems"][0]["scores"]["rouge1"]["low"] > 3 * report["unrelated"]["rouge1"]


@pytest.mark.parametrize(
    "model", ["channel:words=6,copy=0", "channel-1999:words=6", "lead:words=6", "keywords"]
)
def test_the_protocol_gives_six_distinct_content_words(model):
    assert len(set(words(first(model, FOLDING))) - STOP_WORDS) == 6


def test_only_the_copy_term_writes_a_new_name():
    text = "We present FastFold. FastFold folds proteins, and FastFold is fast."
    assert "fastfold" in first("channel:words=3", text).lower()
    assert "fastfold" not in first("channel:words=3,copy=0", text).lower()


def test_readable_titles_obey_the_same_options():
    result = Titler.load("channel").suggest(FOLDING, max_words=7, include=["E. coli"])
    assert len(result.suggestions) > 1
    for suggestion in result.suggestions:
        assert "E. coli" in suggestion.title
        assert len(suggestion.title.split()) <= 7
        assert not form_fault(suggestion.title, ENGLISH)


def test_explain_names_the_words_that_voted(cli):
    arguments = ["suggest", "--text", FOLDING, "-m", "channel", "-n", 1, "--explain"]
    (suggestion,) = cli(*arguments, "--format", "json").json()[0]["suggestions"]
    assert list(suggestion["explanation"]) == words(suggestion["title"])
    for word, voters in suggestion["explanation"].items():
        assert bool(voters) == (word not in STOP_WORDS)
        assert set(voters) <= set(words(FOLDING))
        assert sum(voters.values()) <= 1.01
    assert " ← " in cli(*arguments).out


def test_the_baselines():
    assert first("lead", BEES) == "We tracked 412 honeybee colonies on 37 farms for three years"
    assert first("lead", BEES, max_words=6) == "We tracked 412 honeybee colonies"
    assert first("keywords:words=1", BEES).lower() == "colonies"
