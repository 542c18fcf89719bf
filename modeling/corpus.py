from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from modeling.column import Column
from modeling.side_tables import Libraries, Links, SideTable, Votes
from modeling.text import given
from modeling.text.languages import RIGHT_TO_LEFT
from modeling.text.lexicon import Lexicon
from modeling.text.pruning import Account
from modeling.text.tally import tally


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents as a model sees them. Every document has a row, even one with no word left to count."""

    counts: sparse.csr_array  # (documents, words) of int32, indices sorted
    vocabulary: list[str]
    dates: np.ndarray  # (documents,) of int32; see modeling.dates
    sources: np.ndarray  # (documents,) of int32: the row at which each passage's whole text begins
    tokens: np.ndarray | None = None  # Word ids in reading order, document after document; None without text.
    authors: Column | None = None
    metadata: dict[str, Column] = field(default_factory=dict)
    lexicon: Lexicon | None = None  # How its texts were read; None if it was counted elsewhere.
    account: Account | None = None  # What was dropped, and why; likewise.
    links: Links | None = None
    libraries: Libraries | None = None
    votes: Votes | None = None

    @classmethod
    def from_counts(cls, matrix: Any, vocabulary: Iterable[str], dates: Iterable[Any] | None = None) -> "Corpus":
        """Take a documents-by-words matrix, dense or sparse, as it is, with no pruning.

        Each date is a year, an ISO string, a date object or None.
        """
        counts = given.counts(matrix)
        documents, words = counts.shape
        codes = np.zeros(documents, np.int32) if dates is None else given.dates(dates, documents)
        return cls(counts, given.vocabulary(vocabulary, words), codes, np.arange(documents, dtype=np.int32))

    def __len__(self) -> int:
        return self.counts.shape[0]

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of counted words in each document."""
        return lengths_of(self.counts)

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The number of times that each word is counted."""
        return frequencies_of(self.counts)

    @property
    def begins_text(self) -> np.ndarray:
        """Which documents are a whole text, or the first passage of one."""
        return self.sources == np.arange(len(self))

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.vocabulary)}

    @property
    def side_tables(self) -> dict[str, SideTable]:
        """Those that it has, by the names of their fields."""
        tables: dict[str, SideTable | None] = {"links": self.links, "libraries": self.libraries, "votes": self.votes}
        return {kind: table for kind, table in tables.items() if table}

    @property
    def language(self) -> str:
        """An ISO 639 code; "und" if it is not known."""
        return self._rules.spelling.language

    @property
    def right_to_left(self) -> bool:
        return self.language in RIGHT_TO_LEFT

    def locate(self, text: str) -> list[tuple[int, int, int]]:
        """The start and end, in the text as given, and the word id of everything in it that counts."""
        return [(start, end, word) for start, end, word in next(self.locate_all([text])).tolist()]

    def locate_all(self, texts: Iterable[str]) -> Iterator[np.ndarray]:
        """The same for each text, as (words, 3). Many texts are read far sooner together than singly."""
        return self._rules.locate(texts)

    def count(self, texts: Iterable[str]) -> sparse.csr_array:
        """Count new texts by this corpus's rules: (texts, words) of int32."""
        rows = [found[:, 2].astype(np.int32) for found in self.locate_all([texts] if isinstance(texts, str) else texts)]
        tokens = np.concatenate([np.empty(0, np.int32), *rows])
        return tally(tokens, np.cumsum([0, *map(len, rows)]), len(self.vocabulary))

    @cached_property
    def _rules(self) -> Lexicon:
        return self.lexicon or Lexicon.plain(self.vocabulary)


def lengths_of(counts: sparse.csr_array) -> np.ndarray:
    """The sum of each row. SciPy's own `sum` would first copy the counts to a wider type."""
    return counts @ np.ones(counts.shape[1], np.int32)


def frequencies_of(counts: sparse.csr_array) -> np.ndarray:
    """The sum of each column."""
    return np.ones(counts.shape[0], np.int32) @ counts
