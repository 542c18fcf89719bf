import csv
from dataclasses import replace

import numpy as np
import pytest

from browser.caveats import refusal
from browser.exports import tables
from modeling.document import Document
from modeling.progress import silent
from tests.browser import shelves

BASE = "/c/letters/four/"
SPECIALISTS = {"sea": ["Nemo", "Ahab"], "farm": ["Oak", "Levin"], "court": ["Portia", "Jaggers"], "music": ["Viola"]}


def data(client, address):
    return client.get(f"{BASE}{address}{'&' if '?' in address else '?'}format=json").json()


def exported(fit, folder, name):
    tables.write(fit, folder, silent)
    return list(csv.DictReader((folder / name).read_text("utf-8-sig").splitlines()))


def joint_works():
    """Each is by the specialists in two themes, who give it 30 and 10 words. Shadow only ever writes with Nemo."""
    random = np.random.default_rng(0)
    for row in range(150):
        themes = random.choice(list(SPECIALISTS), 2, replace=False)
        words = [
            word
            for theme, size in zip(themes, (30, 10), strict=True)
            for word in random.choice(shelves.THEMES[theme], size)
        ]
        authors = [str(random.choice(SPECIALISTS[theme])) for theme in themes]
        authors += ["Shadow"] if "Nemo" in authors and row > 130 else []
        yield Document(", the ".join(words), f"Work {row}", authors=tuple(authors))


@pytest.fixture
def authored(db):
    return shelves.add_fit(shelves.add_corpus("letters", joint_works()), "four", "author", topics=4)


@pytest.fixture
def regressed(corpus):
    return shelves.add_fit(corpus, "four", "dmr", topics=4, covariates=["region", "pages", "date", "authors"])


def test_authors_are_found_from_topics_documents_each_other_and_new_texts(authored, editor, tmp_path):
    sea = shelves.topic_of(authored, "sea")
    leading = data(editor, f"topics/{sea}/authors/")["authors"]
    assert {each["name"] for each in leading[:2]} == {"Nemo", "Ahab"}
    assert data(editor, f"topics/{sea}/")["findings"]["authors"][:2] == leading[:2]
    nemo = data(editor, "groups/authors/Nemo/")
    assert nemo["author"]["interests"][0]["number"] == sea
    assert nemo["author"]["interests"][0]["share"] > 0.85 > 0.6 > nemo["topics"][0]["share"]
    similar = [each["name"] for each in nemo["author"]["similar"]]
    assert similar[0] == "Ahab" and not {"Nemo", "Shadow"} & set(similar)
    first = data(editor, "documents/1/")
    assert first["findings"]["credit"][0] == {"name": first["authors"][0], "share": pytest.approx(0.75, abs=0.05)}
    assert data(editor, "paste/?text=violin+opera+piano")["findings"]["authors"][0]["name"] == "Viola"
    assert "Chance" in editor.get(f"{BASE}authors/").text
    assert "Similar authors" in editor.get(f"{BASE}groups/authors/Nemo/").text
    row = next(each for each in exported(authored, tmp_path, "authors.csv") if each["author"] == "Nemo")
    assert float(row[f"topic_{sea}"]) == pytest.approx(nemo["author"]["interests"][0]["share"])


def test_withheld_authors_take_their_pages_with_them(authored, stranger):
    authored.set_visibility("public")
    assert stranger.get(f"{BASE}authors/").status_code == 200
    authored.corpus.shows_authors = False
    authored.corpus.save()
    assert [stranger.get(BASE + each).status_code for each in ("authors/", "topics/1/authors/")] == [404, 404]
    for address in ("topics/1/", "documents/1/", "paste/?text=violin"):
        assert data(stranger, address)["findings"] == {}
    assert "withheld: authors." in refusal(authored)


def test_an_effect_has_its_figures_its_sentence_and_its_row(regressed, editor, tmp_path):
    sea = shelves.topic_of(regressed, "sea")
    surest = data(editor, "effects/region/")["topics"][0]
    assert (surest["topic"]["number"], surest["verdict"], surest["at"]) == (sea, "clear", "inland")
    assert surest["low"] < surest["gap"] < surest["high"] < -0.2
    region, pages, date, _ = data(editor, f"topics/{sea}/effects/")["effects"]
    coast, inland = region["points"]
    assert inland["share"] - coast["share"] == pytest.approx(surest["gap"])
    assert f"{coast['share']:.0%} where it is “coast”: {-100 * surest['gap']:.1f} points less" in surest["sentence"]
    assert surest["sentence"] in editor.get(f"{BASE}topics/{sea}/").text
    assert pages["finding"]["verdict"] == "chance"
    assert date["points"][8]["share"] > date["points"][-8]["share"]
    rows = [each for each in exported(regressed, tmp_path, "effects.csv") if each["value"] == "inland"]
    assert float(rows[sea - 1]["difference_margin"]) == pytest.approx(surest["high"] - surest["gap"])


def test_readers_get_only_the_effects_of_published_columns(regressed, stranger):
    regressed.set_visibility("public")
    regressed.corpus.shown_columns, regressed.corpus.shows_authors = ["pages"], False
    regressed.corpus.save()
    assert [stranger.get(f"{BASE}effects/{name}/").status_code for name in ("region", "authors")] == [404, 404]
    assert [each["covariate"]["name"] for each in data(stranger, "topics/1/effects/")["effects"]] == ["pages", "date"]
    assert "withheld: region, authors" in refusal(regressed)


def test_trends_say_when_the_model_was_given_the_dates(regressed, editor):
    shelves.add_fit(regressed.corpus, "undated", "dmr", topics=4, covariates=["region"])
    for address in ("time/", "topics/1/", "topics/1/versus/", "?view=timeline"):
        assert "was given the dates while it found the topics" in editor.get(BASE + address).text
        assert "was given" not in editor.get(f"/c/letters/undated/{address}").text
    assert data(editor, "time/")["shaped"]
    assert "was given “region” while" in editor.get("/c/letters/undated/time/?split=region").text


def test_covariates_that_fix_each_other_get_no_effect(db, editor):
    texts = (replace(each, metadata=each.metadata | {"twin": each.metadata["region"]}) for each in shelves.documents())
    shelves.add_fit(shelves.add_corpus("letters", texts), "four", "dmr", topics=4, covariates=["region", "twin"])
    assert data(editor, "effects/twin/")["topics"][0]["gap"] is None
    for address in ("effects/twin/", "topics/1/effects/"):
        assert "it cannot be told from those of other covariates" in editor.get(BASE + address).text


def test_an_untested_model_of_authors_says_so_and_its_groups_are_no_evidence(db, editor):
    shelves.add_fit(shelves.add_corpus("letters", list(joint_works())[:20]), "four", "author", topics=4)
    assert "has not been tested: too few" in editor.get(f"{BASE}authors/").text
    assert data(editor, "topics/1/by/authors/")["shaped"]
