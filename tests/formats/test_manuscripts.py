import textwrap

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from samples import BEES, FOLDING

from titlewright import InputError, read

TITLE = "Flowers and Winter Bees"
HEAD, TAIL = BEES.split(" Colonies")
MANUSCRIPTS = {
    "heading.md": f"# {TITLE}\n\nA. Okafor\n\n## Abstract {{-}}\n\n{BEES}\n\n**Keywords:** bees\n\n## Introduction\n\nNot this.",
    "header.qmd": f'---\ntitle: "{TITLE}"\nabstract: |\n  {HEAD}\n  *Colonies*{TAIL}\n---\n\nNot this.',
    "forms.Rmd": f"---\ntitle:\n  long: {TITLE}\\thanks{{Funded.}}\n  short: Bees\nabstract:\n  aim: {HEAD}\n  result: \\emph{{Colonies}}{TAIL}\n---\n",
    "div.qmd": f"---\ntitle: {TITLE}\n---\n::: {{.abstract}}\n{HEAD[:-1]} [@a; @b]. Colonies{TAIL}\n:::\n\nNot this.",
    "chunks.Rmd": f"---\ntitle: {TITLE}\n---\n```{{r}}\n# Abstract\nx <- 1\n```\n# Abstract\n{HEAD}\n\n```{{r}}\nplot(x)\n```\nColonies{TAIL}\n\n# Methods\nNot this.",
    "parts.md": f"# {TITLE}\n## Abstract\n### Methods\n{HEAD}\n### Results\nColonies{TAIL}\n## Methods\nNot this.",
    "label.txt": f"Running head: BEES\n\n{TITLE}\n\nA. Okafor\n\nABSTRACT\n{textwrap.fill(BEES, 40)}\n\n1. Introduction\n\nNot this.",
    "run-in.txt": f"Title: {TITLE}\nAbstract: {BEES}\nKeywords: bees",
    "class.html": f"<html><head><title>Site</title><script>x</script></head><body><nav>Home</nav><h1 class='title'>{TITLE}</h1><div class='abstract'><h2>Abstract</h2><p>{BEES}<sup><a href='#1'>1</a></sup></p></div><p>Not this.</p>",
    "meta.html": f"<!doctype html><meta name='citation_title' content='{TITLE}'><h1>Journal</h1><p><b>Abstract</b></p><p>{BEES}</p><h2>Data</h2><p>Not this.</p>",
    "jats.xml": f"<!DOCTYPE article SYSTEM 'a.dtd'><article><front><article-meta><title-group><article-title>{TITLE}<xref>*</xref></article-title></title-group><abstract abstract-type='summary'><p>Not this.</p></abstract><abstract><sec><title>Aim</title><p>{HEAD}&nbsp;</p></sec><p>Colonies{TAIL}</p></abstract></article-meta></front></article>",
}
WITHOUT_ABSTRACT = {
    "a.md": f"# {TITLE}\n\n{BEES}\n\n    code()\n\n## More\n\n{FOLDING}\n\n## References\n\nNot this.",
    "a.txt": f"{TITLE}\n\n{BEES}\n\n{TITLE}\n\n{FOLDING}",
    "a.html": f"<html><body><p>Sign in now.</p><article><h1>{TITLE}</h1><p>{BEES}</p><p>{FOLDING}</p></article>",
    "a.nxml": f"<article><front><article-meta><title-group><article-title>{TITLE}</article-title></title-group></article-meta></front><body><sec><p>{BEES}</p></sec><p>{FOLDING}</p></body></article>",
}


def document(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (found,) = read(tmp_path / name)
    return found


@pytest.mark.parametrize("name", MANUSCRIPTS)
def test_the_title_and_the_abstract_are_found(tmp_path, name):
    found = document(tmp_path, name, MANUSCRIPTS[name])
    assert (found.title, found.text, found.notes) == (TITLE, BEES, ())


@pytest.mark.parametrize("name", WITHOUT_ABSTRACT)
def test_with_no_abstract_the_body_is_used_without_the_title(tmp_path, name):
    found = document(tmp_path, name, WITHOUT_ABSTRACT[name])
    assert (found.title, found.text) == (TITLE, f"{BEES}\n\n{FOLDING}")
    assert "body was used" in found.notes[0]


@pytest.mark.parametrize(
    "text", [FOLDING, "Abstract algebra, title, text, summary: all are words here."]
)
def test_a_bare_abstract_is_only_itself(tmp_path, text):
    found = document(tmp_path, "a.txt", textwrap.fill(text, 60, break_on_hyphens=False))
    assert (found.title, found.text, found.notes) == ("", text, ())


def test_inline_code_goes_and_names_and_maths_stay(tmp_path):
    source = "# Abstract\nWe ran `numpy` on `r n` hives `{python} k` with CO~2~ and $a_i * b_j$."
    found = document(tmp_path, "a.Rmd", source)
    assert found.text == "We ran numpy on hives with CO2 and $a_i * b_j$."
    assert "Inline code" in found.notes[0]


def test_word_with_tracked_changes_and_no_styles(tmp_path):
    file = docx.Document()
    for text in (TITLE, "Abstract"):
        file.add_paragraph().add_run(text).bold = True
    paragraph = file.add_paragraph(HEAD)._p
    paragraph.append(
        parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Cut.</w:delText></w:r></w:del>")
    )
    paragraph.append(
        parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:tab/><w:t>Colonies{TAIL}</w:t></w:r></w:ins>")
    )
    file.add_paragraph().add_run("Why bees matter").bold = True
    file.add_paragraph("Not this.")
    file.save(tmp_path / "a.docx")
    assert [(d.title, d.text) for d in read(tmp_path / "a.docx")] == [(TITLE, BEES)]


def pdf(lines, trailer=""):
    """A page of (x, y, size, text) in Helvetica."""
    stream = "".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n" for x, y, size, text in lines)
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources "
        "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}endstream",
    ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}xref\n0 5\n{table}trailer\n<< /Size 5 /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"


ABSTRACT_LINES = [
    "We tracked 412 honeybee colo-",
    "nies on",
    "37 farms for three years. Colonies",
    "near wildflower strips lost 18% fewer",
    "workers over winter. The benefit van-",
    "ished where neonicotinoids were sprayed.",
]


def column(x, top, lines, size=10):
    return [(x, top - 12 * i, size, line) for i, line in enumerate(lines)]


@pytest.mark.parametrize("numbers", ["none", "left", "right", "apart"])
def test_a_pdf_with_line_numbers_and_hyphens(tmp_path, numbers):
    lines = column(72, 650, ["Abstract", *ABSTRACT_LINES, "1 Introduction", "Not this."])
    margin = column(560 if numbers == "right" else 40, 650, range(11, 20), size=6)
    pairs = (
        zip(margin, lines, strict=True) if numbers == "left" else zip(lines, margin, strict=True)
    )
    body = {"none": lines, "apart": lines + margin}.get(numbers) or [
        x for pair in pairs for x in pair
    ]
    found = document(
        tmp_path, "a.pdf", pdf([(72, 720, 18, "Flowers and"), (72, 698, 18, "Winter Bees"), *body])
    )
    assert (found.title, found.text) == (TITLE, BEES)


def test_an_abstract_that_crosses_columns_past_a_footnote(tmp_path):
    page = [
        (72, 720, 18, TITLE),
        *column(72, 650, ["Abstract", *ABSTRACT_LINES[:3]]),
        (72, 60, 7, "Funded by a grant."),
        *column(320, 650, [*ABSTRACT_LINES[3:], "1 Introduction", "Not this."]),
    ]
    assert document(tmp_path, "a.pdf", pdf(page)).text == BEES


def test_an_abstract_with_no_heading(tmp_path):
    abstract = textwrap.wrap(FOLDING, 90, break_on_hyphens=False)
    page = [
        (72, 720, 14, TITLE),
        (72, 690, 10, "A. Okafor"),
        *column(72, 650, abstract, 9),
        *column(72, 500, ["I. INTRODUCTION", BEES[:80]]),
    ]
    found = document(tmp_path, "a.pdf", pdf(page))
    assert (found.title, found.text) == (TITLE, FOLDING)
    assert "No heading" in found.notes[0]


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >> /ID [(a) (a)]"
UNREADABLE = {
    "scan.pdf": (pdf([]), "scan"),
    "locked.pdf": (pdf(column(72, 650, ABSTRACT_LINES), LOCK), "encrypted"),
    "cut.pdf": (pdf(column(72, 650, ABSTRACT_LINES))[:400], "truncated"),
    "page.pdf": ("<html>Please sign in</html>", "not a PDF"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), r"old \.doc"),
    "cut.docx": (b"PK\x03\x04" + bytes(99), "damaged or truncated zip"),
    "photo.jpg": (bytes(range(256)) * 9, "not text"),
    "header.qmd": ("---\ntitle: a: b\n---\n", "YAML"),
    "long.txt": ("bee " * 300_000, "1,000,000 characters"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_names_the_cause(tmp_path, name):
    content, cause = UNREADABLE[name]
    with pytest.raises(InputError, match=cause):
        document(tmp_path, name, content)


def test_a_folder_has_a_record_for_each_manuscript(tmp_path):
    files = {
        "a.md": MANUSCRIPTS["heading.md"],
        "b/scan.pdf": pdf([]),
        "b/figure.png": "",
        ".git/x.txt": BEES,
        "c/main.tex": r"\documentclass{a}\input{part}",
        "c/part.tex": r"\abstract{Bees fly.}",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    assert [(d.id, d.text, "scan" in d.error) for d in read(tmp_path)] == [
        ("a.md", BEES, False),
        ("b/scan.pdf", "", True),
        ("c/main.tex", "Bees fly.", False),
    ]
