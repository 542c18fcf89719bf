"""Matrix factorisation for records that say only "yes" (Hu, Koren and Volinsky 2008), by alternating least squares."""

import numpy as np
from scipy import sparse

from modeling.kernels.lanes import padded
from modeling.kernels.rows import add, dot
from modeling.kernels.runtime import Spread, csr_arrays, in_ranges, kernel
from modeling.parts.readership import KEPT, UNKNOWN

ROWS_PER_TASK, MOST_STEPS, TOLERANCE = 256, 50, 1e-3


def solve(
    cells: sparse.csr_array, others: np.ndarray, pull: float, centres: np.ndarray | None, spread: Spread
) -> np.ndarray:
    """Each row's factors x, which minimise Σ weight × (cell − x · other)² + pull × |x − centre|², over all `others`.

    The empty cells' part of that is the same for all rows. In coordinates that turn it into the identity, conjugate
    gradients need few steps, and each step reads only the row's own cells.
    """
    topics = others.shape[1]
    sizes, axes = np.linalg.eigh((others.T @ others).astype(np.float64))
    whiten = np.zeros((topics, padded(topics)), np.float32)
    whiten[:, :topics] = axes / np.sqrt(UNKNOWN * np.maximum(sizes, 0) + pull)
    rows = cells.shape[0]
    solved = np.zeros((rows, padded(topics)), np.float32) if centres is None else centres @ (np.float32(pull) * whiten)
    in_ranges(spread, _descend, rows, ROWS_PER_TASK, *csr_arrays(cells)[:2], others @ whiten, solved)
    return solved @ whiten.T


@kernel
def _descend(
    first: int, end: int, starts: np.ndarray, columns: np.ndarray, others: np.ndarray, solved: np.ndarray
) -> None:
    """Solve (I + (a − b) Σ w wᵀ) x = a Σ w + c, where w runs over the row's cells and `solved` arrives holding c."""
    width = others.shape[1]
    residual, direction, bent = np.empty(width, np.float32), np.empty(width, np.float32), np.empty(width, np.float32)
    for row in range(first, end):
        own, residual[:] = solved[row], 0
        for cell in range(starts[row], starts[row + 1]):
            at = columns[cell] * width
            add(residual, np.float32(KEPT - (KEPT - UNKNOWN) * dot(own, others, at, width)), others, at, width)
        for topic in range(width):
            direction[topic] = residual[topic]
        left = dot(residual, residual, 0, width)
        enough = left * TOLERANCE**2
        for _ in range(MOST_STEPS):
            if left <= enough:
                break
            for topic in range(width):
                bent[topic] = direction[topic]
            for cell in range(starts[row], starts[row + 1]):
                at = columns[cell] * width
                add(bent, np.float32(KEPT - UNKNOWN) * dot(direction, others, at, width), others, at, width)
            step = left / dot(direction, bent, 0, width)
            add(own, step, direction, 0, width)
            add(residual, -step, bent, 0, width)
            before, left = left, dot(residual, residual, 0, width)
            for topic in range(width):
                direction[topic] = residual[topic] + left / before * direction[topic]
