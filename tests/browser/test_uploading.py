import csv
import io
import os
import zipfile

import numpy as np
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client

from browser.jobs import queue
from browser.jobs.attempt import Attempt
from browser.models import Corpus, Document, Job
from browser.uploads import Upload
from tests.browser import shelves


def table(documents=None, extra=""):
    writer = csv.writer(stream := io.StringIO())
    writer.writerow(["ref", "headline", "written", "body", "region"])
    for each in shelves.documents(30) if documents is None else documents:
        writer.writerow([each.id, each.title, each.date, each.text, each.metadata["region"]])
    return stream.getvalue() + extra


def send(client, files, address="/upload/"):
    given = [
        SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()
    ]
    return client.post(address, {"files": given})


def start(client, address, **changes):
    """Press the button, with whatever the preview suggested, and then do the job's work."""
    form = {"text": "body", "title": "headline", "date": "written", "id": "ref", "authors": "", "name": "Post"}
    response = client.post(address, form | {"language": "en"} | changes)
    if response.status_code != 302:
        return response
    job = Job.objects.get(task="ingest", state="queued")
    Attempt(queue.claim(job.pk, job.attempt)).run()
    return Job.objects.get(pk=job.pk)


@pytest.fixture(autouse=True)
def held():
    """The uploads that wait on disk."""
    for folder in (settings.DATA / "uploads").glob("*"):
        Upload(folder.name).discard()
    return lambda: list((settings.DATA / "uploads").glob("*"))


def test_the_preview_shows_guesses_and_takes_corrections(editor):
    address = send(editor, {"old_post.csv": table()}).url
    page = editor.get(address).text
    assert 'value="Old post"' in page
    assert '<option value="written" selected>' in page
    assert "15 January 1800" in page
    page = editor.post(address, {"update": 1, "text": ["region", "headline"], "date": "", "name": "Mine"}).text
    assert "inland\n\nLetter 1" in page
    assert "15 January 1800" not in page
    assert 'value="Mine"' in page
    assert not Job.objects.exists()


def test_an_upload_becomes_a_private_corpus_and_a_queued_fit(editor, stranger, held):
    job = start(editor, send(editor, {"post.csv": table()}).url, topics=4)
    corpus, fitting = Corpus.objects.get(), Job.objects.get(task="fit")
    assert (job.result_url, fitting.arguments["options"]) == (fitting.get_absolute_url(), {"topics": 4})
    assert (corpus.slug, corpus.document_count, corpus.owner.username) == ("post", 30, "editor")
    first = next(shelves.documents(30))
    stored = corpus.documents.get(number=1)
    assert (stored.text, stored.identifier, stored.date) == (first.text, first.id, first.date)
    assert (stored.metadata, stored.authors, stored.counts) == ({"region": "inland"}, [], None)
    assert not held()
    assert {stranger.get(f"/c/post/{tail}").status_code for tail in ("", "-/add/", "-/report/?format=json")} == {404}


def test_losses_lead_to_the_report_first(editor):
    job = start(editor, send(editor, {"post.csv": table(extra="a,b,c,d,e,<b>f\n"), "<i>.doc": "x"}).url, topics=4)
    assert job.result_url == "/c/post/-/report/"
    (record,) = editor.get(job.result_url + "?format=json").json()["imports"]
    assert record["counts"] == {"modelled": 29, "empty": 1, "unreadable": 2}
    page = editor.get(job.result_url).text
    assert "post.csv, row 32" in page
    assert "&lt;i&gt;.doc" in page


def test_a_folder_keeps_its_subfolders_and_long_texts_are_split(editor):
    long = " ".join(each.text for each in shelves.documents(20))
    files = {"box%2Ftory%2F1850.txt": long, "box%2Fwhig%2F1851.txt": long + " Amen.", "box%2F.DS_Store": "x"}
    address = send(editor, files).url
    assert "Recommended" in editor.get(address).text
    start(editor, address, text="text", title="title", date="date", id="id", split="on", passage_words=200)
    passages = Document.objects.filter(identifier="tory/1850.txt").order_by("number")
    assert "".join(each.text for each in passages) == long
    assert (passages[1].passage, passages[1].date, passages[1].metadata) == (2, "1850", {"folder": "tory"})


def test_day_and_month_must_be_answered(editor):
    address = send(editor, {"a.csv": "ref,headline,written,body\n1,A,01/02/1900,Ships and grain\n"}).url
    assert "Day first: 1 February" in editor.get(address).text
    assert "the file itself cannot say" in start(editor, address).text
    assert start(editor, address, date_order="dmy").state == "done"
    assert Document.objects.get().date == "1900-02-01"


def test_a_month_or_an_academic_year_must_be_answered(editor):
    address = send(editor, {"a.csv": "ref,headline,written,body\n1,A,2010/11,Ships and grain\n"}).url
    assert "The year from 2010 to 2011" in editor.get(address).text
    assert start(editor, address, after_year="year").state == "done"
    assert Document.objects.get().date == "2010"


def test_an_answer_for_another_column_is_dropped(editor):
    address = send(editor, {"a.csv": "ref,headline,written,body\n1,A,25/02/1900,Ships\n2,B,01/02/1900,Grain\n"}).url
    start(editor, address, date_order="mdy")
    assert [each.date for each in Document.objects.order_by("number")] == ["1900-02-25", "1900-02-01"]


def test_a_late_failure_leaves_nothing_and_can_be_mended(editor):
    rows = "".join(f"{n},A,1900-01-01,Ships and grain\n" for n in range(1500))
    job = start(editor, send(editor, {"a.csv": f"ref,headline,written,body\n{rows}x,B,01/02/1900,Mills\n"}).url)
    assert (job.state, Corpus.objects.count(), Document.objects.count()) == ("failed", 0, 0)
    assert "row 1,502" in job.error
    assert start(editor, job.arguments["revise_url"], date_order="mdy").state == "done"
    assert Document.objects.get(identifier="x").date == "1900-01-02"


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "No file arrived"), ({"a.zip": b"PK\3\4 torn"}, "a.zip: The archive is damaged"), ({"a.csv": ""}, "empty")],
)
def test_a_bad_upload_says_why_and_leaves_nothing(editor, held, files, cause):
    assert cause in send(editor, files).text
    assert cause in send(editor, files, "/upload/?format=json").json()["error"]
    assert not held()


def test_uploads_past_the_limits_are_refused(editor, held, monkeypatch, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 1
    assert (
        "Pack them in a zip" in send(editor, {"a.txt": "one", "b.txt": "two"}, "/upload/?format=json").json()["error"]
    )
    monkeypatch.setenv("TOPICARIUM_MAX_UPLOAD_BYTES", "100")
    assert "larger than 100 bytes" in send(editor, {"a.csv": table()}, "/upload/?format=json").json()["error"]
    assert not held()


def test_only_editors_upload_and_only_from_this_site(editor, stranger, held):
    assert send(stranger, {"a.csv": table()}).url.startswith("/login/")
    forged = Client(enforce_csrf_checks=True)
    forged.cookies = editor.cookies
    assert send(forged, {"a.csv": table()}).status_code == 403
    assert not held()
    assert stranger.get(send(editor, {"a.csv": table()}).url).url.startswith("/login/")


def test_a_taken_name_is_refused_and_a_second_press_does_nothing(editor, corpus):
    address = send(editor, {"letters.csv": table()}).url
    assert 'value="Letters 2"' in editor.get(address).text
    assert "already a corpus called letters" in start(editor, address, name="LETTERS").text
    job = start(editor, address)
    assert editor.post(address, {"text": "body", "name": "Again"}).url == job.get_absolute_url()


def test_stale_uploads_are_removed(editor, held):
    address = send(editor, {"a.csv": table()}).url
    os.utime(held()[0], (0, 0))
    send(editor, {"b.csv": table()})
    assert len(held()) == 1
    assert "no longer held" in editor.get(address, follow=True).text


def test_adding_documents_leaves_old_fits_whole(editor, corpus, fit):
    shares, vocabulary = np.array(fit.result.doc_topic), fit.result.vocabulary
    again = [*list(shelves.documents())[:3], *shelves.documents(4, seed=9)]
    job = start(editor, send(editor, {"more.csv": table(again).replace("region", "Region")}, "/c/letters/-/add/").url)
    corpus.refresh_from_db()
    fit.refresh_from_db()
    assert (corpus.document_count, len(corpus.prepared), fit.document_count) == (124, 124, 120)
    assert corpus.documents.get(number=121).metadata == {"region": "inland"}
    assert np.array_equal(fit.result.doc_topic, shares)
    assert fit.result.vocabulary == vocabulary
    assert editor.get(job.result_url + "?format=json").json()["imports"][0]["counts"]["duplicate"] == 3


def test_an_old_fit_shows_and_finds_nothing_that_was_added_since(editor, corpus, fit):
    word, home = fit.result.vocabulary[0], fit.get_absolute_url()

    def shown():
        places = "", "topics/1/", "documents/", "documents/1/", f"words/{word}/", "words/"
        found = editor.get(f"{home}search/", {"q": word, "format": "json"}).json()
        return found["total"], [editor.get(f"{home}{place}?format=json").json() for place in places]

    before = shown()
    start(editor, send(editor, {"more.csv": table(shelves.documents(20, seed=9))}, "/c/letters/-/add/").url)
    assert Corpus.objects.get().document_count > fit.document_count
    assert before[0] > 0
    assert shown() == before
    assert editor.get(f"{home}documents/121/").status_code == 404


def ingest(*arguments):
    call_command("ingest", *map(str, arguments), stdout=(printed := io.StringIO()))
    return printed.getvalue()


def test_the_command_prints_its_guesses_and_adds_later(editor, tmp_path, held):
    (path := tmp_path / "a.csv").write_text(table(), newline="")
    printed = ingest(path, "--name", "post", "--id", "ref", "--language", "en", "--passage-words", 50)
    assert "text:     body (guessed)" in printed
    assert "id:       ref\n" in printed
    assert "29 modelled, 1 kept but empty" in printed
    with pytest.raises(CommandError, match=r"no new document in a\.csv: 30 duplicate"):
        ingest(path, "--name", "post", "--id", "ref", "--add")
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("late.txt", "The ship reached the harbour.")
    ingest(tmp_path / "b.zip", "--name", "post", "--add")
    imports = editor.get("/c/post/-/report/?format=json").json()["imports"]
    assert [record["source"] for record in imports] == ["b.zip", "a.csv"]
    assert path.exists()
    assert not held()


@pytest.mark.parametrize(
    ("options", "cause"),
    [([], "--date-order dmy"), (["--text", "nope"], "no column “nope”"), (["--add"], "no corpus called")],
)
def test_the_command_stops_with_one_line(db, tmp_path, held, options, cause):
    (path := tmp_path / "a.csv").write_text("date,text\n01/02/1900,Ships and grain\n")
    with pytest.raises(CommandError, match=cause) as caught:
        ingest(path, "--name", "post", *options)
    assert "\n" not in str(caught.value)
    assert not held()
    assert not Corpus.objects.exists()
