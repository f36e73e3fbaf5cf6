"""The page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from samples import BEES, FOLDING, read_csv, write_csv
from serving import serving

from titlewright import Titler
from titlewright.web.access import Access

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
MARKUP = '<img src=x onerror="document.title=1">'

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[only_loopback])


@pytest.fixture
def page(browser, address):
    """Whatever a test does, no script fails and nothing is asked of another host."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, errors, urls = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: urls.append(request.url))
    page.goto(address)
    page.get_by_role("combobox", name="Model", exact=True).select_option("channel")
    yield page
    context.close()
    assert not errors
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in urls)


def drop(page, name, content):
    make = "([n, c]) => { const t = new DataTransfer(); t.items.add(new File([c], n)); return t }"
    page.dispatch_event(
        "body", "drop", {"dataTransfer": page.evaluate_handle(make, [name, content])}
    )


def test_by_keyboard_an_author_gets_titles_sees_their_support_and_copies_one(page):
    expected = [s.title for s in Titler.load("channel").suggest(FOLDING).suggestions]
    expect(page.get_by_text("titles will appear here")).to_be_visible()
    page.get_by_label("Your text").fill(FOLDING)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".title")).to_have_text(expected)
    expect(page.get_by_role("heading", name="Suggestions")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == expected[1]
    expect(page.locator(".pointed .title")).to_have_text(expected[1])
    page.locator(".title").last.hover()
    expect(page.locator(".pointed .title")).to_have_text(expected[-1])
    assert all(sentence in FOLDING for sentence in page.locator("#sentences p").all_inner_texts())
    assert page.locator("#sentences mark").count()


def test_the_options_reach_the_model(page):
    constraints = {
        "max_words": 5,
        "include": ["winter", "strips"],
        "case": "sentence",
        "style": "plain",
    }
    expected = [s.title for s in Titler.load("channel").suggest(BEES, **constraints).suggestions]
    assert expected
    page.get_by_label("Your text").fill(BEES)
    page.get_by_label("Most words").fill("5")
    page.get_by_label("Must include").fill("winter, strips,")
    page.get_by_label("Capitals").select_option("sentence")
    page.get_by_label("Style").select_option("plain")
    page.get_by_role("button", name="Suggest titles").click()
    expect(page.locator(".title")).to_have_text(expected)


def test_a_dropped_manuscript_is_titled_and_its_own_title_checked(page):
    drop(page, "paper.md", f"# A Study of 99 Otters\n\n## Abstract\n\n{BEES}")
    expect(page.get_by_label("Your text")).to_have_value(BEES)
    expect(page.locator(".title").first).to_be_visible()
    expect(page.locator("#findings")).to_contain_text("99")
    expect(page.locator("#fit")).to_contain_text("Fits poorly")
    page.get_by_label("Try a title of your own").fill("Wildflower Strips Help Honeybee Colonies")
    expect(page.locator("#fit")).to_contain_text("Fits the text")


def test_waiting_and_errors_are_said(page, held):
    go, alert = page.get_by_role("button", name="Suggest titles"), page.get_by_role("alert")
    go.click()
    expect(alert).to_contain_text("Paste a text")
    page.get_by_label("Your text").fill("Bees sleep.")
    go.click()
    expect(alert).to_contain_text("too short")
    drop(page, "paper.pdf", "no PDF")
    expect(alert).to_contain_text("paper.pdf is not a PDF")
    expect(page.get_by_label("Your text")).to_have_value("Bees sleep.")
    page.get_by_label("Your text").fill(BEES)
    page.get_by_role("combobox", name="Model", exact=True).select_option("lead")
    go.click()
    expect(page.get_by_text("Reading your text")).to_be_visible()
    expect(alert).to_be_hidden()
    held.go.set()
    expect(page.locator(".title")).to_have_count(1)
    page.context.set_offline(True)
    go.click()
    expect(alert).to_contain_text("doesn't answer")


def test_markup_stays_text_and_a_phone_needs_no_sideways_scroll(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_role("combobox", name="Model", exact=True).select_option("lead")
    page.get_by_label("Your text").fill(f"We saw {MARKUP} and {'bee' * 40} in the hives. {BEES}")
    page.get_by_role("button", name="Suggest titles").click()
    expect(page.locator(".title")).to_contain_text(MARKUP)
    expect(page.locator("#sentences")).to_contain_text(MARKUP)
    assert (page.locator("img").count(), page.title()) == (0, "Titlewright")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_library_is_followed_across_a_reload_and_downloaded(page, tmp_path, held):
    library = write_csv(tmp_path / "theses.csv", [["abstract"], [BEES], [FOLDING], ["Short."]])
    page.get_by_role("combobox", name="Model", exact=True).select_option("lead")
    drop(page, library.name, library.read_text())  # among texts, where it is known for a library
    page.get_by_role("button", name="Title the library").click()
    expect(page.get_by_text("of 3 records done")).to_be_visible()
    page.reload()
    expect(page.get_by_role("progressbar")).to_be_visible()
    held.go.set()
    expect(page.get_by_text("2 titled, 1 skipped, 0 failed")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "theses-titled.csv"
    assert read_csv(download.value.path())[0]["suggested_title"].startswith("We tracked 412")
    page.get_by_role("button", name="Delete from the server").click()
    expect(page.get_by_text("Every record keeps its fields")).to_be_visible()


def test_the_page_asks_for_a_token_until_it_is_right(page, pipelines):
    with serving(pipelines, Access("a-token-for-these-tests")) as address:
        page.goto(address)
        for token, hint in [
            ("wrong", "Whoever runs it"),
            ("a-token-for-these-tests", "not the right"),
        ]:
            expect(page.get_by_text(hint)).to_be_visible()
            page.locator("#token").fill(token)
            page.keyboard.press("Enter")
        expect(page.get_by_role("combobox", name="Model", exact=True)).to_have_value("tiny")
