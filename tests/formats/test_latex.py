import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlewright import InputError, read
from titlewright.formats import limits

ABSTRACT = r"\begin{abstract}Bees fly far.\end{abstract}"


def paper(body, preamble=""):
    return (
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source, "utf-8")


def loose(folder, files):
    write(folder, files)
    return next(read(folder / next(iter(files))))


def zipped(folder, files):
    with zipfile.ZipFile(folder / "project.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, source in files.items():
            archive.writestr(name, source)
    return next(read(folder / "project.zip"))


@pytest.mark.parametrize(
    "front",
    [
        r"\title[Short]{Bees\thanks{Funded.}}" + ABSTRACT,
        r"\title{Bees}\abstract{}{Bees}% aims" + "\n" + r"{fly} {far.}{} \keywords{bees}",
        r"\title{Bees}\abstract{Bees fly far.}{\small by us}",
        r"\title{Bees}\begin{abstract}Bees fly far. \keywords{bees \and flight}\end{abstract}",
        r"\title{\LARGE\bf Bees}\IEEEtitleabstractindextext{"
        + ABSTRACT
        + r"\begin{IEEEkeywords}x\end{IEEEkeywords}}",
        r"\title[mode=title]{Bees\tnoteref{a}}\begin{abstract}[S U M M A R Y] Bees fly far.\end{abstract}",
        r"\icmltitle{Bees}\section*{Abstract} Bees fly far. \section{Introduction} Not this.",
        "% \\title{Old}\n\\title{Bees}\\iffalse\\begin{abstract}Old.\\end{abstract}\\fi" + ABSTRACT,
    ],
)
def test_each_classs_way_to_mark_an_abstract(tmp_path, front):
    document = loose(tmp_path, {"main.tex": paper(front)})
    assert (document.title, document.text, document.notes) == ("Bees", "Bees fly far.", ())


@pytest.mark.parametrize(
    ("preamble", "source", "text"),
    [
        ("", "5\\% of R\\&D at \\$3 % not this\n  holds", "5% of R&D at $3 holds"),
        ("", r"Na\"ive {\L}\'od\'z caf\'{e} ``tests'' 1--2", "Naïve Łódź café “tests” 1–2"),
        (
            "",
            r"CO$_2$ at $30^\circ$, $\alpha$-decay in $\mathcal{O}(n^2)$",
            "CO2 at 30°, α-decay in O(n^2)",
        ),
        (
            "",
            r"See~\cite[p.~3]{a} \href{http://a.b/c%20d}{the code} at \url{http://a.b/~c_d%e}\footnote{No.}",
            "See the code at http://a.b/~c_d%e",
        ),
        (
            "",
            r"\SI{5}{\kilo\gram} of \textsc{Fast}\texttt{Fold} (see, e.g., \citealt{a})",
            "5 kg of FastFold",
        ),
        (
            r"\newcommand{\name}{\tool{Fast}\xspace}\def\tool#1{\textsf{#1Fold}}",
            r"\name is \name{} and \name\ too",
            "FastFold is FastFold and FastFold too",
        ),
        (
            r"\newcommand\kind[2][wild]{#1 #2}",
            r"\kind{bees} and \kind[tame]{ants}",
            "wild bees and tame ants",
        ),
        (r"\let\oldpi\pi\renewcommand{\pi}{2\oldpi}", r"$\pi$", "2π"),
        (
            r"\newacronym{gw}{GW}{gravitational wave}",
            r"\glspl{gw} and a \gls{gw}",
            "gravitational waves (GWs) and a GW",
        ),
    ],
)
def test_text_comes_through(tmp_path, preamble, source, text):
    abstract = f"\\begin{{abstract}}{source}\\end{{abstract}}"
    document = loose(tmp_path, {"main.tex": paper(abstract, preamble)})
    assert (document.text, document.notes) == (text, ())


@pytest.mark.parametrize("form", [loose, zipped])
def test_includes_and_local_styles(tmp_path, form):
    document = form(
        tmp_path,
        {
            "main.tex": paper(r"\title{\bee}\import{parts/}{front}", r"\usepackage{amsmath,ours}"),
            "ours.sty": r"\newcommand{\bee}{Bees}\renewenvironment{abstract}{\@x}{}\def\title#1{}",
            "parts/front.tex": r"\begin{abstract}\input one \subimport{more/}{two.tex}\end{abstract}",
            "parts/one.tex": r"\bee{} fly",
            "parts/more/two.tex": "far.",
            "._main.tex": "\0\5\26\7" + paper(ABSTRACT),
            "letter.tex": paper("Dear editor, here it is."),
        },
    )
    assert (document.title, document.text) == ("Bees", "Bees fly far.")


def test_with_no_abstract_the_body_is_used_without_the_title(tmp_path):
    body = (
        r"\title{Secret}\author{A}\maketitle\section{One}Bees fly.\begin{figure}x\end{figure}"
        "\n\nFar."
    )
    document = loose(tmp_path, {"main.tex": paper(body)})
    assert (document.title, document.text) == ("Secret", "Bees fly.\n\nFar.")
    assert "body was used" in document.notes[0]


def test_an_undefined_macro_is_reported(tmp_path):
    document = loose(tmp_path, {"main.tex": paper(r"\begin{abstract}We made \ours.\end{abstract}")})
    assert document.notes == ("Undefined macros were left out: \\ours.",)


@pytest.mark.parametrize("form", [loose, zipped])
@pytest.mark.parametrize("name", ["../secret", "{outside}/secret.tex", "link"])
def test_nothing_outside_the_folder_is_read(tmp_path, form, name):
    write(tmp_path, {"secret.tex": "Secret."})
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "secret.tex")
    source = paper(
        f"\\begin{{abstract}}\\input{{{name.format(outside=tmp_path)}}}\\end{{abstract}}"
    )
    with pytest.raises(InputError, match="not in the manuscript's folder"):
        form(tmp_path / "paper", {"main.tex": source, "../secret.tex": "Secret."})


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\input{main}", "includes is past the limit of 16"),
        (r"\def\a{\a}\title{\a}", "macros is past the limit of 32"),
        (
            "".join(
                f"\\def\\{a}{{{(chr(92) + b) * 9}}}"
                for a, b in zip("abcdefg", "bcdefgh", strict=True)
            )
            + r"\title{\a}",
            "expansions",
        ),
        (r"\begin{abstract}Bees", "never ended"),
        (r"\title{Bees" + ABSTRACT, "never closed"),
    ],
)
def test_runaway_source_is_refused(tmp_path, monkeypatch, source, cause):
    monkeypatch.setattr(limits, "EXPANSIONS", 1000)
    with pytest.raises(InputError, match=cause):
        loose(tmp_path, {"main.tex": paper(source)})


def test_a_zip_that_cannot_be_used(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"several manuscripts \(a.tex, b.tex\)"):
        zipped(tmp_path, {"a.tex": paper(ABSTRACT), "b.tex": paper(ABSTRACT)})
    with pytest.raises(InputError, match="no LaTeX manuscript"):
        zipped(tmp_path, {"a.png": ""})
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    with pytest.raises(InputError, match=r"unpacked size .* past the limit of 1 MB"):
        zipped(tmp_path, {"main.tex": paper(ABSTRACT), "zeros": "0" * 2_000_000})


@given(
    st.lists(
        st.sampled_from(
            [
                *r"{ } $ \ [ ] % \def \newcommand \a #1 \input \frac \href \verb \cite x".split(),
                "\n",
                " ",
            ]
        )
    )
)
def test_any_source_is_read_or_refused(tmp_path, pieces):
    source = paper(f"\\begin{{abstract}}Bees {''.join(pieces)}\n\\end{{abstract}}")
    try:
        assert loose(tmp_path, {"main.tex": source}).text.startswith("Bees")
    except InputError as error:
        assert "\n" not in str(error)
