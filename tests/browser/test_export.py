import csv
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from numpy.testing import assert_allclose

from browser.exports import catalogue
from browser.jobs import queue
from browser.jobs.attempt import Attempt
from browser.management.base import find_fit
from browser.models import Job, Topic
from tests import elsewhere
from tests.browser import shelves
from tests.browser.serving import shell


@pytest.fixture
def curated(fit):
    fit.topics.filter(number=2).update(own_label="=Sea, “ships”", note="Two\nlines", group="Work")
    return fit


def export(fit, key, out):
    call_command("export", str(fit), format=key, out=out)
    return out


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_npz_holds_the_arrays_and_labels_without_pickles(curated, tmp_path):
    arrays, result = dict(np.load(export(curated, "npz", tmp_path / "no suffix"))), curated.result
    assert (arrays["topic_word"] == result.topic_word).all() and (arrays["doc_topic"] == result.doc_topic).all()
    assert arrays["vocabulary"].tolist() == result.vocabulary
    assert not arrays["doc_topic"][4].any()
    assert [arrays[name][1] for name in ("labels", "notes", "groups")] == ["=Sea, “ships”", "Two\nlines", "Work"]


def test_tables_give_the_numbers_of_the_pages(curated, tmp_path):
    folder, result = export(curated, "csv", tmp_path), curated.result
    documents, topics = table(folder / "documents.csv"), table(folder / "topics.csv")
    assert len(documents) == 120
    assert [documents[1][name] for name in ("document", "id", "region", "authors")] == [
        "2",
        "L002",
        "coast",
        "Writer B",
    ]
    assert_allclose([float(documents[1][f"topic_{k}"]) for k in (1, 2, 3, 4)], result.doc_topic[1], atol=1e-8)
    assert (documents[4]["modelled"], documents[4]["topic_1"], documents[4]["leading_topic"]) == ("false", "", "")
    assert [topics[1][name] for name in ("topic", "label", "note", "group")] == [
        "2",
        "'=Sea, “ships”",
        "Two\nlines",
        "Work",
    ]
    for row in table(folder / "words.csv"):
        weight = result.topic_word[int(row["topic"]) - 1, result.corpus.word_ids[row["word"]]]
        assert float(row["weight"]) == pytest.approx(weight, abs=1e-8)
    trend = {row["period"]: row for row in table(folder / "trends.csv") if row["topic"] == "2"}
    early = [float(row["topic_2"]) for row in documents if row["date"] < "1810" and row["topic_2"]]
    assert (int(trend["1800s"]["documents"]), float(trend["1800s"]["share"])) == (
        len(early),
        pytest.approx(np.mean(early)),
    )
    assert "1830s" not in trend


def test_cells_stay_text_and_columns_stay_apart(db, tmp_path):
    documents = [
        replace(each, title="@SUM(A1)", metadata={"words": "-2+3", "=x": "-5"}) for each in shelves.documents(40)
    ]
    fit = shelves.add_fit(shelves.add_corpus("odd", documents), "two", topics=2)
    row = table(export(fit, "csv", tmp_path / "new" / "tables") / "documents.csv")[0]
    assert (row["title"], row["words (metadata)"], row["'=x"], row["words"]) == ("'@SUM(A1)", "'-2+3", "-5", "48")


def test_tables_carry_a_models_own_parts(corpus, tmp_path):
    fit = shelves.add_fit(corpus, "moving", "influence", topics=4)
    folder, over_time = export(fit, "csv", tmp_path), fit.result.words_over_time
    assert float(table(folder / "documents.csv")[0]["influence"]) == pytest.approx(fit.result.influence.overall[0])
    best = {(row["topic"], row["period"]): row for row in table(folder / "words_over_time.csv") if row["rank"] == "1"}
    assert float(best["2", over_time.names[-1]]["weight"]) == pytest.approx(over_time.weights[-1, 1].max())


@pytest.mark.parametrize("column", ["region", "pages"])
def test_tables_carry_the_predictions_of_the_pages(corpus, editor, tmp_path, column):
    fit = shelves.add_fit(corpus, "four", "supervised", topics=4, response=column)
    rows = {int(row["document"]): row for row in table(export(fit, "csv", tmp_path) / "predictions.csv")}
    assert rows.keys() == set(range(1, 121)) - {5}
    assert {number - 1 for number, row in rows.items() if row["held_out_predicted"]} == {*fit.result.response.tested}
    shown = editor.get("/c/letters/four/documents/2/?format=json").json()["findings"]["prediction"]
    if column == "region":
        assert (rows[2]["known"], rows[2]["predicted"]) == ("coast", shown["predicted"])
        assert float(rows[2]["chance"]) == pytest.approx(shown["chances"][shown["predicted"]], abs=1e-5)
    else:
        assert (float(rows[2]["known"]), rows[2]["chance"]) == (2, "")
        assert float(rows[2]["predicted"]) == pytest.approx(shown["predicted"], abs=1e-4)


def test_tables_carry_suggested_labels(db, tmp_path):
    def labelled(row, document):
        main = max(shelves.THEMES, key=lambda theme: sum(map(document.text.count, shelves.THEMES[theme])))
        return replace(document, metadata={"subject": main if row % 3 else "", "truth": main})

    documents = list(map(labelled, range(120), shelves.documents()))
    fit = shelves.add_fit(shelves.add_corpus("letters", documents), "four", "labelled", labels="subject")
    rows = sorted(table(export(fit, "csv", tmp_path) / "suggested_labels.csv"), key=lambda row: float(row["share"]))
    best = {int(row["document"]): row["label"] for row in rows}
    assert best == {number: documents[number - 1].metadata["truth"] for number in range(1, 121, 3)}


def test_pyldavis_inputs_leave_out_empty_documents(fit, tmp_path):
    data = json.loads(export(fit, "pyldavis", tmp_path / "in.json").read_text())
    assert_allclose(data["doc_topic_dists"], np.delete(fit.result.doc_topic, 4, 0), rtol=1e-6)
    assert_allclose(data["topic_term_dists"], fit.result.topic_word, rtol=1e-6)
    assert len(data["doc_lengths"]) == 119 and sum(data["doc_lengths"]) == sum(data["term_frequency"]) > 0
    assert data["vocab"] == fit.result.vocabulary and data["sort_topics"] is False


@pytest.mark.parametrize(("key", "name"), [("ldac", "out"), ("ldac", "out.zip"), ("npz", "out.npz")])
@pytest.mark.parametrize("target", ["copy/again", "letters/again"])
def test_a_round_trip_keeps_the_model(curated, tmp_path, key, name, target):
    call_command("import_model", export(curated, key, tmp_path / name), name=target)
    again = find_fit(target)
    before, after = curated.result, again.result
    assert_allclose(after.topic_word, before.topic_word, rtol=1e-5)
    assert_allclose(after.doc_topic, before.doc_topic, rtol=1e-5)
    assert after.vocabulary == before.vocabulary and (after.corpus.counts != before.corpus.counts).nnz == 0
    assert (after.corpus.dates == before.corpus.dates).all()
    said = ("own_label", "automatic_label", "note", "group")
    assert list(again.topics.values_list(*said)) == list(curated.topics.values_list(*said))
    if key == "ldac":
        known = ("identifier", "title", "authors", "metadata")
        copied, stored = (
            list(each.corpus.documents.order_by("number").values_list(*known)) for each in (again, curated)
        )
        assert copied == stored


def test_a_site_can_be_zipped(db, tmp_path):
    call_command("import_model", elsewhere.arrays(tmp_path), name="songs/bare")
    with zipfile.ZipFile(export("songs/bare", "site", tmp_path / "site.zip")) as archive:
        assert {"index.html", "topics/4/index.html"} <= set(archive.namelist())


@pytest.mark.parametrize("key", catalogue.FORMATS)
def test_nothing_is_overwritten(fit, tmp_path, key):
    (tmp_path / "mine").write_text("precious")
    for out in (tmp_path / "mine", tmp_path):
        with pytest.raises(CommandError, match="already exists"):
            export(fit, key, out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize("name", ["", "new", "new.zip"])
def test_an_interrupted_export_leaves_nothing(fit, tmp_path, name):
    def interrupt(fraction, activity):
        if activity == "Writing the counts":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        catalogue.export(fit, "ldac", tmp_path / name, interrupt)
    assert not list(tmp_path.iterdir())


def test_editors_alone_make_and_download_files_which_go_with_the_fit(
    published, editor, stranger, django_capture_on_commit_callbacks
):
    page = f"{published.get_absolute_url()}-/export/"
    assert editor.get(f"{page}csv/").status_code == 404
    for _ in range(2):
        editor.post(page, {"key": "csv"})
    Attempt(queue.claim(Job.objects.get(task="export").pk, 1)).run()
    assert f'href="{page}csv/"' in editor.get(page).text
    download = editor.get(f"{page}csv/")
    assert "letters-four-csv.zip" in download["Content-Disposition"]
    assert "documents.csv" in zipfile.ZipFile(io.BytesIO(download.getvalue())).namelist()
    refused = stranger.get(page), stranger.post(page, {"key": "csv"}), stranger.get(f"{page}csv/")
    assert [response.status_code for response in refused] == [404] * 3
    kept = published.path / "exports" / "csv.zip"
    assert kept.exists()
    with django_capture_on_commit_callbacks(execute=True):
        published.delete()
    assert not kept.exists()


@pytest.mark.parametrize(("kind", "name"), [("npz", "model.npz"), ("ldac", "model")])
def test_a_hidden_topic_stays_hidden_through_a_round_trip(fit, tmp_path, kind, name):
    fit.topics.filter(number=2).update(hidden=True)
    call_command("export", str(fit), "--format", kind, "--out", str(tmp_path / name))
    call_command("import_model", str(tmp_path / name), "--name", "again/four")
    assert list(Topic.objects.filter(fit__corpus__slug="again", hidden=True).values_list("number", flat=True)) == [2]


def test_helpers_write_the_same_site_as_one_process(tmp_path):
    shell(
        tmp_path / "data",
        f"""import os; from pathlib import Path; from browser.exports.catalogue import export
from browser.exports.site import crawl
made = shelves.add_fit(shelves.add_corpus('letters', shelves.documents(40)), 'three', topics=3)
export(made, 'site', Path('{tmp_path}/alone'))
crawl.PAGES_FOR_A_HELPER, crawl._write_pages, os.environ['TOPICARIUM_THREADS'] = 10, None, '2'
export(made, 'site', Path('{tmp_path}/helped'))""",
    )
    alone, helped = (
        {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
        for folder in (tmp_path / "alone", tmp_path / "helped")
    )
    assert alone == helped and Path("topics/3/versus/with-1.html") in helped
