"""CSV and TSV, with any common separator."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from modeling.readers import names
from modeling.readers.files import File
from modeling.readers.grid import Grid

_NO_SEPARATOR = "\x1f"  # For a table of one column, whose commas belong to its text.


class Delimited(Grid):
    @cached_property
    def separator(self) -> str:
        """The one that gives most rows the same number of cells."""
        top = list(islice(self.lines(), 300))
        marks = [mark for mark in "\t;,|" if any(mark in line for line in top)]
        if not (splits := {mark: list(filter(None, self.split(top, mark))) for mark in marks}):
            return _NO_SEPARATOR

        def agreement(mark: str) -> tuple[float, int]:
            widths = list(map(len, splits[mark]))
            width, count = (Counter(each for each in widths if each > 1).most_common(1) or [(1, 0)])[0]
            headed = widths[0] in (width, max(widths))  # A tie goes to what splits the header.
            return (count + headed) / (len(widths) + 1) if count else 0, width

        best = max(splits, key=agreement)
        (share, width), rows = agreement(best), splits[best]
        if any(len(row) == width and names.KNOWN.intersection(map(names.key, row)) for row in rows[:10]):
            return best if width > 1 else _NO_SEPARATOR
        # A first row of one cell is either a title above the table, or the name of its only column.
        named = len(rows[0]) == 1 and (share < 0.6 or names.key(rows[0][0]) in names.KNOWN)
        prose = share < 0.8 and top[0].count(best) == top[0].count(f"{best} ") and '"' not in top[0]
        return _NO_SEPARATOR if named or not share or (prose and len(rows[0]) > 1) else best

    def has_known_header(self) -> bool:
        return any(names.key(cell) in names.KNOWN for cell in next(self.cells(), []))

    def rough_rows(self) -> int:
        """The line ends that lie outside quotation marks."""
        count = quoted = 0
        with self.file.path.open("rb") as stream:
            while block := stream.read(1 << 20):
                pieces = block.split(b'"')
                count += b"".join(pieces[quoted::2]).count(b"\n")
                quoted = (quoted + len(pieces) - 1) % 2
        return max(0, count - 20)  # Less any title and header.

    def cells(self) -> Iterator[list[str]]:
        return self.split(self.lines(), self.separator)

    def split(self, lines: Iterable[str], separator: str) -> Iterator[list[str]]:
        """Like `csv.reader`, except that a quotation mark left open spoils no row but its own."""
        csv.field_size_limit(2**31 - 1)
        source, taken, again = iter(lines), list[str](), deque[str]()

        def feed() -> Iterator[str]:
            held = 0
            while line := again.popleft() if again else next(source, ""):
                held = held + len(line) if taken else 0
                if held > 2 * self.limits.document_characters:
                    raise self.limits.refusal("document_characters", self.name)
                taken.append(line)
                yield line

        width = 0
        while True:
            try:
                for row in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                    if len(taken) > 1 and separator == "\t" and _are_whole_rows(taken, width or len(row)):
                        break
                    width = len(row) or width
                    taken.clear()
                    yield row
                else:
                    return
            except csv.Error:
                pass
            escape = "\\" if '\\"' in taken[0] and separator != "\t" else None  # As databases write a quotation mark.
            if len(taken) > 1 and not any(line.count(separator) >= width - 1 for line in taken[1:]):
                yield next(csv.reader(taken, delimiter=separator, escapechar=escape))  # One cell of several lines.
            else:
                again.extendleft(reversed(taken[1:]))
                line = taken[0].rstrip("\n")
                literal = line.split(separator)
                lenient = next(csv.reader([line], delimiter=separator, escapechar=escape, skipinitialspace=True))
                yield literal if (len(literal) == width and not escape) or separator == "\t" else lenient
            taken.clear()


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """TSV is often written without quoting, so one row may open a quotation that a later one closes."""
    return width > 1 and all(line.count("\t") == width - 1 and '""' not in line for line in lines)


def is_tabbed(file: File) -> bool:
    """Whether a .txt file is a table, as Excel, Web of Science and MALLET write them, and not prose."""
    lines = [line for line in file.head(1 << 20).replace(b"\0", b"").splitlines()[:50] if line.strip()]
    tabs = Counter(line.rstrip().count(b"\t") and line.count(b"\t") for line in lines if line[:1] != b"\t")
    usual, count = (tabs.most_common(1) or [(0, 0)])[0]
    return lines[0].count(b"\t") > 20 or (usual > 0 and count >= max(2, 0.8 * len(lines))) if lines else False
