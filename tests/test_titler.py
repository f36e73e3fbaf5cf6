import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import BEES, records

import titlewright
from titlewright import Document, Titler, UsageError
from titlewright.generators.baselines import Lead
from titlewright.generators.neural.planning import SearchBrief
from titlewright.options import Options
from titlewright.pipeline.runner import Pipeline
from titlewright.runtime import cores
from titlewright.runtime.batching import gathered, in_order, like_batches
from titlewright.text.source import Source

TEXTS = [record["abstract"] for record in records(30, seed=9)]


@pytest.fixture(scope="module")
def tiny(tiny_generator):
    return Titler.load(tiny_generator, workers=2)


def test_the_public_names():
    assert all(getattr(titlewright, name) for name in titlewright.__all__)


def test_batches_give_what_single_calls_give(tiny, tiny_generator):
    alone = Titler.load(tiny_generator, workers=1)
    expected = [alone.suggest(text, n=3).suggestions[:1] for text in TEXTS]
    assert [result.suggestions for result in tiny.suggest_many(TEXTS)] == expected
    assert all(expected)


def test_results_are_lazy_and_in_order():
    endless = (Document(id=str(i), text=BEES) for i in itertools.count())
    results = itertools.islice(Titler.load("lead").suggest_many(endless), 200)
    assert [result.id for result in results] == list(map(str, range(200)))


@pytest.mark.parametrize(
    ("text", "status", "note"),
    [
        ("", "skipped", "no text"),
        ("Bees sleep.", "skipped", "too short"),
        ("!? " * 9, "skipped", "too short"),
        ("bee " * 250_001, "failed", "1,000,000"),
    ],
    ids=["empty", "short", "wordless", "long"],
)
def test_a_text_that_cannot_be_titled_says_why(tiny, text, status, note):
    result = tiny.suggest(text)
    assert (result.status, result.suggestions) == (status, [])
    assert note in result.notes[-1]


@given(st.text(max_size=200), st.sampled_from(["tiny", "lead"]))
def test_no_text_breaks_a_model(tiny, noise, model):
    titler = tiny if model == "tiny" else Titler.load(model)
    result = titler.suggest(f"{noise} </s> {TEXTS[0]}", n=1)
    assert not any("model failed" in note for note in result.notes)


def test_one_failing_record_leaves_its_neighbours(monkeypatch):
    monkeypatch.setattr(Lead, "title", lambda self, text, options: text[: 1 // ("Bad" not in text)])
    results = Titler.load("lead").suggest_many([BEES, f"Bad. {BEES}", None, BEES])
    assert [result.status for result in results] == ["ok", "failed", "failed", "ok"]


@pytest.mark.parametrize(
    "options",
    [
        {"n": 0},
        {"max_words": 0},
        {"case": "upper"},
        {"include": ["?"]},
        {"style": "poem"},
        {"avoid": ["x" * 201]},
        {"include": ["wild bees"], "avoid": ["bee"]},
        {"start_with": "Bees:", "style": "plain"},
        {"start_with": "Wild bee hives", "max_words": 2},
        {"include": ["wild bee hives"], "max_words": 2},
    ],
)
def test_wrong_options_are_refused_at_the_call(options):
    with pytest.raises(UsageError):
        Titler.load("lead").suggest_many([BEES], **options)


def test_a_limit_that_cannot_hold_says_why(tiny):
    result = tiny.suggest(TEXTS[0], max_chars=2)
    assert result.status == "failed"
    assert "longer than 2 characters" in result.notes[-1]
    assert "lacked 'otter'" in Titler.load("lead").suggest(BEES, include=["otter"]).notes[-1]


def test_a_required_term_is_forced_in(tiny):
    result = tiny.suggest(TEXTS[0], include=["percent"])
    assert result.suggestions
    assert all("percent" in suggestion.title.lower() for suggestion in result.suggestions)


@given(st.permutations(range(12)))
def test_outputs_are_put_in_order(numbers):
    assert list(in_order((number, number) for number in numbers)) == list(range(12))


def test_an_english_model_says_that_a_text_is_in_another_language(tiny, cli):
    french = "Nous avons suivi 412 colonies pendant trois ans dans 37 fermes."
    result = tiny.suggest(french)
    assert (result.status, result.suggestions) == ("skipped", [])
    assert "not in English" in result.notes[0]
    assert tiny.suggest(french, raw=True).notes == result.notes
    assert tiny.check(french, "Les abeilles").notes == result.notes
    assert "titlewright train" in cli("suggest", "--text", french, "-m", "channel").error()
    assert Titler.load("lead").suggest(french).status == "ok"


@pytest.mark.parametrize(
    ("constraints", "title", "met"),
    [
        ({"avoid": ["neural networks"]}, "A Neural-Network Study", False),
        ({"avoid": ["FastFold"]}, "Fast Fold: Folding", False),
        ({"avoid": ["net"]}, "Networks", True),
        ({"start_with": "Fast"}, "FastFold Folds", False),
        ({"start_with": "FastFold:"}, "FastFold:", False),
        ({"start_with": "fastfold:"}, "FastFold: Folding", True),
        ({"style": "plain"}, "Maps $f: X \\to Y$ at 3:1", True),
        ({"style": "plain"}, "Do Bees Sleep? A Trial", False),
        ({"style": "colon"}, "Bees: Do They Sleep?", False),
        ({"style": "question"}, "Bees: Do They Sleep?", True),
    ],
)
def test_what_meets_a_wish(constraints, title, met):
    assert (Options(**constraints).unmet(title) is None) == met


@pytest.mark.parametrize("model", ["tiny", "channel"])
def test_any_model_can_be_steered(tiny, model):
    titler = tiny if model == "tiny" else Titler.load(model)
    usual = titler.suggest(TEXTS[0], n=1).suggestions[0].title.split()[-1]
    result = titler.suggest(TEXTS[0], avoid=[usual], start_with="Effects of")
    assert result.suggestions
    for title in (suggestion.title for suggestion in result.suggestions):
        assert title.startswith("Effects of ")
        assert usual not in title


def test_a_title_that_the_budget_cut_is_given_only_raw(tiny_generator):
    titler = Titler.load(f"{tiny_generator}:title_tokens=4")
    assert titler.suggest(TEXTS[0], raw=True).suggestions[0].title.startswith("Effects of")
    assert not any(s.title.startswith("Effects of ") for s in titler.suggest(TEXTS[0]).suggestions)


def test_a_text_whose_start_has_no_word_stops_nothing(tiny):
    ruled = f"{'-' * 30_000} {TEXTS[0]}"
    assert [r.status for r in tiny.suggest_many([ruled, TEXTS[0]], fast=True)][1] == "ok"
    assert tiny.check(ruled, "Effects of Salt").status == "skipped"


@given(st.lists(st.integers(0, 4), max_size=200), st.integers(1, 9))
def test_a_stream_is_gathered_into_full_batches_of_one_key(keys, size):
    batches = list(gathered(enumerate(keys), lambda item: item[1], lambda _: size, lambda _: 1))
    assert sorted(itertools.chain(*batches)) == list(enumerate(keys))
    assert all(len({key for _, key in batch}) == 1 and len(batch) <= size for batch in batches)
    assert len(batches) <= len(keys) // size + 15


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "1600000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
    ],
)
def test_a_containers_quota_is_respected(files, count, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(cores, "_CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(8)), raising=False)
    assert cores.usable_cores() == count


def test_cuda_is_refused_where_there_is_none(cli, monkeypatch):
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 0)
    assert "no CUDA device" in cli("suggest", "--text", BEES, "--device", "cuda").error(2)


def test_fast_repeats_itself_whatever_the_neighbours_and_workers(tiny, tiny_generator):
    alone = Titler.load(tiny_generator, workers=1)
    expected = [alone.suggest(text, n=1, fast=True).suggestions for text in TEXTS]
    assert [result.suggestions for result in tiny.suggest_many(TEXTS, fast=True)] == expected
    assert all(expected)


def test_fast_reads_the_first_sentence_and_the_telling_ones_within_its_window(tiny_generator):
    first, telling = "We sowed plots.", "The salt treatment changed rice yield."
    text = f"{first} {'We measured in valleys by percent. ' * 9}{telling}"
    pipeline = Pipeline.load(f"{tiny_generator}:fast_window=16")
    probabilities = {"salt": 0.9, "rice": 0.9, "valley": 0.1}
    short = pipeline.model.generator.condense(Source(text), probabilities)
    assert short.text == f"{first} {telling}"
    task = pipeline.prepare(Document(text=text), Options(fast=True))
    assert task.passage.text.startswith(first)
    assert (task.passage.text.count("."), task.source.head.text) == (2, text)


def test_padded_batches_are_used_only_where_they_change_nothing(tiny_generator):
    generator = Pipeline.load(tiny_generator, workers=1).model.generator
    generator.try_padding()
    passages = [generator.read(f"{text} {'We sowed. ' * (i % 5)}") for i, text in enumerate(TEXTS)]

    def pools(batch):
        return [
            pool() for pool in generator.start([SearchBrief(each, Options()) for each in batch])
        ]

    for batch in like_batches(passages, generator.batch_key, lambda _: 6):
        assert pools(batch) == [pools([passage])[0] for passage in batch]
