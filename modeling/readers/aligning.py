"""Giving a column one name, however each file spells it."""

from collections.abc import Iterable, Iterator

from modeling.readers import names
from modeling.readers.table import Row, Table, UnreadableError
from modeling.readers.text_files import TextFiles
from modeling.readers.values import one_line


class Aligner:
    """Columns are spelled as among those that are `known`, or else as in the first file that has them."""

    def __init__(self, known: Iterable[str]) -> None:
        self._spellings = {names.key(name): name for name in known}
        self._roles: dict[int, str] = {}

    def rows(self, table: Table, *, facts_only: bool = False) -> Iterator[Row]:
        """A failure becomes a last row."""
        renamed: dict[str, str] = {}
        met: set[str] = set()
        try:
            for row in table.facts() if facts_only else table.rows():
                if not met.issuperset(row.cells):
                    for name in [name for name in row.cells if name not in met]:
                        spelling = self._spellings.setdefault(names.key(name), one_line(name) or "unnamed")
                        if spelling != name and spelling not in row.cells:
                            renamed[name] = spelling
                    if not met and not isinstance(table, TextFiles):
                        renamed |= self._same_roles([renamed.get(name, name) for name in row.cells], list(row.cells))
                    met.update(row.cells)
                if renamed:
                    row = row._replace(cells={renamed.get(name, name): value for name, value in row.cells.items()})
                yield row
        except UnreadableError as error:
            yield Row(table.name, 0, {}, str(error))

    def _same_roles(self, spelled: list[str], written: list[str]) -> dict[str, str]:
        """One file's "Published" is another's "Date". Left apart, one file's documents would have no dates."""
        keys, renamed = [names.key(name) for name in spelled], {}
        for role, spellings in enumerate((names.TITLE, names.DATE, names.AUTHORS, names.ID)):
            at = next((keys.index(key) for key in spellings if key in keys), None)
            if at is not None and (usual := self._roles.setdefault(role, spelled[at])) not in spelled:
                renamed[written[at]] = usual
        return renamed
