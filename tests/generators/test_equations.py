import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from titlewright.generators.channel import translation
from titlewright.generators.channel.generator import Channel, Page
from titlewright.generators.channel.model import ChannelModel
from titlewright.generators.channel.ngrams import TitleModel
from titlewright.generators.channel.search import beam_search
from titlewright.generators.channel.settings import ChannelSettings
from titlewright.generators.channel.votes import Votes, source_weights
from titlewright.options import Options
from titlewright.text.words import words


def fit(titles, documents, rounds, entries=1000):
    counts = (sparse.csr_array(np.array(rows, np.float32)) for rows in (titles, documents))
    return translation.fit_translation(*counts, rounds=rounds, entries=entries).toarray()


def test_em_on_a_case_worked_by_hand():
    # "a b" is titled "x", and "a a" is titled "y". Each also has the null word.
    # Round 1: x gives 1/3 each to a, b and null; y gives 2/3 to a and 1/3 to null.
    #   P(x|a) = 1/3, P(y|a) = 2/3, P(x|b) = 1, P(x|null) = P(y|null) = 1/2.
    # Round 2: x gives a (1/3) / (1/3 + 1 + 1/2) = 2/11; y gives a (4/3) / (4/3 + 1/2) = 8/11.
    titles, documents = [[1, 0], [0, 1]], [[1, 1], [2, 0]]
    np.testing.assert_allclose(fit(titles, documents, 1), [[1 / 3, 2 / 3], [1, 0]], rtol=1e-6)
    np.testing.assert_allclose(fit(titles, documents, 2), [[1 / 5, 4 / 5], [1, 0]], rtol=1e-6)
    np.testing.assert_allclose(
        fit(titles, documents, 2, entries=2), [[0, 4 / 5], [1, 0]], rtol=1e-6
    )


@given(st.integers(0, 1000), st.sampled_from([5, 10**6]))
def test_em_agrees_with_plain_loops_whatever_the_blocks(seed, cells):
    rng = np.random.default_rng(seed)
    titles, documents = rng.poisson(0.5, (9, 5)), rng.poisson(0.8, (9, 6))
    titles[0, 1] += 1
    table = np.ones((7, 5))
    for _ in range(3):
        counts = np.zeros_like(table)
        for title, document in zip(titles, np.c_[documents, np.ones(9)], strict=True):
            for word in np.flatnonzero(title):
                counts[:, word] += (
                    title[word] * table[:, word] * document / (table[:, word] @ document)
                )
        table = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-30)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(translation, "_BLOCK_CELLS", cells)
        np.testing.assert_allclose(fit(titles, documents, 3), table[:-1], atol=1e-5)


def following(model, before, last):
    every, before, last = np.arange(model.size), np.array([before]), np.array([last])
    return model.trigram(before, last, every, model.bigram(last, every))[0]


def test_the_title_model_on_a_case_worked_by_hand():
    model = TitleModel.fit([[0, 1], [0, 1], [0]], words=2)
    unigram = 2.5 / 9.5  # word 1 is 2 of 8 tokens, and each of 3 kinds starts from a half
    bigram = 1.25 / 3 + (0.75 * 2 / 3) * unigram
    assert model.unigram[1] == pytest.approx(unigram)
    assert following(model, model.edge, 0)[1] == pytest.approx(1.25 / 3 + 0.5 * bigram)


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=5), min_size=1, max_size=8))
def test_the_title_model_sums_to_one_after_any_history(titles):
    model = TitleModel.fit(titles, words=5)
    for history in itertools.product(range(model.size), repeat=2):
        assert following(model, *history).sum() == pytest.approx(1)


def test_source_weights():
    counts, idf = np.array([3, 1]), np.array([1.0, 6.0])
    np.testing.assert_allclose(source_weights(counts, idf, distil=0), [3 / 4, 1 / 4])
    np.testing.assert_allclose(source_weights(counts, idf, distil=1), [1 / 3, 2 / 3])


@given(st.integers(0, 1000), st.integers(1, 4))
def test_a_wide_beam_finds_what_brute_force_finds(seed, length):
    table = np.random.default_rng(seed).normal(size=(6, 6, 6))

    def score(title):
        path = [5, 5, *title, 5]
        return sum(table[tuple(path[i : i + 3])] for i in range(len(path) - 2))

    *_, (paths, scores) = beam_search(lambda a, b: table[a, b], 5, beam=120, longest=length)
    best = max(itertools.permutations(range(5), length), key=score)
    assert tuple(paths[scores.argmax()]) == best
    assert scores.max() == pytest.approx(score(best))


@pytest.mark.parametrize(("divide", "distil"), list(itertools.product([0, 1], repeat=2)))
def test_each_variant_maximises_the_papers_equation(divide, distil):
    model = ChannelModel.fit(
        [
            ("oil prices rise", "the crude price rose and the crude market firmed"),
            ("wheat prices fall", "the grain price fell in the market"),
            ("oil output cut", "the crude wells were shut"),
            ("wheat output rise", "grain harvest rose"),
        ]
    )
    text, index = "the crude harvest fell and the market fell", model.lexicon.index
    weights = {w: words(text).count(w) * model.lexicon.idf[index[w]] ** distil for w in words(text)}

    def probability(title):
        path = [model.bare.edge] * 2 + [index[word] for word in title] + [model.bare.edge]
        fluency = math.prod(following(model.bare, *path[i : i + 2])[path[i + 2]] for i in range(4))
        votes = (
            sum(model.translation[index[dw], index[tw]] * g for dw, g in weights.items())
            / model.bare.unigram[index[tw]] ** divide
            for tw in title
        )
        return fluency * math.prod(votes)

    settings = ChannelSettings(divide=divide, distil=distil, copy=0, words=3, beam=500)
    channel = Channel(model, settings)
    found = channel.generate(Page(channel.read(text), Options(), "", 0, 1))[0].title
    vocabulary = Votes(text, model, settings).best(50)
    assert len(vocabulary) == 7
    best = max(map(probability, itertools.permutations(vocabulary, 3)))
    assert probability(found.split()) == pytest.approx(best, rel=1e-4)
