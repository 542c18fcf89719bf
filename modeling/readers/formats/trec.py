"""Many documents in one file, each between <DOC> tags, as in the TREC and LDC collections."""

import html
import re
from collections.abc import Iterator

from modeling.readers.table import Row, Table


class Trec(Table):
    def rows(self) -> Iterator[Row]:
        held: list[str] = []
        start = length = 0
        for number, line in enumerate(self.lines(), 1):
            if line.lstrip().startswith(("<DOC>", "<DOC ")):
                if held:
                    yield Row(self.name, start, _fields("".join(held)))
                held, start, length = [], number, 0
            if start:
                held.append(line)
                self.limits.check("document_characters", length := length + len(line), self.name)
        yield Row(self.name, start, _fields("".join(held)))


def matches(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<DOC>", b"<DOC "))


def _fields(record: str) -> dict[str, str]:
    opening, *pieces = re.split(r"<(?!P>|DOC>)(/?[A-Z_]{2,20})>", record)
    parts = {name: [value] for name, value in re.findall(r'\b(\w{1,20})="([^"]*)"', opening)}
    for tag, content in zip(pieces[::2], pieces[1::2], strict=True):
        if not tag.startswith("/"):
            parts.setdefault(tag.lower(), []).append(html.unescape(re.sub(r"</?P>", "", content)).strip())
    return {name: "\n\n".join(values) for name, values in parts.items()}
