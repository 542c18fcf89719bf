from dataclasses import replace
from itertools import chain

import pytest

from browser.excerpts import disclosed, measured
from browser.exports import site as static_site
from modeling.document import Document
from tests.browser import shelves
from tests.browser.walking import addresses, with_format

BASE = "/c/letters/four/"
SECRETS = ("quetzal", "vault-", "L001", "Writer")  # The end of each text, a hidden column, an id, the authors.


@pytest.fixture(params=["excerpts", "metadata"])
def guarded(request, db):
    texts = (
        replace(each, text=f"{each.text} The quetzal{row} flew.") for row, each in enumerate(shelves.documents(60))
    )
    fields = {"disclosure": request.param, "shown_columns": ["region", "pages"], "shows_authors": False}
    fit = shelves.add_fit(shelves.add_corpus("letters", texts, **fields), "four", topics=4)
    fit.set_visibility("public")
    return fit


def content(response):
    return (b"".join(response.streaming_content) if response.streaming else response.content).decode()


def test_no_page_shows_what_is_withheld(guarded, stranger, editor):
    endings = [
        text.split("\n\n")[1][-110:-20]
        for text in guarded.corpus.documents.values_list("text", flat=True)
        if "\n" in text
    ]
    seen_by_editors = ""
    for address in addresses():
        for asked in (address, with_format(address, "json"), with_format(address, "csv")):
            shown = content(stranger.get(BASE + asked))
            assert not [each for each in (*SECRETS, *endings) if each in shown], asked
        seen_by_editors += content(editor.get(BASE + with_format(address, "json")))
    assert all(secret in seen_by_editors for secret in SECRETS)


def test_searches_and_filters_cannot_probe_it(guarded, stranger, editor):
    for probe in ("search/?q=quetzal7", "documents/?q=quetzal7", "search/?q=writer"):
        assert stranger.get(f"{BASE}{probe}&format=json").json()["total"] == 0
        assert editor.get(f"{BASE}{probe}&format=json").json()["total"] > 0
    assert stranger.get(f"{BASE}search/?q=letter+-quetzal7&format=json").json()["total"] == 60
    for probe in ("is.shelfmark=vault-3", "has.shelfmark=3", "is.authors=Writer A", "word=ship"):
        assert stranger.get(f"{BASE}documents/?{probe}").status_code == 400
        assert editor.get(f"{BASE}documents/?{probe}").status_code == 200
    hidden, absent = (
        stranger.get(f"{BASE}documents/?is.{name}=x&format=json").text for name in ("shelfmark", "absent")
    )
    assert hidden.replace("shelfmark", "absent") == absent
    assert stranger.get(f"{BASE}groups/authors/").status_code == 404
    assert stranger.get(f"{BASE}words/ship/?format=json").json()["documents"] == []


def test_a_static_site_withholds_the_same(guarded, tmp_path):
    static_site.write(guarded, tmp_path)
    files = [path for path in tmp_path.rglob("*.*") if "static" not in path.relative_to(tmp_path).parts]
    assert len(files) > 100
    assert not [(path, secret) for path in files for secret in SECRETS if secret in path.read_text()]
    assert not list(tmp_path.rglob("words-*.js"))


def test_readers_get_the_opening_only_if_excerpts_were_chosen(guarded, stranger):
    text, stored = (
        stranger.get(f"{BASE}documents/1/?format=json").json()["text"],
        guarded.corpus.documents.get(number=1),
    )
    if guarded.corpus.disclosure == "metadata":
        assert text == ""
    else:
        assert len(text) > 100
        assert stored.text.startswith(text.rstrip("…"))


@pytest.mark.parametrize("words", [1, 2, 5, 30, 57, 100, 1000])
@pytest.mark.parametrize("gap", [" ", "", "      \n\n"])
def test_an_excerpt_is_never_more_than_half(words, gap):
    text = gap.join(["word"] * words)
    assert disclosed(*measured(text)).count("word") <= words / 2 + 0.5
    assert len(disclosed(*measured(text)).rstrip("…")) <= len(text) / 2


def test_extra_columns_are_hidden_unless_chosen(published, stranger):
    assert stranger.get(f"{BASE}documents/1/?format=json").json()["metadata"] == {}


def test_only_web_addresses_become_source_links(db, stranger):
    links = ["https://example.org/1", "javascript:alert(1)"]
    texts = (replace(each, metadata={"url": links[row % 2]}) for row, each in enumerate(shelves.documents(20)))
    corpus = shelves.add_corpus("letters", texts, disclosure="metadata", source_column="url")
    shelves.add_fit(corpus, "four", topics=4).set_visibility("public")
    assert 'href="https://example.org/1"' in stranger.get(f"{BASE}documents/1/").text
    assert 'href="javascript' not in stranger.get(f"{BASE}documents/2/").text


def test_a_rare_word_s_related_words_do_not_spell_out_its_text(db, stranger):
    texts = [*shelves.documents(18), Document("The quetzal hid a ruby under the pagoda by the ship.")]
    corpus = shelves.add_corpus("letters", texts, disclosure="metadata")
    shelves.add_fit(corpus, "four", topics=2).set_visibility("public")
    related = {each["word"] for each in stranger.get(f"{BASE}words/quetzal/?format=json").json()["related"]}
    assert len(related) == 16
    assert len(related & set(chain(*shelves.THEMES.values()))) >= 13
