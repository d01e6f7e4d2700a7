"""Reports and the atlas in headless Chromium, opened as files."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from stass_sym import Measure, check, find, table
from stass_sym.library import catalogue
from stass_sym.render.atlas_html import atlas_page, row

from .running import stass

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

NAME = r"""</title></script>"'><img src=x><b id=mine>$a$ \(b\) &amp;"""
IDS = ["jaccard", "f1", "op", "recall", "hamming-distance"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """Whatever it shows must load no other file and report no error."""
    page, asked, errors = browser.new_page(offline=True), set(), []
    page.on("request", lambda request: asked.add(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    yield page
    page.close()
    assert len(asked) == 1 and errors == []


def shown(page, folder, markup):
    (folder / "page.html").write_text(markup, "utf-8")
    page.goto((folder / "page.html").as_uri())


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    result = stass("atlas", folder, "-j1", "--html", *(f"--only={x}" for x in IDS))
    assert result.exit_code == 0, result.output
    return (folder / "atlas.html").as_uri()


def listed(page):
    return page.locator("#atlas tbody th:visible").all_inner_texts()


def test_a_click_unfolds_a_typeset_proof(page, tmp_path):
    shown(page, tmp_path, check("ochiai", ["increasing-in-m", "commutative"]).to_html())
    verdict = page.locator("details", has=page.locator("summary", has_text="increasing-in-m"))
    fraction = verdict.locator("math[display=block] mfrac").first
    expect(fraction).to_be_hidden()
    verdict.locator("summary").click()
    above, below = (part.bounding_box() for part in fraction.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert "Proof." in verdict.inner_text() and "\\" not in page.inner_text("body")


def test_a_whole_report_is_no_wider_than_its_window(page, tmp_path):
    page.set_viewport_size({"width": 900, "height": 700})
    shown(page, tmp_path, check("mcc").to_html().replace("<details>", "<details open>"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 900


@pytest.mark.parametrize("whole", [True, False], ids=["file", "notebook"])
@pytest.mark.parametrize("make", [check, lambda f, id: table([f], id)], ids=["check", "table"])
def test_a_name_stays_text(page, tmp_path, make, whole):
    result = make(Measure("tp - fp", name=NAME), "commutative")
    shown(page, tmp_path, result.to_html() if whole else f'<meta charset="utf-8">{result._repr_html_()}')
    assert NAME in page.inner_text("body") and page.locator("img, #mine, script").count() == 0
    assert (NAME in page.title()) == (whole and make is check)


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_notebook_that_drops_mathml_shows_a_warning(page, tmp_path, is_trusted):
    markup = Measure("jaccard")._repr_html_()
    shown(page, tmp_path, markup if is_trusted else re.sub("<(?!/?div)[^>]*>", "", markup))
    assert ("trust this notebook" in page.inner_text("body")) != is_trusted


def test_a_name_in_the_atlas_stays_text(page, tmp_path):
    entry = catalogue.lookup("op")._replace(name=NAME, aliases=(NAME,), origin=NAME, field=NAME)
    shown(page, tmp_path, atlas_page([row(entry, check(Measure("op", name=NAME), "monotone"))]))
    page.fill("#search", NAME)
    page.select_option("#field", NAME)
    page.click("a[href='#op/monotone']")
    expect(page.locator("#name")).to_have_text(NAME)
    assert page.inner_text("#evidence").count(NAME) == 4 and page.locator("img, #mine").count() == 0


def test_search_knows_names_and_aliases(page, atlas):
    page.goto(atlas)
    assert sorted(listed(page)) == sorted(IDS)
    for text, found in [
        ("JACC", ["jaccard"]),
        ("true positive rate", ["recall"]),
        ("dice", ["f1"]),
        ("zz", []),
    ]:
        page.fill("#search", text)
        assert listed(page) == found
    assert page.inner_text("#count") == "0 of 5 measures"


def test_filters_agree_with_find(page, atlas):
    page.goto(atlas)
    page.select_option("#has", "increasing-in-m")
    page.select_option("#lacks", "commutative")
    assert {*listed(page)} == {*find("increasing-in-m", lacking="commutative")} & {*IDS} == {"op", "recall"}
    page.click("text=lacks commutative")
    page.select_option("#has", "monotone")
    assert listed(page) == ["op"]
    page.check("#near")
    assert {*listed(page)} == {"op", "jaccard", "f1"}
    page.select_option("#field", catalogue.lookup("op").field)
    assert listed(page) == ["op"]


def test_a_cell_opens_its_evidence_each_time(page, atlas):
    page.goto(atlas)
    dialog = page.locator("dialog")
    for cell, words in [("op/monotone", "Proof."), *[("op/commutative", "Counterexample")] * 2]:
        page.click(f"a[href='#{cell}']")
        expect(dialog).to_contain_text(words, use_inner_text=True)
        expect(dialog).to_be_visible()
        page.keyboard.press("Escape")
        expect(page).to_have_url(atlas)
    page.click("a[href='#op']")
    expect(dialog.locator("section")).to_have_count(page.locator("tr[data-id=op] td a").count())
    page.go_back()
    expect(dialog).to_be_hidden()


def test_a_measure_unfolds_and_closes_by_clicks(page, atlas):
    page.goto(f"{atlas}#op")
    verdict = page.locator("dialog details:has(summary math)").first
    verdict.locator("summary math").first.click()
    expect(verdict.locator("> div")).to_be_visible()
    page.click("text=Close")
    expect(page).to_have_url(atlas)
    page.click("a[href='#op']")
    expect(page.locator("dialog")).to_be_visible()
    page.mouse.click(2, 2)
    expect(page.locator("dialog")).to_be_hidden()


def test_an_exact_name_comes_first(page, atlas):
    page.goto(atlas)
    before = listed(page)
    page.fill("#search", "op")
    assert listed(page)[0] == "op" != before[0]
    page.fill("#search", "")
    assert listed(page) == before


def test_an_address_opens_a_cell(page, atlas):
    page.goto(f"{atlas}#jaccard/monotone")
    expect(page.locator("dialog summary")).to_contain_text("holds if")
    expect(page.locator("dialog")).to_be_visible()
