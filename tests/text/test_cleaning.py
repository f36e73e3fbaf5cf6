import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlewright.text.cleaning import clean, quieten
from titlewright.text.words import count_words, has_term, words


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (
            r"We gain 5% over R&D baselines with \texttt{FastFold}, at $3 to $5 a run.",
            "We gain 5% over R&D baselines with FastFold, at $3 to $5 a run.",
        ),
        (
            r"{\em Very} \textbf{\emph{fast}}: 5\% in $\textbf{x}\_1$",
            r"Very fast: 5% in $\textbf{x}\_1$",
        ),
        ("\ufeffe\u0301\ufb01n  hy\xadphen\r\nnext\r\n\r\nlast\ud800", "éfin hyphen next\n\nlast"),
        ("500 µg/L of ²H", "500 µg/L of ²H"),
    ],
)
def test_cleaning_loses_nothing(typed, plain):
    assert clean(typed) == plain


@given(st.text(st.characters(exclude_characters="\\")))
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


def test_only_a_text_in_capitals_is_lowered():
    assert quieten("RIVERS ROSE. TWO BRIDGES SHUT.") == "Rivers rose. Two bridges shut."
    assert quieten("NASA and ESA agree.") == "NASA and ESA agree."
    assert quieten("基于CNN的冰川识别方法") == "基于CNN的冰川识别方法"


def test_words_in_any_script():
    assert words("Łódź, β-thal 冰川 हिन्दी") == ["łódź", "β", "thal", "冰", "川", "हिन्दी"]
    assert count_words("Few-shot 冰川 models") == 4


def test_a_term_is_matched_whole():
    assert has_term("Fast C++ code", "c++")
    assert has_term("冰川加速", "川加")
    assert not has_term("Training", "AI")
