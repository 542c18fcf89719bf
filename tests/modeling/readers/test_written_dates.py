import datetime
import random

import pytest

from modeling import ModelingError
from modeling.readers.dates import date_in_name, parse


def dated(*values):
    return {"a.tsv": "date\ttext\n" + "".join(f"{value}\tsome words\n" for value in values)}


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("1605", "1605"),
        ("800", "0800"),
        ("1999.0", "1999"),
        ("c. 1850", "1850"),
        ("1914-1918", "1914"),
        ("1790-01", "1790-01"),
        ("1790-01-00", "1790-01"),
        ("03/1790", "1790-03"),
        ("March 1605", "1605-03"),
        ("5th Nov. 1605", "1605-11-05"),
        ("November 5, 1605", "1605-11-05"),
        ("3. März 1848", "1848-03-03"),
        ("14 juillet 1789", "1789-07-14"),
        ("7 ноября 1917 г.", "1917-11-07"),
        ("2020年1月2日", "2020-01-02"),
        ("2020/1/2", "2020-01-02"),
        ("20200102", "2020-01-02"),
        ("2020-01-02T23:59:00-08:00", "2020-01-02"),
        ("02/22/2017 10:14:24 AM PST", "2017-02-22"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10"),
        ("Tue, 3 Mar 2020 10:00:00 -0500", "2020-03-03"),
        ("43832", "2020-01-02"),
        ("1577966400", "2020-01-02"),
        ("1577966400000", "2020-01-02"),
    ],
)
def test_spellings(documents, written, iso):
    assert documents(dated(written))[0].date == iso


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%d %B %Y", "%b %d, %Y", "%Y%m%d"])
def test_any_day_comes_back(documents, spelling):
    days = [datetime.date.fromordinal(day) for day in random.Random(1).sample(range(400_000, 740_000), 200)]
    found = documents(dated(*(day.strftime(spelling) for day in days)))
    assert [each.date for each in found] == [day.isoformat() for day in days]


def test_day_and_month_are_asked_about(opened, documents):
    files = dated("03/03/2020", "01/02/2020")
    assert opened(files).questions[0].answers == {"dmy": "day first: 1 February", "mdy": "month first: 2 January"}
    with pytest.raises(ModelingError, match=r"01/02/2020.*row 3.*--date-order dmy"):
        documents(files)
    assert documents(files, date_order="dmy")[1].date == "2020-02-01"
    assert documents(files, date_order="mdy")[1].date == "2020-01-02"


def test_a_late_row_settles_the_order(documents):
    assert documents(dated(*["01/02/2020"] * 1500, "25/02/2020"))[0].date == "2020-02-01"


def test_a_column_in_both_orders_is_asked_about(opened):
    assert opened(dated("25/02/2020", "02/25/2020", "01/02/2020")).questions[0].choice == "date_order"


def test_two_digit_years_are_asked_about(documents):
    with pytest.raises(ModelingError, match="--years-from"):
        documents(dated("25/12/14"))
    assert documents(dated("25/12/14"), years_from=1900)[0].date == "1914-12-25"
    assert documents(dated("25-Dec-14"), years_from=1950)[0].date == "2014-12-25"


def test_a_date_that_cannot_be_read_is_kept_as_written(opened):
    reading = opened(dated("1900", "1901", "1900-02-30"))
    last = list(reading.documents())[-1]
    assert (last.date, last.metadata) == ("", {"date as written": "1900-02-30"})
    assert [(entry.outcome, entry.rows) for entry in reading.report.entries] == [("note", [4])]


def test_year_month_and_day_columns_combine(documents):
    found = documents({"a.csv": "year,month,day,text\n1900,3,4,some words\n1901,May,,more words\n1902,,,last words\n"})
    assert [each.date for each in found] == ["1900-03-04", "1901-05", "1902"]


@pytest.mark.parametrize(
    ("name", "iso"),
    [
        ("1789-Washington.txt", "1789"),
        ("ATG_45_1990.txt", "1990"),
        ("minutes_2020_03_14.pdf", "2020-03-14"),
        ("scan19140728.txt", "1914-07-28"),
        ("letter 5 March 1851.txt", "1851-03-05"),
        ("1851/03/letter.txt", "1851-03"),
    ],
)
def test_dates_in_file_names(name, iso):
    assert parse(date_in_name(name)).iso("dmy", 0) == iso


def test_other_numbers_in_file_names_are_not_dates():
    assert date_in_name("item 418503.txt") == date_in_name("0042.txt") == ""


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("12 Ocak 2020", "2020"),
        ("2020-W05", "2020"),
        ("Session 2, 1850", "1850"),
        ("2020年3月", "2020-03"),
        ("9999", ""),
    ],
)
def test_no_month_or_year_is_invented(documents, written, iso):
    assert documents({"a.csv": f"date;text\n{written};oats\n"}, date="date")[0].date == iso


def test_serial_numbers_in_names_are_not_years(documents):
    assert {each.date for each in documents({f"a/doc{number}.txt": "oats" for number in range(1001, 1009)})} == {""}


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2008/09 2009/10 2010/11", "2008 2009 2010"),
        ("1999-00 2000-01 1850", "1999 2000 1850"),
        ("2011–12 2012–13", "2011 2012"),
        ("2008/09 2008/10 2009/10", "2008-09 2008-10 2009-10"),
        ("2008-09 2008-09", "2008-09 2008-09"),
        ("2014/15 2014/15", "2014 2014"),
        ("2008/9 2009/10", "2008-09 2009-10"),
    ],
)
def test_a_column_of_academic_years_is_not_taken_for_months(documents, written, iso):
    rows = "".join(f"{value},letter number {row}\n" for row, value in enumerate(written.split()))
    assert [each.date for each in documents({"a.csv": "date,text\n" + rows})] == iso.split()


@pytest.mark.parametrize("written", ["2010/11", "2010–11"])
@pytest.mark.parametrize("before", [0, 1500])
def test_a_month_or_academic_year_that_nothing_settles_is_asked_about(opened, documents, written, before):
    files = dated(*["1999"] * before, written, "2012", written)
    (question,) = opened(files, every_date=bool(before)).questions
    assert question.answers == {"month": "November 2010", "year": "the year from 2010 to 2011"}
    with pytest.raises(ModelingError, match=rf"{written}.*--after-year month"):
        documents(files)
    assert documents(files, after_year="month")[-1].date == "2010-11"
    assert documents(files, after_year="year")[-1].date == "2010"


@pytest.mark.parametrize(("last", "first"), [("2009/10", "2008"), ("2008/10", "2008-09")])
def test_the_whole_column_settles_academic_years(documents, last, first):
    rows = "".join(f"{value},letter number {row}\n" for row, value in enumerate(["2008/09"] * 3000 + [last]))
    found = documents({"a.csv": "date,text\n" + rows})
    assert (len(found), found[0].date) == (3001, first)
