"""Least squares with no negative coefficient, for many problems that share one design."""

import numpy as np

from modeling.kernels.lanes import LANES, larger, load, repeat, store, transpose
from modeling.kernels.runtime import Spread, aligned_zeros, kernel, unsigned
from modeling.machine import threads

SMALLEST_TASK = 512  # Rows.


def descend(
    solutions: np.ndarray, targets: np.ndarray, gram: np.ndarray, sweeps: int, spread: Spread, reach: float = 1
) -> None:
    """Lower ½ xᵀ·gram·x − targetᵀx for each row x of `solutions`, by setting each coefficient in turn to its best.

    All three are tables of one width. A coefficient whose place on the diagonal of `gram` is zero becomes zero.
    With a `reach` between 1 and 2, each step goes that many times as far as the best, which still lowers it.
    """
    diagonal, rows = gram.diagonal(), len(solutions)
    used = int(np.flatnonzero(diagonal).max(initial=-1)) + 1
    scales = np.divide(reach, diagonal, out=np.zeros_like(diagonal), where=diagonal > 1e-20)
    pulls = np.ascontiguousarray(gram * scales[:, None], np.float32)
    np.fill_diagonal(pulls, (reach - 1) * (scales > 0))
    parts = min(threads(), 1 + rows // SMALLEST_TASK)
    scratch = aligned_zeros((parts, 3, len(gram) * LANES), np.float32)
    problem = solutions, targets, pulls, scales, used, sweeps
    spread(lambda part: _descend(rows * part // parts, rows * (part + 1) // parts, *problem, *scratch[part]), parts)


@kernel
def _descend(
    first: int,
    end: int,
    solutions: np.ndarray,
    targets: np.ndarray,
    pulls: np.ndarray,
    scales: np.ndarray,
    used: int,
    sweeps: int,
    now: np.ndarray,
    aims: np.ndarray,
    square: np.ndarray,
) -> None:
    """Each lane is a row, so a step waits for no sum across lanes."""
    width = len(scales)
    for row in range(first, end, LANES):
        size = min(LANES, end - row)
        _to_lanes(solutions, row, size, square, now)
        _to_lanes(targets, row, size, square, aims)
        for _ in range(sweeps):
            for own in range(used):
                a, b, c, d = load(aims, own * LANES) * repeat(scales[own]), repeat(0), repeat(0), repeat(0)
                for other in range(0, used, 4):
                    line, place = unsigned(own), unsigned(other)
                    a = a - load(now, other * LANES) * repeat(pulls[line, place])
                    b = b - load(now, (other + 1) * LANES) * repeat(pulls[line, place + unsigned(1)])
                    c = c - load(now, (other + 2) * LANES) * repeat(pulls[line, place + unsigned(2)])
                    d = d - load(now, (other + 3) * LANES) * repeat(pulls[line, place + unsigned(3)])
                store(now, own * LANES, larger((a + b) + (c + d), repeat(0)))
        for own in range(used, width):
            store(now, own * LANES, repeat(0))
        for at in range(0, width, LANES):
            transpose(now, at * LANES, now, at * LANES)
            for lane in range(size):
                store(solutions, (row + lane) * width + at, load(now, (at + lane) * LANES))


@kernel
def _to_lanes(table: np.ndarray, row: int, size: int, square: np.ndarray, columns: np.ndarray) -> None:
    width = table.shape[1]
    for at in range(0, width, LANES):
        for lane in range(size):
            store(square, lane * LANES, load(table, (row + lane) * width + at))
        transpose(square, 0, columns, at * LANES)
