import numpy as np
import pytest

from tests import networked
from tests.browser import shelves

BASE = "/c/letters/four/"


@pytest.fixture
def linked(corpus):
    table = networked.links(networked.theme_shares(corpus))
    pairs = [*zip(table.source, table.target, strict=True), *((row, 0) for row in range(60))]
    fit = shelves.add_fit(networked.attach(corpus, links=networked.links_of(pairs)), "four", "relational", topics=4)
    fit.set_visibility("public")
    return fit


def numbers(documents):
    return [each["number"] for each in documents]


def test_links_and_suggestions_for_documents_and_a_pasted_text(linked, stranger):
    def data(address, **parameters):
        return stranger.get(BASE + address, {**parameters, "format": "json"}).json()

    table, shares = linked.result.corpus.links, linked.result.doc_topic
    incoming, outgoing = set(table.source[table.target == 0] + 1), set(table.target[table.source == 0] + 1)
    first, second = (data("documents/1/links/", page=page) for page in (1, 2))
    assert sorted(numbers(first["incoming"] + second["incoming"])) == sorted(incoming)
    assert set(numbers(first["outgoing"])) == outgoing
    assert len(first["suggested"]) == 20 and not set(numbers(first["suggested"])) & {1, *incoming, *outgoing}
    panel = data("documents/1/")["findings"]["links"]
    assert panel["incoming_count"] == len(incoming) and panel["suggested"] == first["suggested"][:5]
    assert "See them all" in stranger.get(f"{BASE}documents/1/").text

    wordless = data("documents/5/")["findings"]["links"]
    assert 1 in numbers(wordless["outgoing"]) and not wordless["suggested"]

    suggested = np.array(numbers(data("paste/", text="violin opera piano " * 5)["findings"]["links"]))
    assert (shares[suggested[suggested != 1] - 1, shelves.topic_of(linked, "music") - 1] > 0.5).all()

    overview = data("links/")
    assert overview["most_linked"][0]["number"] == 1 and overview["most_linked"][0]["links"] == len(incoming | outgoing)
    assert "LDA followed by regression" in stranger.get(f"{BASE}links/").text


def test_links_are_said_to_shape_the_topics_only_if_they_had_weight(linked, editor):
    shelves.add_fit(linked.corpus, "weightless", "relational", topics=4, link_weight=0)
    for claim in ("helped to shape these topics", "draws linked documents together", "was given a weight"):
        assert claim in editor.get(f"{BASE}links/").text
        assert claim not in editor.get("/c/letters/weightless/links/").text
    assert "come from the words alone" in editor.get("/c/letters/weightless/links/").text


def test_other_fits_have_none_of_these_pages(published, editor):
    for address in ("links/", "documents/1/links/", "recommendations/", "recommendations/readers/1/", "voters/1/"):
        assert editor.get(BASE + address).status_code == 404
