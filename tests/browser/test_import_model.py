import html
import pickle
import re
from urllib.parse import unquote

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import resolve

from browser.jobs import queue
from browser.jobs.attempt import Attempt
from browser.jobs.tasks import fit as fit_task
from browser.jobs.tasks import import_model
from browser.management.base import find_fit
from browser.models import Corpus, Document, Job
from browser.uploads import Upload
from modeling import ModelingError
from modeling.readers import Choices
from tests import elsewhere
from tests.browser import shelves


def imported(folder, name="songs/theirs", **options):
    call_command("import_model", folder, name=name, **options)
    return find_fit(name)


def test_a_model_makes_a_private_corpus_and_keeps_its_own_numbers_in_view(db, tmp_path):
    elsewhere.mallet(tmp_path)
    elsewhere.table(tmp_path / "songs.csv", reversed(range(60)))
    fit = imported(tmp_path, title="shelf")
    assert (fit.visibility, fit.topic_count, fit.document_count) == ("private", 4, 60)
    assert f"topic {elsewhere.ORDER[0]} of the imported MALLET output" in fit.topics.get(number=1).note
    document = fit.corpus.documents.get(number=8)
    assert (document.identifier, document.title, document.text) == ("song 7.txt", "lower", elsewhere.TEXTS[7])


def test_the_corpus_outlives_the_fit_and_can_be_fitted_again(db, tmp_path, django_capture_on_commit_callbacks):
    fit = imported(elsewhere.ldac(tmp_path))
    folder = fit.path
    with django_capture_on_commit_callbacks(execute=True):
        fit.delete()
    assert not folder.exists()
    assert shelves.add_fit(Corpus.objects.get(), "ours", topics=4).result.modelled.sum() == 59


def test_a_model_joins_a_corpus_by_name_whatever_its_order(db, tmp_path):
    call_command("ingest", elsewhere.table(tmp_path / "songs.csv", reversed(range(60))), name="songs")
    elsewhere.mallet(tmp_path / "run")
    fit = imported(tmp_path / "run")
    assert (fit.result.corpus.counts.toarray() == elsewhere.COUNTS[::-1]).all()
    assert Document.objects.count() == 60
    with pytest.raises(CommandError, match="already has a fit"):
        imported(tmp_path / "run")


def test_a_failed_import_leaves_nothing(corpus, tmp_path):
    held = set((settings.DATA / "uploads").glob("*"))
    with pytest.raises(CommandError, match="60 documents"):
        imported(elsewhere.ldac(tmp_path), "letters/theirs")
    (tmp_path / "final.gamma").write_text("1.5 2 3 4\n1 2")
    with pytest.raises(CommandError, match="Row 2 of"):
        imported(tmp_path)
    assert list(Corpus.objects.all()) == [corpus] and not corpus.fits.exists()
    assert set((settings.DATA / "uploads").glob("*")) == held


def test_an_import_and_a_fit_cannot_both_wait_for_one_name(corpus):
    """Whichever ended second would lose all its work."""
    makers = [
        lambda name: fit_task.job(corpus, name, "lda", {"topics": 4}),
        lambda name: import_model.job(Upload("0" * 24), "letters", name, Choices()),
    ]
    for name, (first, second) in {"one": makers, "two": makers[::-1]}.items():
        first(name).save()
        with pytest.raises(ModelingError, match="already has a fit"):
            second(name)


def test_an_export_invents_no_counts(db, tmp_path):
    fit = imported(elsewhere.arrays(tmp_path / "run"))
    with pytest.raises(CommandError, match="needs word counts"):
        call_command("export", str(fit), format="pyldavis", out=tmp_path / "in.json")
    for key in ("csv", "ldac"):
        call_command("export", str(fit), format=key, out=tmp_path / key)
    assert (tmp_path / "csv/documents.csv").read_text("utf-8").splitlines()[1].startswith("1,,,,,,,true,")
    again = imported(tmp_path / "ldac", "songs/again").result
    assert not again.counted and again.doc_topic == pytest.approx(fit.result.doc_topic, abs=1e-6)


def test_the_form_previews_then_imports(editor, stranger, tmp_path):
    files = [SimpleUploadedFile(path.name, path.read_bytes()) for path in elsewhere.ldac(tmp_path).iterdir()]
    naming = editor.post("/import-model/", {"files": files}).url
    assert "4 topics, 60 documents and 50 different words" in editor.get(naming).text
    assert "needs a letter" in editor.post(naming, {"corpus": "!", "fit": "Theirs"}).text
    assert stranger.get(naming).url.startswith("/login/") and stranger.post("/import-model/").url.startswith("/login/")
    job_page = editor.post(naming, {"corpus": "Songs", "fit": "Theirs"}).url
    Attempt(queue.claim(Job.objects.get().pk, 1)).run()
    assert editor.get(job_page, {"format": "json"}).json()["result_url"] == "/c/songs/theirs/"
    assert find_fit("songs/theirs").corpus.owner.username == "editor"


def test_the_form_refuses_a_pickle_at_once(editor):
    response = editor.post("/import-model/", {"files": SimpleUploadedFile("lda.model", pickle.dumps({}))})
    assert "modeling.save_model" in response.text and "lda.model is a pickle" in response.text
    assert not Job.objects.exists()


def with_texts(folder):
    elsewhere.table(elsewhere.arrays(folder) / "songs.csv")


def with_metadata_alone(folder):
    elsewhere.table(elsewhere.arrays(folder) / "songs.csv", columns=("title", "year", "shelf"))


@pytest.mark.parametrize(
    "write", [elsewhere.ldac, elsewhere.mallet, elsewhere.dtm, elsewhere.arrays, with_texts, with_metadata_alone]
)
def test_every_kind_of_page_that_is_linked_opens(editor, tmp_path, write):
    write(tmp_path)
    fit = imported(tmp_path)
    base, seen = fit.get_absolute_url(), set()
    waiting = [base, f"{base}documents/4/", f"{base}search/?q={elsewhere.WORDS[0]}", fit.corpus.get_absolute_url()]
    for position, address in enumerate(waiting):
        path, _, query = address.partition("?")
        kind = (resolve(unquote(path)).route, *sorted(re.findall(r"(?:view|sort)=\w+|\w+=", query)))
        if kind in seen and position > 1:
            continue
        seen.add(kind)
        response = editor.get(address, follow=True)
        assert response.status_code == 200, address
        if response["Content-Type"].startswith("text/html"):
            assert not re.search(r"\bnan\b|\binf\b|>None<", response.text), address
            waiting += map(html.unescape, re.findall(rf'href="({base}(?!-/)[^"#]*)', response.text))
    assert len(seen) > 12
    word = editor.get(f"{base}words/{elsewhere.WORDS[0]}/", {"format": "json"}).json()
    assert word["count"] == (elsewhere.COUNTS[:, 0].sum() if fit.result.counted else None)
