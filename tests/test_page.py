"""The page, in Chromium, by keyboard."""

import shutil

import polib
import pytest
from playwright.sync_api import expect, sync_playwright
from serving import EN_ES, model_at, serving

from mtadapt.models.memory.corrections import Corrections

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=30_000)

MARKUP = '<img src="x" onerror="document.title = 1">'


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def folder(tmp_path):
    return model_at(tmp_path / "model")


@pytest.fixture
def page(browser, folder):
    """With a key, as the browser must then send it with every request."""
    credentials = {"username": "", "password": "key"}
    with (
        serving(folder, key="key") as client,
        browser.new_page(http_credentials=credentials) as page,
    ):
        faults, addresses = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(str(client.base_url))
        expect(page.get_by_label("Languages")).to_contain_text("English → Spanish")
        yield page
        assert not faults
        assert all(address.startswith(str(client.base_url)) for address in addresses)


def box_of(page, source):
    return page.get_by_label(f"Translation of: {source}", exact=True)


def correct(page, text):
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")


def downloaded(page):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    return download.value.suggested_filename, download.value.path().read_text()


def test_a_correction_improves_later_segments_and_is_downloaded(page, folder):
    lines = ["my dog", "Zorp the blig wug.", "", f"the cat {MARKUP}", "Zorp the blig wug. My cat."]
    page.keyboard.insert_text("\n".join(lines))
    page.keyboard.press("Control+Enter")
    expect(page.locator("li textarea").first).to_be_focused()
    confidences = list(map(int, page.locator(".confidence").all_text_contents()))
    assert confidences == sorted(confidences)
    assert confidences[0] < confidences[-1]

    page.get_by_label("Order").select_option("As in the text")
    box_of(page, "my dog").focus()
    page.keyboard.type("¡")
    page.keyboard.press("Alt+ArrowDown")
    correct(page, "Zorpea el wugo.")
    expect(page.locator("li textarea").nth(2)).to_be_focused()
    expect(box_of(page, lines[-1])).to_have_value("Zorpea el wugo. Mi gato.")
    expect(page.locator("li").last.locator(".match")).to_contain_text("Zorpea el wugo.")
    expect(page.locator("#status")).to_contain_text("1 of 4 confirmed")
    assert Corrections(folder).pairs == [(lines[1], "Zorpea el wugo.")]
    assert not page.locator("img").count()

    typed = box_of(page, "my dog").input_value()
    assert "¡" in typed
    expected = [typed, "Zorpea el wugo.", "", f"el gato {MARKUP}", "Zorpea el wugo. Mi gato."]
    assert downloaded(page) == ("text.es.txt", "\n".join(expected))


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, content]) => {
            const files = new DataTransfer();
            files.items.add(new File([content], name));
            return files;
        }""",
        [name, content],
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": files})


def test_a_dropped_catalogue_comes_back_with_only_unconfirmed_entries_marked(page):
    drop(page, "notes.pdf", "%PDF")
    expect(page.get_by_role("alert")).to_contain_text("cannot be filled in")
    drop(page, "shop.pot", 'msgid "%d cat"\nmsgstr ""\n\nmsgid "my dog"\nmsgstr ""\n')
    expect(page.locator("li textarea").first).to_be_focused()
    box_of(page, "%d cat").focus()
    correct(page, "un minino")
    expect(page.locator("li:focus-within .warnings")).to_contain_text("placeholders")
    correct(page, "%d minino")
    expect(box_of(page, "my dog")).to_be_focused()
    name, content = downloaded(page)
    entries = [(entry.msgstr, entry.fuzzy) for entry in polib.pofile(content)]
    assert (name, entries) == ("shop.es.po", [("%d minino", False), ("mi perro", True)])


def test_a_page_from_another_origin_cannot_teach(browser, folder, serve):
    with serving(folder) as client, browser.new_page() as page:
        page.goto(serve("other.html", b"<p>Another site</p>")["url"])
        with page.expect_response("**/suggest") as refusal:
            page.evaluate(
                """([url, fields]) =>
                    fetch(url, {method: "POST", mode: "no-cors", body: new URLSearchParams(fields)})
                    .catch(() => {})""",
                [f"{client.base_url}/suggest", EN_ES | {"q": "cat", "s": "perro"}],
            )
        assert refusal.value.status == 403
    assert not Corrections(folder).pairs
