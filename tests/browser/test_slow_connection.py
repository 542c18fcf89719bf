"""A page can be read before its charts' script arrives, and nothing moves when it does."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.serving import serving, shell

BASE = "/c/letters/four/"
SLOW = {"offline": False, "latency": 150, "downloadThroughput": 1_000_000, "uploadThroughput": 100_000}
WATCH = """window.shifted = 0;
new PerformanceObserver((list) => list.getEntries().forEach((entry) => { window.shifted += entry.value; }))
  .observe({ type: "layout-shift", buffered: true });"""
PLACES = "() => [...document.querySelectorAll('h1, h2, footer')].map((each) => each.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    shell(data, "shelves.add_fit(shelves.add_corpus('letters', shelves.documents()), 'four').set_visibility('public')")
    with serving(data, "--no-sample") as running:
        yield running


@pytest.mark.parametrize("width", [1280, 375])
def test_a_topic_s_text_comes_first_and_stays_put(site, page, width):
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", SLOW)
    with charts_held_back(page, f"{site.url}{BASE}topics/1/", width):
        expect(page.get_by_role("link", name="Letter").first).to_be_visible()


@pytest.mark.parametrize(
    "address", ["?view=timeline", "time/", "topics/1/time/", "topics/1/by/authors/", "words/ship/", "checks/"]
)
def test_so_does_that_of_other_pages_with_charts(site, page, address):
    with charts_held_back(page, site.url + BASE + address, 375):
        expect(page.locator("figcaption").first).to_be_visible()


def test_filters_are_closed_on_a_phone_without_a_script_that_would_make_the_list_jump(site, page):
    page.route("**/*.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(f"{site.url}{BASE}documents/")
    expect(page.get_by_role("button", name="Apply")).to_be_visible()
    page.set_viewport_size({"width": 375, "height": 900})
    expect(page.get_by_role("button", name="Apply")).to_be_hidden()


@contextmanager
def charts_held_back(page, address, width):
    held = []
    page.set_viewport_size({"width": width, "height": 900})
    page.route("**/plotly.min*.js", lambda route: held.append(route))
    page.add_init_script(WATCH)
    page.goto(address, wait_until="commit")
    page.wait_for_function(
        "() => document.readyState !== 'loading' && performance.getEntriesByType('paint').length > 1"
    )
    expect(page.locator("h1")).to_be_visible()
    yield
    assert held and page.evaluate("() => typeof Plotly") == "undefined"
    before, shifted = page.evaluate(PLACES), page.evaluate("() => shifted")

    held[0].continue_()
    page.locator(".plot .main-svg").first.wait_for(state="attached")
    page.wait_for_load_state("load")
    assert page.evaluate(PLACES) == before
    assert page.evaluate("() => shifted") - shifted < 0.001
