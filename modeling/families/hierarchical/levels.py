"""Draw the level of each token, given its document's path and shares of the levels."""

import numpy as np

from modeling.families.hierarchical.state import State
from modeling.kernels.lanes import LANES, reserve, store, uniform
from modeling.kernels.products import first_from
from modeling.kernels.runtime import kernel, unsigned

AHEAD = 6  # Tokens: how early a word's counts are fetched from memory.
STALE_PART = 32  # The nodes' totals are held fixed for a few tokens: at most one for every so many in the smallest.


@kernel
def draw(
    state: State,
    documents: np.ndarray,
    words: np.ndarray,
    eta: tuple[float, ...],
    shares: np.ndarray,
    seed: int,
    totals: np.ndarray,
    doc_sums: np.ndarray,
    word_sums: np.ndarray,
) -> float:
    """For the tokens of a range of `documents` and a range of `words`. Returns the sum of their log probabilities.

    `eta` is a tuple so that the loops over the levels are compiled for this very depth. `totals` is this thread's own
    copy. Unless they are empty, the two `sums` receive each token's whole distribution, by level and by node.
    """
    depth, word_counts, log_total = len(eta), state.word_counts, 0.0
    path, gained = np.empty(depth, np.uint64), np.empty(depth, np.int32)
    factors, weights, draws = np.empty((depth, 2)), np.empty(depth), np.empty(LANES, np.float32)
    for document in range(documents[0], documents[1]):
        first = first_from(state.words, state.starts[document], state.starts[document + 1], words[0])
        end = first_from(state.words, first, state.starts[document + 1], words[1])
        while first < end:
            size, product = min(end - first, LANES), 1.0
            for level in range(depth):
                path[level], gained[level] = state.paths[document, level], 0
                size = min(size, 1 + totals[path[level]] // STALE_PART)
                share, mass = shares[document, level], totals[path[level]] + len(word_counts) * eta[level]
                factors[level, 0] = share / mass
                factors[level, 1] = share / (mass - 1)  # For a token that is at this level, and so is left out.
            store(draws, 0, uniform(seed + first))
            for slot in range(size):
                token, total = unsigned(first + slot), 0.0
                word, old, new = unsigned(state.words[token]), state.levels[token], 0
                ahead = state.words[unsigned(min(first + slot + AHEAD, len(state.words) - 1))] * word_counts.shape[1]
                for level in range(depth):
                    reserve(word_counts, ahead + np.int64(path[level]))
                    own = np.int32(level == old)
                    total += factors[level, unsigned(own)] * (word_counts[word, path[level]] - own + eta[level])
                    weights[level] = total
                for level in range(depth - 1):
                    new += weights[level] <= total * draws[slot]
                for level in range(depth):  # No address depends on the draw, so the next token need not wait for it.
                    change = np.int32(level == new) - np.int32(level == old)
                    word_counts[word, path[level]] += change
                    gained[level] += change
                state.levels[token], product = new, product * total
                for level in range(depth if len(word_sums) else 0):
                    chance = (weights[level] - (weights[level - 1] if level else 0)) / total
                    doc_sums[document, level] += chance
                    word_sums[word, path[level]] += chance
            for level in range(depth):
                state.level_counts[document, level] += gained[level]
                totals[path[level]] += gained[level]
            first, log_total = first + size, log_total + np.log(product)
    return log_total
