import gzip
import io
import tarfile
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from odf import opendocument, table

from modeling import ModelingError
from modeling.document import Document
from modeling.readers import Limits

LETTERS = {"2_ann.txt": "Dear Ann, the harvest is in.", "10_zoë.txt": "Dear Zoë, the river froze."}


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "2_ann.txt"
        archive.addfile(link)
    return stream.getvalue()


def pdf(words):
    content = f"BT /F1 12 Tf 20 100 Td ({words}) Tj ET" if words else ""
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    objects = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{objects}trailer<</Root 1 0 R>>\n%%EOF"


@pytest.mark.parametrize(
    "files",
    [
        {f"letters/{name}": text for name, text in LETTERS.items()} | {"letters/.DS_Store": b"\0\1"},
        {
            "a.zip": zipped(
                {f"in/{n}": t for n, t in LETTERS.items()} | {"__MACOSX/in/._2_ann.txt": "x", "README": "Hi"}
            )
        },
        {"a.zip": zipped({"inner.zip": zipped(LETTERS)})},
        {"a.tgz": tarred(LETTERS)},
    ],
    ids=["folder", "mac zip", "nested", "tar"],
)
def test_folders_and_archives_give_the_same_documents(documents, files):
    assert documents(files) == [
        Document("Dear Ann, the harvest is in.", "2 ann", "2_ann.txt"),
        Document("Dear Zoë, the river froze.", "10 zoë", "10_zoë.txt"),
    ]


def test_each_kind_of_document(documents):
    letter = docx.Document()
    letter.add_paragraph("Before the table")
    letter.add_table(1, 1).cell(0, 0).text = "In the table"
    letter.add_paragraph("After it")
    letter.save(stream := io.BytesIO())
    page = "<title>Bees</title><style>p{}</style><nav>Menu</nav><p>Ho<b>ney</b> &amp;\n wax</p><div>Hives</div>"
    note = "---\ntitle: 'Ants'\ndate: 1901-02-03\n---\nSome *small* [ants](http://example.org).\n\n- one\n- two"
    found = documents({"a.docx": stream.getvalue(), "b.html": page, "c.md": note, "d.pdf": pdf("Printed words")})
    assert [(each.title, each.date, each.text) for each in found] == [
        ("a", "", "Before the table\n\nIn the table\n\nAfter it"),
        ("Bees", "", "Honey & wax\n\nHives"),
        ("Ants", "1901-02-03", "Some small ants.\n\none\n\ntwo"),
        ("d", "", "Printed words"),
    ]


def test_a_word_file_is_read_as_it_shows_with_its_changes_accepted(documents):
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent>"
    marked = f"""<w:p {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
        <w:pPr><w:tabs><w:tab w:val="left" w:pos="720"/></w:tabs></w:pPr>
        <w:r><w:t>Oats</w:t><w:tab/><w:instrText>PAGE</w:instrText></w:r>
        <w:del><w:r><w:delText>rye</w:delText><w:br/></w:r></w:del>
        <w:moveFrom><w:r><w:t>hay</w:t></w:r></w:moveFrom>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
        <w:hyperlink><w:ins><w:r><w:t>well</w:t><w:noBreakHyphen/><w:t>fed</w:t></w:r></w:ins></w:hyperlink>
    </w:p>"""
    letter = docx.Document()
    letter.element.body.insert(0, parse_xml(marked))
    letter.save(stream := io.BytesIO())
    assert documents({"a.docx": stream.getvalue()})[0].text == "Oats\twell-fed\n\nBoxed"


def declaring_an_entity(save, part):
    """An office file in which the word "Oats" is spelt by an entity."""
    save(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    xml = parts[part].rpartition(b"?>")[2].replace(b"Oats", b"&grain;")
    return zipped(parts | {part: b'<!DOCTYPE x [<!ENTITY grain "Oats">]>' + xml})


def test_entities_in_office_files_are_never_expanded(opened):
    letter, book = docx.Document(), openpyxl.Workbook()
    letter.add_paragraph("Oats")
    book.active["A1"], book.active["A2"] = "text", "Oats"
    bad = {
        "a.docx": declaring_an_entity(letter.save, "word/document.xml"),
        "b.docx": declaring_an_entity(letter.save, "_rels/.rels"),
        "c.ods": declaring_an_entity(opendocument.OpenDocumentSpreadsheet().write, "content.xml"),
    }
    excel = declaring_an_entity(book.save, "xl/worksheets/sheet1.xml")
    reading = opened({"a.zip": zipped(LETTERS | bad | {"d.xlsx": excel})})
    assert [each.text for each in reading.documents() if each.text not in LETTERS.values()] == []
    reasons = {entry.file.removeprefix("a.zip/"): entry.reason for entry in reading.report.entries}
    assert all("DOCTYPE" in reasons[name] for name in bad) and "damaged" in reasons["d.xlsx"]


def test_the_names_of_empty_files_are_not_taken_for_their_texts(documents):
    found = documents({f"a/{number} blank.txt": "" for number in range(25)} | {"a/last.txt": "Oats"})
    assert [each.text for each in found] == [""] * 25 + ["Oats"]


def test_front_matter_may_have_spaces_at_the_ends_of_its_lines(documents):
    (found,) = documents({"a.md": "--- \ntitle: Ants \ndate: 1901 \n--- \nSmall ants. \n"})
    assert found == Document("Small ants.", "Ants", "a.md", "1901")


def test_indented_prose_is_not_taken_for_a_table(documents):
    assert len(documents({"a.txt": "\tOne paragraph.\n\tAnother one.\n\tA third.\n"})) == 1


def test_bad_files_are_reported_and_the_rest_read(opened):
    bad = {"scan.pdf": pdf(""), "torn.pdf": "%PDF-1.4 x", "old.doc": "x", "b.docx": "x", "c.zip": b"PK\3\4 torn"}
    reading = opened({"a.zip": zipped(LETTERS | bad)})
    assert len(list(reading.documents())) == 2
    reasons = {entry.file.removeprefix("a.zip/"): entry.reason for entry in reading.report.entries}
    assert reasons.keys() == bad.keys()
    assert "OCR" in reasons["scan.pdf"]


def test_a_metadata_table_joins_by_file_name(opened):
    table = "File name,Year,Title,Author,Town\n2_ANN,1850,To Ann,Bo Chen,Leeds\nlost.txt,1851,Lost,Bo Chen,York\n"
    reading = opened({"a.zip": zipped(LETTERS), "about.csv": table})
    assert list(reading.documents()) == [
        Document(LETTERS["2_ann.txt"], "To Ann", "2_ann.txt", "1850", ("Bo Chen",), {"Town": "Leeds"}),
        Document(LETTERS["10_zoë.txt"], "10 zoë", "10_zoë.txt"),
    ]
    notes = [entry.where() for entry in reading.report.entries if entry.outcome == "note"]
    assert notes == ["about.csv, row 3", "a.zip/10_zoë.txt"]


def test_folders_and_names_give_metadata_and_dates(documents):
    found = documents({"all/tory/1850-03-01.txt": "Corn laws", "all/whig/1851 reply.txt": "Free trade"})
    assert [(each.date, each.metadata["folder"]) for each in found] == [("1850-03-01", "tory"), ("1851", "whig")]


def test_trec(documents):
    saved = "".join(f"<DOC>\n<DOCNO> AP-{n} </DOCNO>\n<TEXT>\n News &amp; views\n </TEXT>\n</DOC>\n" for n in (1, 2))
    assert documents({"ap.txt": saved}) == [Document("News & views", id="AP-1"), Document("News & views", id="AP-2")]


def test_an_archive_writes_only_inside_its_folder(documents, tmp_path):
    found = documents({"a.zip": zipped({"../../up.txt": "one text", f"{tmp_path}/absolute.txt": "another text"})})
    assert len(found) == 2
    assert {path.parent.name for path in tmp_path.rglob("*.txt")} == {"scratch"}


def far_corner_of_ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for rows, columns in ((1, 1), (100_000, 1000)):
        sheet.addElement(row := table.TableRow(numberrowsrepeated=rows))
        row.addElement(table.TableCell(valuetype="float", value=1, numbercolumnsrepeated=columns))
    book.spreadsheet.addElement(sheet)
    book.write(stream := io.BytesIO())
    return stream.getvalue()


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "far"
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("limit", "files"),
    [
        ({"files": 1}, {"a.zip": zipped(LETTERS)}),
        ({"unpacked_bytes": 30}, {"a.zip": zipped(LETTERS)}),
        ({"unpacked_bytes": 30}, {"a.txt.gz": gzip.compress(b"word " * 99)}),
        ({"nesting": 1}, {"a.zip": zipped({"b.zip": zipped(LETTERS)})}),
        ({"document_characters": 10}, LETTERS),
        ({"document_characters": 10}, {"a.csv": "text\n" + "word " * 99_999}),
        ({"rows": 2}, {"a.csv": "text\nsome\nmore\nwords\n"}),
        ({"sheet_cells": Limits().sheet_cells}, {"a.xlsx": far_corner()}),
        ({"sheet_cells": Limits().sheet_cells}, {"a.ods": far_corner_of_ods()}),
    ],
)
def test_input_past_a_limit_is_refused_with_its_setting(documents, limit, files):
    with pytest.raises(ModelingError, match=Limits.setting(*limit)):
        documents(files, limits=Limits(**limit))


def test_an_archive_that_swells_is_refused_before_it_is_unpacked(opened, tmp_path):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive, archive.open("a.txt", "w") as a:
        for _ in range(210):
            a.write(bytes(10**6))
    with pytest.raises(ModelingError, match="TOPICARIUM_MAX_EXPANSION"):
        opened({"a.zip": stream.getvalue()})
    assert not list(tmp_path.rglob("*.txt"))


def test_numbered_clauses_among_prose_are_one_document(documents):
    assert len(documents(LETTERS | {"act.txt": "1.\tThe first clause\n2.\tThe second clause\n"})) == 3


@pytest.mark.parametrize(("name", "line"), [("a.csv", '"some\nwords"\n'), ("a.jsonl", '{"text": "some words"}\n')])
def test_too_many_rows_are_refused_before_any_is_read(opened, name, line):
    with pytest.raises(ModelingError, match="TOPICARIUM_MAX_ROWS"):
        next(opened({name: line * 50_000}, Limits(rows=49_000)).documents())
    assert next(opened({name: line * 50_000}, Limits(rows=50_000)).documents())


def test_what_only_looks_like_a_text_is_no_document(opened):
    files = {"a/page.html": "<p>Oats", "a/page_files/advert.html": "<p>Buy", "a/rich.txt": "{\\rtf1\\ansi Rye}"}
    reading = opened(files | {"a/savedrecs.txt": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\n"})
    assert [document.text for document in reading.documents()] == ["Oats"]
    assert reading.report.summary() == "1 modelled, 2 unreadable, 1 set aside"
