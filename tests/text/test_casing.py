import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlewright.text.casing import sentence_case, title_case
from titlewright.text.spellings import Spellings

TEXT = Spellings(
    "We map p53 and α-synuclein mRNA in E. coli with t-SNE and k-means. Our tool, uLayout, runs "
    "in Łódź on Turkish data, in vitro, at 500 mg. It uses Answer Set Programming (ASP) on a set "
    "of Helicobacter pylori and Lutra lutra samples, as the WHO advises. MAIN RESULTS: None."
)
TERMS = ["p53", "E. coli", "t-SNE", "α-synuclein", "mRNA", "uLayout", "k-means", "$n$", "WHO"]


@pytest.mark.parametrize("style", [sentence_case, title_case])
@pytest.mark.parametrize("term", TERMS)
def test_a_term_keeps_its_spelling_anywhere(style, term):
    for frame in ("{} in cells", "Mapping {} in cells", "Cells: {} maps", "Maps of {}"):
        assert term in style(frame.format(term), TEXT)


@pytest.mark.parametrize(
    ("given_title", "sentence", "title"),
    [
        (
            "ULayout: A Tool For turkish Data",
            "uLayout: a tool for Turkish data",
            "uLayout: A Tool for Turkish Data",
        ),
        ("MRNA and P53 in E. Coli", "mRNA and p53 in E. coli", "mRNA and p53 in E. coli"),
        ("MAPS OF MRNA IN ŁÓDŹ", "Maps of mRNA in Łódź", "Maps of mRNA in Łódź"),
        (
            "state-of-the-art results in vitro",
            "State-of-the-art results in vitro",
            "State-of-the-Art Results in vitro",
        ),
        (
            "Who maps Helicobacter pylori at 500 mg? A study",
            "Who maps Helicobacter pylori at 500 mg? A study",
            "Who Maps Helicobacter pylori at 500 mg? A Study",
        ),
        (
            "The otter's answer set programming",
            "The otter's Answer Set Programming",
            "The Otter's Answer Set Programming",
        ),
        (
            "A 3-year map of Lutra lutra",
            "A 3-year map of Lutra lutra",
            "A 3-Year Map of Lutra lutra",
        ),
    ],
)
def test_each_style(given_title, sentence, title):
    assert sentence_case(given_title, TEXT) == sentence
    assert title_case(given_title, TEXT) == title


@given(st.lists(st.sampled_from([*TERMS, "of", "The", "maps", "Data:", "-", "ß", "a"]), max_size=9))
def test_styling_changes_nothing_but_case(parts):
    title = " ".join(parts)
    for style in (sentence_case, title_case):
        assert style(title, TEXT).lower() == title.lower()
