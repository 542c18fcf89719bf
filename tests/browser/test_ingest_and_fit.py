from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test.utils import override_script_prefix
from django.urls import reverse

from browser.models import Corpus
from tests.browser import shelves


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "letters.csv").write_text(
        "text\n" + "".join(f'"{each.text}"\n' for each in shelves.documents())
    )
    return path


def test_one_command_goes_from_a_file_to_topics(db, table):
    call_command("ingest", table, "--name", "letters", "--topics", 4, stdout=(printed := StringIO()))
    fit = Corpus.objects.get().fits.get()
    assert {shelves.topic_of(fit, theme) for theme in shelves.THEMES} == {1, 2, 3, 4}
    assert fit.get_absolute_url() in printed.getvalue()


def test_an_impossible_number_of_topics_is_refused_before_the_import(db, table):
    with pytest.raises(CommandError, match="at least 2"):
        call_command("ingest", table, "--name", "letters", "--topics", 1)
    assert not Corpus.objects.exists()


@pytest.mark.parametrize("prefix", ["/", "/our tools/"])
def test_the_addresses_that_a_command_prints_are_those_of_the_routes(prefix):
    corpus = Corpus(slug="lettres-à-Émile")
    with override_script_prefix(prefix):
        assert corpus.get_absolute_url() == reverse("corpus", args=[corpus.slug])
        assert corpus.report_url == reverse("report", args=[corpus.slug])
