import html
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from modeling.document import Document
from tests import elsewhere
from tests.browser import centuries, shelves
from tests.browser.centuries import NEW, OLD, PROPHET
from tests.browser.test_import_model import imported
from tests.browser.walking import with_format
from tests.planted import hellinger

PAGES = ["time/", "topics/1/time/", "documents/1/eras/"]


def data(client, fit, address):
    response = client.get(with_format(fit.get_absolute_url() + address, "json"))
    assert response.status_code == 200, response.text
    return response.json()


def drawn(client, fit, address):
    """The traces of a page's charts that have marks to click."""
    found = re.findall(
        r'<script type="application/json">(.*?)</script>', client.get(fit.get_absolute_url() + address).text
    )
    return [trace for chart in found for trace in json.loads(chart)["traces"] if "customdata" in trace]


def listed(client, link):
    return client.get(with_format(link, "json")).json()["total"]


def test_the_theme_of_the_early_years_falls_and_is_charted_first(published, stranger):
    page, sea = data(stranger, published, "time/"), shelves.topic_of(published, "sea")
    shares, years = published.result.doc_topic[:, sea - 1], published.result.corpus.dates // 10_000
    assert (page["early"], page["late"]) == (["1800s", "1820s"], ["1870s", "1890s"])
    page = data(stranger, published, f"time/?topic={sea}")
    points = {point["period"]: point for point in page["courses"][0]["points"]}
    assert "1830s" not in points
    assert points["1810s"]["share"] == pytest.approx(shares[years // 10 == 181].mean(), rel=1e-4)
    assert None in drawn(stranger, published, f"time/?topic={sea}")[0]["y"]


def test_a_rise_and_a_burst_are_listed_unless_hidden(db, stranger):
    def letters():
        random = np.random.default_rng(0)
        for row, each in enumerate(shelves.documents(240)):
            theme = "court" if 100 <= row < 125 else "music" if row > 160 and row % 4 else ["sea", "farm"][row % 2]
            yield replace(
                each, text=" and ".join(random.choice(shelves.THEMES[theme], 30)), date=str(1800 + row * 100 // 240)
            )

    fit = shelves.add_fit(shelves.add_corpus("letters", letters()), "four", topics=4)
    fit.set_visibility("public")
    page, (court, music) = data(stranger, fit, "time/"), (shelves.topic_of(fit, each) for each in ("court", "music"))
    assert [each["topic"]["number"] for each in page["rising"]] == [music]
    assert [(each["topic"]["number"], each["first"]) for each in page["bursts"]] == [(court, "1840s")]
    assert {music, court} < {each["number"] for each in page["topics"]}
    assert not data(stranger, fit, "time/?to=1830s")["rising"]
    fit.topics.filter(number__in=[music, court]).update(hidden=True)
    page = data(stranger, fit, "time/")
    assert not page["rising"] + page["bursts"]


@pytest.mark.parametrize(
    "controls",
    ["", "unit=year", "smooth=3", "split=region", "split=region&smooth=5&group=coast", "split=pages", "split=authors"],
)
def test_every_mark_leads_to_the_documents_that_it_averages(fit, editor, controls):
    address = f"time/?topic=2&{controls}"
    courses, traces = data(editor, fit, address)["courses"], drawn(editor, fit, address)
    assert len(courses) == len(traces) > 0
    for course, trace in zip(courses, traces, strict=True):
        for point, link in list(zip(course["points"], filter(None, trace["customdata"]), strict=True))[::31]:
            rows = editor.get(with_format(link, "csv"))
            numbers = [int(number) for number in re.findall(rb"^(\d+),", b"".join(rows.streaming_content), re.M)]
            assert len(numbers) == point["documents"]
            assert fit.result.doc_topic[np.array(numbers) - 1, 1].mean() == pytest.approx(point["share"], rel=1e-4)


def test_a_split_shows_where_a_theme_belongs(fit, editor):
    courses = data(editor, fit, f"time/?topic={shelves.topic_of(fit, 'sea')}&split=region&group=stale")["courses"]
    means = {each["group"]: np.mean([point["share"] for point in each["points"]]) for each in courses}
    assert means["coast"] > 2 * means["inland"]


def test_addresses_that_make_no_sense_are_refused_with_their_cause(published, stranger):
    base = published.get_absolute_url()
    for address, cause in {
        "time/?unit=fortnight": "“unit” must be one of",
        "time/?smooth=2": "“smooth” must be one of",
        "time/?topic=9": "“topic” must be a whole number",
        "time/?split=shelfmark": "“split” must be one of",
        "time/?from=soon": "“from” must be a period from 1800s to 1890s",
        "topics/1/time/?period=soon": "“period” must be a period",
        "documents/1/eras/?measure=cosine": "“measure” must be one of",
        "documents/?slice=1": "no periods of its own",
    }.items():
        response = stranger.get(base + address)
        assert (response.status_code, cause in html.unescape(response.text)) == (400, True), address
    for address in ("time/words/", "time/influence/", "documents/5/eras/", "documents/0/eras/", "words/zebra/time/"):
        assert stranger.get(base + address).status_code == 404, address
    assert data(stranger, published, "topics/1/time/?period=1864")["period"] == "1860s"
    assert stranger.get(f"{base}time/?from=1850s&to=1850s").status_code == 200


def test_a_corpus_without_dates_has_no_pages_of_time(db, editor):
    fit = shelves.add_fit(shelves.add_corpus("a", (replace(d, date="") for d in shelves.documents(30))), "b", topics=2)
    base = fit.get_absolute_url()
    for address in ("", "topics/1/", "documents/1/", "words/ship/"):
        assert not re.search("/time/|/eras/", editor.get(base + address).text)
    assert {editor.get(base + address).status_code for address in [*PAGES, "words/ship/time/"]} == {404}


@pytest.mark.parametrize(("model", "kind"), [("lda", "usage"), ("dynamic", "fitted")])
def test_a_topic_shows_its_old_words_giving_way_to_its_new(db, stranger, model, kind):
    fit = centuries.add(model)
    address = f"topics/{centuries.travel_topic(fit)}/time/"
    page = data(stranger, fit, address + "?word=coach&add=Railway,zebra&period=1880s")
    assert page["kind"] == kind
    assert ("so this is usage" in stranger.get(fit.get_absolute_url() + address).text) == (kind == "usage")
    assert set(OLD) < set(page["periods"][0]["words"]) and set(NEW) < set(page["periods"][-1]["words"])
    assert [{each["word"] for each in page[side][:5]} for side in ("rose", "fell")] == [set(NEW), set(OLD)]
    coach, railway = (line["weights"] for line in page["lines"])
    assert coach[0] > 0.05 > 0.01 > coach[-1] and railway[0] < 0.01 < 0.05 < railway[-1]
    assert page["unknown"] == ["zebra"]
    assert {each["date"][:3] for each in page["documents"]} == {"188"}
    assert page["documents"][0]["share"] > 0.7

    word = data(stranger, fit, "words/railway/time/")
    assert [each["topic"]["number"] for each in word["reigns"]] == [centuries.travel_topic(fit)]
    assert word["rates"] == pytest.approx([each["rate"] for each in data(stranger, fit, "words/railway/")["trend"]])


def test_the_letter_that_was_ahead_of_its_time_is_the_most_influential(db, stranger):
    fit = centuries.add()
    base, travel = fit.get_absolute_url(), centuries.travel_topic(fit)
    for address in ("", f"?with={travel}", "?period=1840s"):
        first = data(stranger, fit, f"time/influence/{address}")["documents"][0]
        assert (first["number"], first["foretold"][0]["number"]) == (PROPHET, travel)
        assert set(first["words"][:5]) == set(NEW)
    assert data(stranger, fit, "time/influence/?period=1890s")["documents"] == []
    (dots,) = drawn(stranger, fit, "time/influence/")
    assert dots["customdata"][dots["text"].index("1")] == f"{base}documents/{PROPHET}/?topic={travel}"
    assert "It ranks 1 of" in stranger.get(f"{base}documents/{PROPHET}/").text
    changes = data(stranger, fit, "time/words/")
    assert changes["drift"]["undated"] == 1
    assert (changes["topics"][0]["topic"]["number"], set(changes["topics"][0]["rose"])) == (travel, set(NEW))
    assert changes["topics"][0]["turnover"] == pytest.approx(0.5, abs=0.1)
    assert "1 document could not be placed in time" in stranger.get(f"{base}about/").text
    assert "leaves out 1 document" in stranger.get(f"{base}time/").text
    across = data(stranger, fit, "documents/3/eras/?period=1890s")["translations"][0]
    assert set(OLD) & set(across["own"]) and set(NEW) & set(across["other"]) and not set(OLD) & set(across["other"])
    assert data(stranger, fit, "documents/161/eras/")["own_period"] is None


def test_a_fit_without_drift_says_so(db, stranger):
    base = centuries.add(drift=0).get_absolute_url()
    for address, said in {
        "time/words/": "words stay the same",
        "time/influence/": "nothing to foretell",
        "topics/1/time/": "This fit has no drift",
    }.items():
        assert said in stranger.get(base + address).text


def test_periods_with_edges_of_their_own_lead_to_their_documents(db, stranger):
    fit = centuries.add("dynamic", breaks="1825, 1850")
    page, (trace,) = data(stranger, fit, "time/?topic=1"), drawn(stranger, fit, "time/?topic=1")
    assert [listed(stranger, link) for link in trace["customdata"]] == [40, 40, 80]
    assert [point["documents"] for point in page["courses"][0]["points"]] == [40, 40, 80]
    assert len(data(stranger, fit, "time/?topic=1&unit=decade")["courses"][0]["points"]) == 10
    assert data(stranger, fit, "time/?unit=period&from=1850s")["early"] == ["1", "1"]


@pytest.mark.parametrize("counted", [True, False])
def test_an_imported_models_undated_slices_serve_as_periods(editor, tmp_path, counted):
    weights = elsewhere.dtm(tmp_path)
    if not counted:
        (tmp_path / "songs-mult.dat").unlink()
    fit = imported(tmp_path)
    (trace,) = drawn(editor, fit, "time/?topic=1&smooth=3")
    assert [listed(editor, link) for link in trace["customdata"]] == [
        fit.result.modelled[run].sum() for run in (slice(42), slice(60), slice(12, 60))
    ]
    word, topic = elsewhere.WORDS[7], fit.result.origin.numbers[0] - fit.result.origin.numbers.min()
    line = data(editor, fit, f"topics/1/time/?word={word}")["lines"][0]
    assert line["weights"] == pytest.approx(weights[:, topic, 7], rel=1e-3, abs=1e-9)
    for address in [*PAGES, "time/words/", f"words/{word}/time/"]:
        assert "Slice 3" in editor.get(fit.get_absolute_url() + address).text


def test_neighbours_come_from_the_chosen_era_in_order_of_distance(published, stranger):
    result = published.result
    era = np.flatnonzero(result.corpus.dates // 100_000 == 188)
    distances = hellinger(result.doc_topic[0].astype(float), result.doc_topic[era])
    page = data(stranger, published, "documents/1/eras/?period=1880s")
    assert [each["number"] for each in page["similar"]] == (era[distances.argsort()[:8]] + 1).tolist()
    assert page["similar"][0]["distance"] == pytest.approx(distances.min(), abs=1e-3)
    assert {"period": "1880s", "document": page["similar"][0]["number"]}.items() < page["nearest"][-2].items()
    expected = data(stranger, published, "documents/1/eras/?period=1880s&measure=expected")["similar"]
    assert expected[0]["distance"] > page["similar"][0]["distance"]
    assert data(stranger, published, "documents/1/eras/")["period"] >= "1830s"


def test_a_period_of_few_withheld_texts_is_not_spelled_out(db, stranger, editor):
    letters = [replace(each, date="1905" if row >= 118 else each.date) for row, each in enumerate(shelves.documents())]
    fit = shelves.add_fit(shelves.add_corpus("letters", letters, disclosure="metadata"), "four", topics=4)
    fit.set_visibility("public")
    word = fit.result.vocabulary[fit.result.corpus.counts[[119]].toarray().argmax()]
    topic = f"topics/{fit.result.doc_topic[119].argmax() + 1}/time/?word={word}"
    for client, shown in ((editor, True), (stranger, False)):
        page = data(client, fit, topic)
        assert bool(page["periods"][-1]["words"]) == bool(page["lines"][0]["weights"][-1]) == shown
        assert bool(data(client, fit, f"words/{word}/time/")["rates"][-1]) == shown
        assert (data(client, fit, f"words/{word}/")["trend"][-1]["period"] == "1900s") == shown
        assert (drawn(client, fit, f"words/{word}/")[0]["x"][-1] == 190) == shown
        assert (data(client, fit, f"words/{word}/time/?unit=year")["unit"] == "year") == shown
    visible = data(stranger, fit, f"words/{word}/")["trend"]
    assert 119 - sum(period["documents"] for period in visible) >= 5  # Or subtraction would give the two away.


def test_a_text_is_coloured_by_the_topics_of_its_own_period(db, stranger):
    def letters():
        """“Ship” belongs to the farm's theme in the first half of the century, and to the court's in the second."""
        random = np.random.default_rng(0)
        for row in range(121):
            late, theme = row >= 60, ["farm", "court"][row % 2]
            words = list(random.choice(shelves.THEMES[theme] + ["ship"] * 3 * (late == row % 2), 60))
            words = [*shelves.THEMES["farm"] * 3, *shelves.THEMES["court"] * 3, "ship"] if row in (0, 120) else words
            yield Document(" and the ".join(words), date="1890" if late else "1810")

    fit = shelves.add_fit(shelves.add_corpus("letters", letters()), "two", "dynamic", topics=2)
    fit.set_visibility("public")
    for number, theme in ((1, "farm"), (121, "court")):
        shown = stranger.get(f"{fit.get_absolute_url()}documents/{number}/").text
        assert re.findall(r'<span class="?t(\d+)[^>]*>ship<', shown) == [str(shelves.topic_of(fit, theme))]


@pytest.mark.parametrize("years", [1, 6])
def test_a_mistyped_year_does_not_crush_the_axis(db, editor, years):
    dated = (replace(d, date=str(2020 + row % years if row else 1020)) for row, d in enumerate(shelves.documents()))
    fit = shelves.add_fit(shelves.add_corpus("letters", dated), "four", topics=4)
    for address in ("time/?topic=1", "topics/1/"):
        assert drawn(editor, fit, address)[0]["x"] == list(range(2020, 2020 + years))
        assert "leaves out 1 document" in editor.get(fit.get_absolute_url() + address).text
    for address in [*PAGES, "words/ship/time/", "time/?smooth=3&split=region"]:
        assert editor.get(fit.get_absolute_url() + address).status_code == 200
