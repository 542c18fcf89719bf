"""A corpus's tokens, laid out so that many cores can resample them with no lock and no copy of any table.

Documents and words are each cut into `side` parts, which makes a square of tiles. Tiles on one diagonal share no
document and no word. The cut depends on the corpus alone, so a result does not depend on the number of cores.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.corpus import frequencies_of, lengths_of
from modeling.kernels.lanes import LANES
from modeling.kernels.runtime import csr_arrays, even_edges, kernel

STREAMS = LANES  # Neighbouring tokens come from this many far-apart documents, so they can be drawn at once.
SMALLEST_TILE = 25_000  # Tokens: enough work to be worth handing to a thread.
RUNS = 4  # In each part. Rare words are slow to fetch and early documents differ from late, so each gets some of all.
SHORTEST_VISIT = 8  # Tokens of a document in one tile: enough to be worth fetching its counts.


@dataclass(frozen=True, eq=False)
class Tiles:
    side: int
    diagonals: np.ndarray  # (side, side): their tiles. A place keeps its words, or its documents if they are more.
    starts: np.ndarray  # (side * side + 1,): tile (i, j) holds the tokens from starts[i * side + j] to the next start
    documents: np.ndarray  # (tokens,)
    words: np.ndarray  # (tokens,)
    lengths: np.ndarray  # (documents,): the tokens of each document
    frequencies: np.ndarray  # (words,): the tokens of each word

    @classmethod
    def of(cls, counts: sparse.csr_array) -> "Tiles":
        cells = csr_arrays(counts)
        lengths, frequencies = lengths_of(counts), frequencies_of(counts)
        tokens = int(lengths.sum(dtype=np.int64))
        most = min((tokens / SMALLEST_TILE) ** 0.5, tokens / np.count_nonzero(lengths) / SHORTEST_VISIT)
        side = 2 ** int(np.log2(np.clip(most, 2, 64)))
        row, column = _dealt(lengths, side), _dealt(frequencies, side)
        starts = np.zeros(side * side + 1, np.int64)
        documents, words = (np.empty(tokens, np.uint16 if size <= 2**16 else np.int32) for size in counts.shape)
        _lay_out(*cells, row * side, column, starts, np.zeros_like(starts), documents, words)
        kept, moving = np.arange(side), np.add.outer(np.arange(side), np.arange(side)) % side
        diagonals = moving * side + kept if len(frequencies) >= len(lengths) else kept * side + moving
        return cls(side, diagonals, starts, documents, words, lengths, frequencies)


def _dealt(sizes: np.ndarray, parts: int) -> np.ndarray:
    """Each item's part. Runs of neighbours go, largest first, to the part that has least so far."""
    edges = even_edges(sizes, parts * RUNS)
    runs, loads = np.diff(np.r_[0, np.cumsum(sizes, dtype=np.int64)][edges]), np.zeros(parts, np.int64)
    owners = np.empty(len(runs), int)
    for run in np.argsort(-runs, kind="stable"):
        owners[run] = loads.argmin()
        loads[owners[run]] += runs[run]
    return np.repeat(owners, np.diff(edges))


@kernel
def _lay_out(
    cell_starts: np.ndarray,
    cell_words: np.ndarray,
    cell_counts: np.ndarray,
    first_tile: np.ndarray,
    column: np.ndarray,
    starts: np.ndarray,
    filled: np.ndarray,
    documents: np.ndarray,
    words: np.ndarray,
) -> None:
    for document in range(len(first_tile)):
        for cell in range(cell_starts[document], cell_starts[document + 1]):
            starts[first_tile[document] + column[cell_words[cell]] + 1] += cell_counts[cell]
    for tile in range(1, len(starts)):
        starts[tile] += starts[tile - 1]
    for document in range(len(first_tile)):
        for cell in range(cell_starts[document], cell_starts[document + 1]):
            tile = first_tile[document] + column[cell_words[cell]]
            for _ in range(cell_counts[cell]):
                at = starts[tile] + filled[tile]
                documents[at], words[at] = document, cell_words[cell]
                filled[tile] += STREAMS
                if at + STREAMS >= starts[tile + 1]:  # This stream is full: begin the next.
                    filled[tile] = filled[tile] % STREAMS + 1
