"""Read a column as the number or class of each document."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from modeling.amounts import LOOKED_AT, amounts
from modeling.column import Column
from modeling.corpus import Corpus

KINDS = AUTOMATIC, NUMBER, CLASS = "automatic", "number", "class"
MOST_CLASSES, FEWEST_IN_CLASS = 30, 5
NUMERIC = 0.8  # A column holds numbers if this part of its cells do.


@dataclass(frozen=True, eq=False)
class Values:
    known: np.ndarray  # (documents,): a number or a position among the classes; NaN for none, or for no words
    classes: list[str]  # Empty for a number.
    unused: dict[str, int]  # Cells that are no number, or of too rare a class, with their numbers of texts.

    def targets(self, rows: np.ndarray) -> np.ndarray:
        """(rows, classes or 1): the number, or ones that mark the class."""
        known = self.known[rows, None]
        return (known == np.arange(len(self.classes))).astype(np.float64) if self.classes else known


def suitable(corpus: Corpus) -> list[str]:
    firsts = corpus.begins_text
    return [name for name, column in corpus.metadata.items() if _suits(column, _sizes(column, firsts))]


def read(corpus: Corpus, name: str, kind: str) -> Values:
    column, firsts = corpus.metadata[name], np.bincount(corpus.sources, corpus.lengths, len(corpus)) > 0
    sizes, numbers, classes = _sizes(column, firsts), amounts(column), []
    distinct = np.unique(numbers[(sizes > 0) & np.isfinite(numbers)])
    if kind == CLASS or (kind == AUTOMATIC and not (_numeric(numbers, sizes) and len(distinct) > 2)):
        kept = np.argsort(-sizes, kind="stable")[:MOST_CLASSES]
        kept = kept[sizes[kept] >= FEWEST_IN_CLASS]
        classes, numbers = [column.values[code] for code in kept], np.full(len(sizes), np.nan)
        numbers[kept] = np.arange(len(kept))
    known, starts = np.full(len(corpus), np.nan), column.members.indptr
    rows = np.flatnonzero((np.diff(starts) > 0) & (corpus.lengths > 0))
    known[rows] = numbers[column.members.indices[starts[rows]]]
    unused = Counter(
        {column.values[code]: int(sizes[code]) for code in np.flatnonzero(np.isnan(numbers) & (sizes > 0))}
    )
    return Values(known, classes, dict(unused.most_common()))


def _suits(column: Column, sizes: np.ndarray) -> bool:
    classes = np.sort(sizes[sizes >= FEWEST_IN_CLASS])[-MOST_CLASSES:]
    if len(classes) > 1 and 2 * classes.sum() >= sizes.sum():
        return True
    return len(sizes) > 2 and _numeric(amounts(column, LOOKED_AT), sizes[:LOOKED_AT])


def _sizes(column: Column, firsts: np.ndarray) -> np.ndarray:
    """A split text counts once, by its first passage."""
    return firsts.astype(np.int64) @ column.members


def _numeric(numbers: np.ndarray, sizes: np.ndarray) -> bool:
    return bool(sizes[np.isfinite(numbers)].sum() >= NUMERIC * sizes.sum())
