"""Everything that the sampler of a tree changes, as arrays that its kernels take in one argument.

A node is a column of `word_counts`. Each level has a run of columns, in whole vectors, so that one pass over a
document's tokens scores all of that level's nodes at once. A column with no documents is free for a new node.
"""

from typing import NamedTuple

import numpy as np

from modeling.kernels.runtime import kernel


class State(NamedTuple):
    starts: np.ndarray  # (documents + 1,): each one's first token
    words: np.ndarray  # (tokens,), sorted within a document
    levels: np.ndarray  # (tokens,)
    paths: np.ndarray  # (documents, depth): nodes
    level_counts: np.ndarray  # (documents, depth): tokens
    edges: np.ndarray  # (depth + 1,): each level's first column
    room: np.ndarray  # (depth,): how many of its columns may be used
    parents: np.ndarray  # (columns,)
    sizes: np.ndarray  # (columns,): documents
    totals: np.ndarray  # (columns,): tokens
    word_counts: np.ndarray  # (words, columns)
    eta: np.ndarray  # (depth,): the prior on each level's words


@kernel
def count(state: State, document: int, change: int) -> None:
    """Add a document to the counts along its path, or take it out."""
    for level in range(len(state.eta)):
        state.level_counts[document, level] = 0
    for token in range(state.starts[document], state.starts[document + 1]):
        state.word_counts[state.words[token], state.paths[document, state.levels[token]]] += change
        state.level_counts[document, state.levels[token]] += 1
    for level in range(len(state.eta)):
        state.sizes[state.paths[document, level]] += change
        state.totals[state.paths[document, level]] += change * state.level_counts[document, level]


@kernel
def count_all(state: State, rows: np.ndarray, change: int) -> None:
    for document in rows:
        count(state, document, change)
