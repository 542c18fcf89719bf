"""Word documents: paragraphs and tables, in reading order, with tracked changes accepted."""

import zipfile
from xml.etree.ElementTree import Element

from modeling.readers.files import File
from modeling.readers.table import HAS_DOCTYPE, UnreadableError, unreadable_as

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, removed text, a second copy of a text box for old programs, formulas, and hints on pronunciation.
_UNREAD = {"pPr", "rPr", "del", "moveFrom", "Fallback", "oMath", "rt"}


def read(file: File) -> dict[str, str]:
    """Only the main part is opened: the styles beside it are often a hundred times its size."""
    paragraphs: list[list[str]] = []
    damaged = "It cannot be opened as a Word document. Open it and save a fresh copy as .docx."
    with unreadable_as(damaged), zipfile.ZipFile(file.path) as package:
        parts = _parsed(package.read("_rels/.rels"))
        main = next(part.attrib["Target"] for part in parts if part.attrib["Type"].endswith("/officeDocument"))
        (body,) = _parsed(package.read(main.lstrip("/"))).findall("{*}body")
        _collect(body, [], paragraphs)
    return {"text": "\n\n".join(filter(None, ("".join(pieces).strip() for pieces in paragraphs)))}


def _parsed(xml: bytes) -> Element:
    from defusedxml import DTDForbidden, ElementTree

    try:
        return ElementTree.fromstring(xml, forbid_dtd=True)
    except DTDForbidden as error:
        raise UnreadableError(HAS_DOCTYPE) from error


def _collect(element: Element, pieces: list[str], paragraphs: list[list[str]]) -> None:
    """`pieces` are those of the paragraph that holds the element. A text box's paragraphs come after it."""
    for child in element:
        name = child.tag.rpartition("}")[2]
        if name == "t":
            pieces.append(child.text or "")
        elif name in _MARKS:
            pieces.append(_MARKS[name])
        elif name == "p":
            paragraphs.append([])
            _collect(child, paragraphs[-1], paragraphs)
        elif name not in _UNREAD:
            _collect(child, pieces, paragraphs)
