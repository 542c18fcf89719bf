"""Tables of numbers, as programs save them."""

import csv
import re
from array import array
from itertools import chain

import numpy as np

from modeling.errors import ModelingError
from modeling.readers import File
from modeling.readers.decoding import open_text

NUMBER = re.compile(r"(?i)[+-]?(?:(?:\d+[.,]?\d*|\.\d+)(?:e[+-]?\d+)?|inf|nan)")


def read_array(file: File) -> np.ndarray:
    """A .npy file. It is mapped first, so that a header which overstates its size costs no memory."""
    if b"O'" in file.head(256).partition(b"fortran_order")[0]:
        raise ModelingError(
            f"{file.name} holds pickled Python objects, which can run code and so are never opened. "
            "Save words as numpy.array(words, dtype=str), or use modeling.save_model."
        )
    try:
        np.lib.format.open_memmap(file.path, "r")
        return np.load(file.path, allow_pickle=False)
    except Exception as error:  # A damaged header raises all manner of errors.
        raise ModelingError(f"{file.name} is not a whole NumPy array. Save or copy it again.") from error


def read_matrix(file: File) -> np.ndarray:
    return read_headed(file)[0]


def read_headed(file: File) -> tuple[np.ndarray, list[str], list[str]]:
    """The numbers, and the names of their columns and rows where pandas or R wrote any."""
    try:
        if file.suffix == ".npy":
            matrix, columns, rows = read_array(file), list[str](), list[str]()
            matrix = matrix if matrix.dtype == np.float32 else matrix.astype(np.float64, copy=False)
        else:
            matrix, columns, rows = _read_text(file)
        if matrix.ndim != 2 or not matrix.size:
            raise ValueError
    except ModelingError:
        raise
    except (ValueError, TypeError, csv.Error) as error:
        raise ModelingError(f"{file.name} is not a table of numbers. Check that it is the right file.") from error
    return matrix, columns, rows


def distributions(weights: np.ndarray, name: str, *, logs: bool = False, empty_rows: bool = False) -> np.ndarray:
    """Rows scaled to sum to 1, as float32. Weights that are never positive are taken to be logarithms."""
    if logs or (weights.max() <= 0 and weights.min() < 0):
        with np.errstate(invalid="ignore"):
            weights = np.exp(weights - weights.max(1, keepdims=True))
    totals = weights.sum(1, keepdims=True, dtype=np.float64)
    for faulty, fault in (
        (~np.isfinite(totals[:, 0]), "a value that is not a number. The fit may have broken down: run it again"),
        (weights.min(1) < 0, "negative values, which cannot be shares. Give probabilities, counts or their logs"),
        ((totals[:, 0] == 0) & (not empty_rows), "only zeros. Leave that topic out"),
    ):
        if faulty.any():
            raise ModelingError(f"Row {faulty.argmax() + 1:,} of {name} has {fault}.")
    return np.divide(weights, np.where(totals > 0, totals, 1), out=np.empty(weights.shape, np.float32))


def _read_text(file: File) -> tuple[np.ndarray, list[str], list[str]]:
    with open_text(file.path) as stream:
        lines = filter(str.strip, stream)
        first = next(lines, "").rstrip("\n")
        separator = next((mark for mark in "\t;," if mark in first), " ")
        trimmed = map(str.strip if separator == " " else str.rstrip, chain([first], lines))
        table = filter(any, csv.reader(trimmed, delimiter=separator, skipinitialspace=True))
        top = next(table, [""])
        headed = _is_header(top)
        numbers, width, names, labelled = array("d"), 0, [], None
        for number, cells in enumerate(table if headed else chain([top], table), 1):
            if labelled is None:  # R leaves the corner out, and pandas leaves it blank.
                corner = headed and (len(cells) > len(top) or top[0].lower() in ("", "id", "topic", "document"))
                labelled = corner or not NUMBER.fullmatch(cells[0])
                width = len(cells) - labelled
            names += cells[:labelled]
            row = np.array(";".join(cells[labelled:]).replace(",", ".").split(";"), np.float64)
            numbers.frombytes(row.tobytes())
            if len(row) != width:
                raise ModelingError(
                    f"Row {number:,} of {file.name} has {len(row):,} numbers, where the first has "
                    f"{width:,}. It may be cut short: copy it again."
                )
    matrix, columns = np.asarray(numbers).reshape(-1, width or 1), top[-width:] if headed and width else []
    if columns and not names and len(matrix) > 1 and counts_up([f"{cell:.12g}" for cell in matrix[:, 0].tolist()]):
        return matrix[:, 1:], columns[1:], names  # Row numbers, under a heading such as "index".
    return matrix, columns, names


def counts_up(cells: list[str]) -> bool:
    """Whether these are the 0, 1, 2 or 1, 2, 3 that pandas and R give to rows or columns with no names."""
    return cells in ([str(first + place) for place in range(len(cells))] for first in (0, 1))


def _is_header(cells: list[str]) -> bool:
    return counts_up(cells) or not cells[0] or sum(not NUMBER.fullmatch(cell) for cell in cells) > len(cells) / 2
