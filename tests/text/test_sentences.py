import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlewright.text.sentences import first_sentence, split_sentences

PROSE = st.lists(
    st.sampled_from(
        "We grew E. coli e.g. Fig. 2 it. The cells. Why? 37.5 (twice). 冰川。 \n\n".split(" ")
    ),
    max_size=300,
).map(" ".join)


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Okafor et al. (2021) grew E. coli at 37.5 °C, i.e. near body heat.",
            "Fig. 2 shows growth vs. time.",
        ],
        ["Yields rose in the U.S. and in Peru.", "Dr. Okafor disagrees (see Eq. 4)."],
        ["冰川加速融化。", "海平面上升。"],
    ],
)
def test_abbreviations_end_no_sentence(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_sentences_that_lost_their_space_are_parted():
    assert split_sentences("It is a hard task.In this work we try.") == [
        "It is a hard task.",
        "In this work we try.",
    ]


@given(PROSE | st.text())
def test_only_white_space_is_lost(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


@given(PROSE)
def test_the_first_sentence_is_the_first_of_all(text):
    assert [first_sentence(text)] == (split_sentences(text)[:1] or [""])
