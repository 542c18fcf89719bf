import bz2
import csv
import datetime
import gzip
import io
import json
import random

import duckdb
import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from modeling import ModelingError
from modeling.document import Document

HEADER = ["id", "title", "date", "author", "score", "text"]
ROWS = [
    ["a1", "Harbour", "1951-03-25", "Ann Lee; Bo Chen", "1.5", 'The ships came in, and the mayor said "at last".'],
    ["a2", "Café society", "1952-04-02", "José Núñez", "", "Coffee houses opened; naïve clerks met.\nThey’re busy."],
    ["a3", "Mills", "1954-01-07", "", "4", "Cotton mills closed for the winter and the weavers went hungry."],
]
EXPECTED = [
    Document(ROWS[0][5], "Harbour", "a1", "1951-03-25", ("Ann Lee", "Bo Chen"), {"score": "1.5"}),
    Document(ROWS[1][5], "Café society", "a2", "1952-04-02", ("José Núñez",)),
    Document(ROWS[2][5], "Mills", "a3", "1954-01-07", (), {"score": "4"}),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) | {"score": float(row[4]) if row[4] else None} for row in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def old_workbook(rows):
    book, day = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD/MM/YY")
    sheet = book.add_sheet("Data")
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            sheet.write(row, column, value, *[day] * isinstance(value, datetime.date))
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def open_document():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for row in (HEADER, *ROWS):
        sheet.addElement(line := table.TableRow())
        for value in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            for paragraph in value.split("\n"):
                cell.addElement(text.P(text=paragraph))
    book.spreadsheet.addElement(sheet)
    book.write(stream := io.BytesIO())
    return stream.getvalue()


TYPED = [list((record | {"date": datetime.date.fromisoformat(record["date"])}).values()) for record in RECORDS]
SAVED = {
    "clean.csv": delimited(),
    "bom.CSV": delimited().encode("utf-8-sig"),
    "windows.csv": delimited().encode("cp1252"),
    "mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "unicode text.txt": delimited(delimiter="\t", rows=[HEADER, *ROWS, *[[""] * 6] * 9]).encode("utf-16"),
    "german.csv": "sep=;\n" + delimited(delimiter=";").replace("1.5", "1,5"),
    "titled.csv": "Press cuttings\nExported:,today\n\n" + delimited() + "\n\n",
    "padded title.csv": "Press cuttings;;;;;\n;;;;;\n" + delimited(delimiter=";"),
    "from r.csv": delimited([HEADER, *[[value or "NA" for value in row] for row in ROWS]]),
    "pasted.csv": delimited([HEADER, ROWS[0], [], HEADER, *ROWS[1:], ["Total", "", "", "", "5.5", ""]]),
    "qualtrics.csv": delimited([HEADER, ["What?"] * 6, ['{"ImportId":"QID1"}'] * 6, *ROWS]),
    "nul.csv": delimited().replace("ships", "shi\0ps"),
    "packed.csv.gz": gzip.compress(delimited().encode()),
    "packed.tsv.bz2": bz2.compress(delimited(delimiter="\t").encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "response": {"docs": RECORDS}}),
    "pandas.json": json.dumps({name: dict(enumerate(each[name] for each in RECORDS)) for name in HEADER}),
    "book.xlsx": workbook([["Notes"], ["Collected in May"]], [["Press cuttings"], [], HEADER, *TYPED]),
    "book.xls": old_workbook([["Press cuttings"], [], HEADER, *TYPED]),
    "tabs.xls": delimited(delimiter="\t", rows=[HEADER, *ROWS, *[[""] * 6] * 9]),
    "book.ods": open_document(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_documents(documents, name):
    assert documents({name: SAVED[name]}) == EXPECTED


def test_parquet(documents, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps(RECORDS))
    duckdb.read_json(str(tmp_path / "in.json")).write_parquet(str(tmp_path / "out.parquet"))
    assert documents({"part [1]*.parquet": (tmp_path / "out.parquet").read_bytes()}) == EXPECTED


@pytest.mark.parametrize("seed", range(20))
def test_any_cells_survive_any_dialect(documents, seed):
    chance = random.Random(seed)
    pieces = ["word", "été", "слово", ",", ";", "\t", '"', "|", "\n", " ", "'"]
    texts = ["so " + "".join(chance.choices(pieces, k=chance.randrange(30))) + "end" for _ in range(40)]
    saved = delimited([["id", "text"], *enumerate(texts)], delimiter=chance.choice(",;\t|"))
    found = documents({"a.csv": saved.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))})
    assert [document.text for document in found] == texts


@pytest.mark.parametrize(
    ("encoding", "sentence"),
    [
        ("cp1251", "Корабли пришли в гавань, и город снова ожил после долгой зимы."),
        ("gb18030", "船只进入港口，城市在漫长的冬天之后恢复了生机。"),
        ("cp932", "船が港に入り、長い冬のあとで町はふたたび活気を取り戻した。"),
        ("cp1252", "Die Schiffe kamen spät in den Hafen, und die Bürger grüßten fröhlich."),
    ],
)
def test_an_encoding_that_shows_only_late_in_the_file(documents, encoding, sentence):
    saved = delimited([["id", "text"], *[[n, "plain words " * 30] for n in range(1000)], ["last", sentence * 3]])
    assert documents({"a.csv": saved.encode(encoding)})[-1].text == sentence * 3


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_a_huge_cell_is_read_whole(documents, name):
    long = "many, words\n" * 200_000 + "end"
    saved = delimited([["text"], [long], ["short"]]) if name == "a.csv" else json.dumps([{"text": long}, "short"])
    assert [document.text for document in documents({name: saved})] == [long, "short"]


def test_one_column_keeps_its_commas(documents):
    assert [each.text for each in documents({"a.csv": "text\nwet, cold\nhot, dry\n"})] == ["wet, cold", "hot, dry"]


def test_mallet_layout_without_header_or_quoting(documents):
    lines = ['"An opening quote that is left open', "A plain paragraph of several words", 'And here it is closed"']
    found = documents({"documents.txt": "".join(f"1914-{n}\t1914\t{line}\n" for n, line in enumerate(lines, 1))})
    assert found == [Document(line, id=f"1914-{n}", date="1914") for n, line in enumerate(lines, 1)]


def test_the_header_guess_can_be_overruled(documents):
    assert len(documents({"a.csv": "fish\nbread\nwine\n"})) == 2
    assert len(documents({"a.csv": "fish\nbread\nwine\n"}, header=False)) == 3


def test_bad_rows_spoil_only_themselves(opened):
    reading = opened({"a.csv": 'id,text\n1,fine\n2,"left open\n3,also fine\n4,one,too many\n5,"the, last"\n'})
    assert [each.text for each in reading.documents()] == ["fine", '"left open', "also fine", "the, last"]
    assert [(entry.outcome, entry.rows) for entry in reading.report.entries] == [("unreadable", [5])]


def test_json_keeps_no_nul_or_surrogate_and_flattens(opened):
    reading = opened({"a.jsonl": '{"text": "a\\u0000b\\ud800 cd", "user": {"city": "Oslo"}}\n{broken\n{"text": "ok"}'})
    assert list(reading.documents()) == [Document("ab\ufffd cd", metadata={"user.city": "Oslo"}), Document("ok")]
    assert reading.report.counts["unreadable"] == 1


def test_repeated_column_names_are_all_kept(documents):
    found = documents({"a.csv": "text,tag,tag,\nsome words,red,blue,green\n"})
    assert found[0].metadata == {"tag": "red", "tag (2)": "blue", "column 4": "green"}


def test_a_survey_joins_its_open_answers(opened):
    rows = [[n, "Yes", f"I liked the soup on day {n}", f"The wait was {n} minutes too long"] for n in range(9)]
    reading = opened({"a.csv": delimited([["Respondent ID", "Again?", "What was good?", "What was bad?"], *rows])})
    joined = "I liked the soup on day 0\n\nThe wait was 0 minutes too long"
    assert next(reading.documents()) == Document(joined, id="0", metadata={"Again?": "Yes"})


@pytest.mark.parametrize(
    ("name", "header", "people"),
    [
        ("scopus.csv", ["Authors", "Title", "Year", "Abstract", "References", "EID"], "Lee A., Chen B."),
        ("savedrecs.txt", ["AU", "TI", "PY", "AB", "CR", "UT"], "Lee A.; Chen B."),
    ],
)
def test_bibliographic_exports_need_no_options(documents, name, header, people):
    rows = [[people, "On bees", 2019, "We study how bees dance.", "Long list of works. " * 9, "x1"]]
    rows += [[people, "On ants", 2020, "[No abstract available]", "Other works. " * 9, "x2"]]
    first, second = documents({name: delimited([header, *rows], delimiter="," if name.endswith("csv") else "\t")})
    assert (first.text, first.title, first.date, first.id) == ("We study how bees dance.", "On bees", "2019", "x1")
    assert (first.authors, second.text) == (("Lee A.", "Chen B."), "")


def test_a_column_of_text_that_starts_empty_is_still_the_text(documents):
    found = documents({"a.csv": "party,abstract\n" + "Whig,\nTory,\n" * 600 + "Whig,Corn laws\n"})
    assert (found[0].text, found[-1].text) == ("", "Corn laws")


def test_without_a_text_the_titles_are_read_and_not_the_labels(documents):
    found = documents({"a.csv": "title,party\nOn the corn laws,Whig\nOn free trade,Tory\n"})
    assert found[0] == Document("On the corn laws", "On the corn laws", metadata={"party": "Whig"})


def test_tables_are_matched_by_column_name(documents):
    found = documents({"a.csv": "Text,Year\nfirst one,1900\n", "b.csv": "year;text\n1901;second\n"}, text=("TEXT",))
    assert found == [Document("first one", date="1900"), Document("second", date="1901")]


def test_numbers(documents):
    saved = "text;price;copies;zip;country\nsome words;1.234,50;1.200;01234;NA\nmore words;2,0;300;99999;DE\n"
    assert [each.metadata for each in documents({"a.csv": saved})] == [
        {"price": "1234.50", "copies": "1200", "zip": "01234", "country": "NA"},
        {"price": "2", "copies": "300", "zip": "99999", "country": "DE"},
    ]


def test_a_comma_that_could_go_either_way_is_asked_about(documents):
    files = {"a.csv": 'text,copies\nsome words,"1,200"\n'}
    with pytest.raises(ModelingError, match=r"1,200.*--decimal point"):
        documents(files)
    assert documents(files, decimal="point")[0].metadata == {"copies": "1200"}


def test_an_unknown_column_lists_the_real_ones(opened):
    with pytest.raises(ModelingError, match=r"no column “body”.*“id”, “title”"):
        opened({"a.csv": delimited()}, text=("body",))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "a,b\n1,2\n3,4\n", "holds words"),
        ("a.csv", bytes(range(256)) * 9, "not a text table"),
        ("a.xlsx", "id,text", "not a workbook"),
        ("a.xlsx", SAVED["book.xlsx"][:900], "damaged"),
        ("a.xls", SAVED["book.xls"][:2000], "damaged"),
        ("a.xls", "<html><table><tr><td>text</td></tr></table></html>", "not a workbook"),
        ("a.parquet", "PAR1 nonsense", "damaged"),
        ("a.json", '{"text": ', "not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.csv.gz", SAVED["packed.csv.gz"][:60], "cut short"),
        ("a.pkl", b"\x80\x04.", "never opened"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_named_with_its_cause(opened, name, content, cause):
    with pytest.raises(ModelingError, match=cause) as caught:
        opened({name: content})
    assert name in str(caught.value)


@pytest.mark.parametrize(
    "saved",
    [
        "The ships came in, late as ever\nThe mills stood still all winter\nA third text with no comma\n",
        '1,review,"The ships came in, late as ever"\n2,review,The mills stood still all winter\n3,note,A third text\n',
        '"body"\t"n"\n"1"\t"The ships came in, late as ever"\t7\n"2"\t"The mills stood"\t8\n"3"\t"A third"\t9\n',
        'I like the work that I do here,Why\nNo,"The ships came in, late as ever"\nYes,The mills stood\nNo,A third\n',
    ],
    ids=["lines of prose", "a label like a column name", "row names from R", "a long heading"],
)
def test_the_first_row_is_neither_lost_nor_invented(documents, saved):
    found = documents({"a.csv": saved})
    assert (len(found), found[0].text) == (3, "The ships came in, late as ever")
    assert "body" not in found[0].metadata


def test_a_decimal_comma_after_many_whole_numbers(documents):
    assert documents({"a.csv": "text;n\n" + "some words;1\n" * 1500 + "last;1,5\n"})[-1].metadata == {"n": "1.5"}


def test_files_may_name_their_dates_and_titles_differently(documents):
    found = documents({"a.csv": "date,title,text\n1850,A,oats\n", "b.csv": "Headline,Published,text\nB,1851,rye\n"})
    assert found == [Document("oats", "A", date="1850"), Document("rye", "B", date="1851")]


def test_quotation_marks_escaped_with_a_backslash(documents):
    saved = 'id,text\n1,"He said \\"no\\", then left"\n2,"Wet, cold"\n3,"A \\"dry\\" year"\n'
    assert [each.text for each in documents({"a.csv": saved})] == [
        'He said "no", then left',
        "Wet, cold",
        'A "dry" year',
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Coffee houses opened, and José said they’re busy.",
        "Корабли пришли в гавань, и город снова ожил.",
        "Statki wpłynęły do portu, a miasto ożyło.",
        "Τα πλοία μπήκαν στο λιμάνι.",
        "船只进入港口，城市在漫长的冬天之后恢复了生机。",
        "船が港に入り、長い冬のあとで町は活気を取り戻した。",
    ],
)
def test_rows_that_a_stray_byte_garbles_are_noted(opened, sentence):
    clean = delimited([["id", "text"], *enumerate([sentence] * 5)]).encode()
    for saved, noted in ((clean, []), (clean + b"5,it\x92s\n", [2, 3, 4, 5, 6])):
        reading = opened({"a.csv": saved})
        list(reading.documents())
        assert [row for entry in reading.report.entries if "garbled" in entry.reason for row in entry.rows] == noted


def test_garbled_accents_are_noted(opened):
    reading = opened({"a.csv": "text\nThe café opened\nThe cafÃ© didnâ€™t\n"})
    assert len(list(reading.documents())) == 2
    assert [(entry.rows, "garbled" in entry.reason) for entry in reading.report.entries] == [([3], True)]
