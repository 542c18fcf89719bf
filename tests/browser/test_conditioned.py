"""A fit whose shares would give a column away is open to readers only with that column."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from browser.exports.catalogue import export
from browser.models import Fit
from modeling import ModelingError
from tests.browser import shelves

SHOWN = {"disclosure": "text", "shows_authors": "on", "shown_columns": ["region"], "confirm": ""}
WITHHELD = {"disclosure": "text", "confirm": ""}
FITS = {
    "labelled": ({"labels": "region"}, "region"),
    "supervised": ({"topics": 4, "response": "region"}, "region"),
    "dmr": ({"topics": 4, "covariates": ["region", "date"]}, "region"),
    "author": ({"topics": 4}, "authors"),
}


def publish(client, name, visibility, choices):
    return client.post(f"/c/letters/{name}/-/publish/", {**choices, "visibility": visibility})


@pytest.mark.parametrize("key", FITS)
def test_no_route_opens_it_without_its_column(key, corpus, editor, tmp_path):
    settings, column = FITS[key]
    fit, reason = shelves.add_fit(corpus, "four", key, **settings), f"would give away what is withheld: {column}."
    shelves.add_fit(corpus, "plain", topics=3)
    assert publish(editor, "plain", "public", WITHHELD).status_code == 302
    for visibility in ("public", "link"):
        assert reason in publish(editor, "four", visibility, WITHHELD).text
    with pytest.raises(CommandError, match=reason):
        call_command("publish", "letters/four", stdout=StringIO())
    with pytest.raises(ModelingError, match=reason):
        export(Fit.objects.get(pk=fit.pk), "site", tmp_path / "site")
    assert Fit.objects.get(pk=fit.pk).visibility == "private"

    assert publish(editor, "four", "link", SHOWN).status_code == 302
    assert reason in publish(editor, "plain", "private", WITHHELD).text
    with pytest.raises(CommandError, match=reason):
        call_command("publish", "letters/plain", "--no-authors", "--columns", stdout=StringIO())
    corpus.refresh_from_db()
    assert corpus.shown_columns == ["region"] and corpus.shows_authors
    assert publish(editor, "four", "private", WITHHELD).status_code == 302


def test_fits_that_an_older_release_opened_without_their_column_stop_nothing_but_opening_more(corpus, editor):
    for name in ("one", "two"):
        shelves.add_fit(corpus, name, "supervised", topics=4, response="region").set_visibility("public")
    shelves.add_fit(corpus, "plain", topics=3).set_visibility("public")
    less = {**WITHHELD, "disclosure": "excerpts"}
    for name, visibility in (("plain", "private"), ("one", "public"), ("one", "link"), ("two", "private")):
        assert publish(editor, name, visibility, less).status_code == 302, (name, visibility)
    call_command("publish", "letters/plain", stdout=StringIO())
    for name, visibility in (("one", "public"), ("two", "link")):
        assert "would give away what is withheld: region." in publish(editor, name, visibility, less).text
    assert dict(corpus.fits.values_list("slug", "visibility")) == {"one": "link", "two": "private", "plain": "public"}
    corpus.refresh_from_db()
    assert corpus.disclosure == "excerpts"
