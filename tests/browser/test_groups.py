from dataclasses import replace

import numpy as np

from tests.browser import shelves

BASE = "/c/letters/four/"


def add(columns, topics=4):
    texts = [replace(each, metadata=columns(row)) for row, each in enumerate(shelves.documents())]
    return shelves.add_fit(shelves.add_corpus("letters", texts), "four", topics=topics)


def test_coin_flips_are_seldom_called_a_difference_even_for_the_topic_that_differs_most(db, editor):
    flips = np.random.default_rng(0).choice(["heads", "tails"], (120, 40))
    add(lambda row: {f"coin{n}": str(side) for n, side in enumerate(flips[row])})
    findings = []
    for coin in range(40):
        number = editor.get(f"{BASE}groups/coin{coin}/?format=json").json()["topics"][0]["topic"]["number"]
        findings.append(editor.get(f"{BASE}topics/{number}/by/coin{coin}/?format=json").json()["finding"])
    assert all("The difference" in finding for finding in findings)
    assert sum("would usually give" in finding for finding in findings) <= 5


def test_letter_case_makes_no_second_group_and_serial_numbers_make_none(db, editor):
    add(
        lambda row: {"field": ["law", "Law", "Law", "Art"][row % 4], "barcode": str(31_000 + row), "weight": f"{row}.5"}
    )
    assert [each["column"] for each in editor.get(f"{BASE}groups/?format=json").json()["columns"]] == [
        "authors",
        "field",
        "weight",
    ]
    assert editor.get(f"{BASE}groups/field/?format=json").json()["values"] == {"Law": 90, "Art": 30}
    assert editor.get(f"{BASE}groups/field/law/?format=json").json()["document_count"] == 90


def test_a_value_is_found_without_its_accents_among_the_groups_and_in_the_filters(db, editor):
    add(lambda row: {"city": ["Zürich", "Genève", "Bern"][row % 3]})
    assert editor.get(f"{BASE}groups/city/?has=zur&format=json").json()["values"] == {"Zürich": 40}
    assert editor.get(f"{BASE}documents/?has.city=zur&format=json").json()["total"] == 40


def test_each_period_s_count_is_the_length_of_its_list(fit, editor):
    for period, count in editor.get(f"{BASE}documents/?format=json").json()["periods"].items():
        assert editor.get(f"{BASE}documents/?period={period}&format=json").json()["total"] == count
