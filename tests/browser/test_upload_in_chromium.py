"""From a file to its topics, in a real browser and through the real worker."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser import shelves
from tests.browser.serving import serving


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site"), "--no-sample") as running:
        yield running


@pytest.fixture
def uploading(site, page):
    site.sign_in(page)
    page.get_by_role("link", name="Add a corpus").click()
    page.get_by_text("Drop files or a folder here").wait_for()
    return page


def test_upload_fit_and_browse(uploading, tmp_path):
    page = uploading
    with (path := tmp_path / "old_letters.csv").open("w", newline="") as stream:
        rows = [[each.title, f"01/{each.date[5:7]}/{each.date[:4]}", each.text] for each in shelves.documents()]
        csv.writer(stream, delimiter=";").writerows([["label", "date", "body"], *rows])
    page.get_by_label("Choose files").set_input_files(path)

    examples = page.locator("#examples")
    page.get_by_label("Title", exact=True).select_option("label")
    expect(examples.get_by_role("heading", name="Letter 2")).to_be_visible()
    page.get_by_label("Day first").check()
    expect(examples).to_contain_text("1 February 1800")
    page.get_by_label("Number of topics").fill("4")
    page.get_by_role("button", name="Find the topics").click()

    page.wait_for_url("**/c/old-letters/4-topics/", timeout=180_000)
    page.goto(page.url.partition("/c/")[0] + "/jobs/1/")  # As if the import had ended before its page was shown.
    page.wait_for_url("**/c/old-letters/4-topics/")
    page.locator("main").get_by_role("link", name=re.compile("|".join(shelves.THEMES["sea"]))).first.click()
    page.get_by_role("link", name=re.compile(r"Letter \d+")).first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Letter")
    text = page.request.get(f"{page.url.partition('?')[0]}?format=json").json()["text"]
    assert sum(text.count(word) for word in shelves.THEMES["sea"]) >= 36  # The sea is its main theme.


def test_a_bad_file_is_explained_and_then_a_folder_is_read(uploading, tmp_path):
    page = uploading
    page.get_by_label("Choose files").set_input_files({"name": "a.xlsx", "mimeType": "text/plain", "buffer": b"no"})
    expect(page.get_by_role("alert")).to_contain_text("a.xlsx: It is not a workbook")

    for each in shelves.documents(6):
        (folder := tmp_path / "Boîte 100%" / each.metadata["region"]).mkdir(parents=True, exist_ok=True)
        (folder / f"{each.date}.txt").write_text(each.text)
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "Boîte 100%")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Boîte 100%")
    expect(page.locator("#examples")).to_contain_text("folder: coast")
    page.get_by_label("Number of topics").fill("")
    page.get_by_role("button", name="Find the topics").click()
    page.wait_for_url("**/-/report/")
    expect(page.locator("[data-outcome=modelled] strong")).to_have_text("5")


def test_a_file_can_be_dropped(uploading):
    carried = uploading.evaluate_handle("new DataTransfer()")
    carried.evaluate("carried => carried.items.add(new File(['text\\nShips and grain'], 'dropped.csv'))")
    uploading.dispatch_event(".drop", "drop", {"dataTransfer": carried})
    expect(uploading.locator("#examples")).to_contain_text("Ships and grain")
