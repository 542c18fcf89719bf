"""Many sweeps on many cores, with no return to Python between them.

A step is one diagonal of tiles. Threads claim its tiles, and whoever finishes the last opens the next step. A small
corpus has steps shorter than it takes to wake a thread, so a thread with nothing to do stays awake for a moment. No
tile is kept for any thread, so one that is late or has lost its core holds up nothing but the tile that it is on.
"""

import time
from typing import Any

import numpy as np

from modeling.kernels.atomics import count_up, peek, raise_to
from modeling.kernels.runtime import kernel
from modeling.kernels.sweep import resample

OPEN, FINISHED, CLAIMS = 0, 1, 2  # The board: steps opened, tiles finished, then the steps claimed at each place.
PATIENCE = 400_000  # Looks at the board before a nap: about a third of a millisecond.
NAP = 1e-4


def relay(*arguments: Any) -> None:
    """One thread's part. The arguments are those of `_work`."""
    while not _work(*arguments):
        time.sleep(NAP)


def new_board(side: int) -> np.ndarray:
    return np.zeros(CLAIMS + side, np.int64)


@kernel
def _work(
    home: int,
    board: np.ndarray,
    diagonals: np.ndarray,
    starts: np.ndarray,
    seeds: np.ndarray,
    averaged: np.ndarray,
    scatter: float,
    logs: np.ndarray,
    word_mass: np.ndarray,
    totals: np.ndarray,
    changes: np.ndarray,
    scale: np.ndarray,
    scratch: np.ndarray,
    tables: tuple[np.ndarray, ...],
) -> bool:
    """Resample tiles, from place `home` of each diagonal on. Returns False if it tired of waiting before the end."""
    side, patience = len(diagonals), 1
    while patience > 0:
        step = peek(board, OPEN)
        sweep, diagonal = divmod(step, side)
        if sweep == len(averaged):
            return True
        patience -= side
        for turn in range(side):
            place = (home + turn) & (side - 1)
            if peek(board, CLAIMS + place) > step or raise_to(board, CLAIMS + place, step + 1) > step:
                continue
            tile, patience = diagonals[diagonal, place], PATIENCE
            first, end, seed, own = starts[tile], starts[tile + 1], seeds[sweep, tile], changes[place]
            logs[sweep, tile] = resample(first, end, seed, averaged[sweep], scatter, tables, scale, own, scratch)
            if count_up(board, FINISHED) % side == side - 1:
                for other in range(side):
                    for topic in range(len(totals)):
                        totals[topic] += changes[other, topic]
                        changes[other, topic] = 0
                for topic in range(len(totals)):
                    scale[topic] = 1 / (totals[topic] + word_mass[topic])
                count_up(board, OPEN)
    return False
