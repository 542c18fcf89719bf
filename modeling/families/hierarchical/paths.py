"""Draw a document's path down the tree, given the level of each of its tokens."""

from typing import NamedTuple

import numpy as np

from modeling.families.hierarchical.state import State, count
from modeling.kernels.elementary import log
from modeling.kernels.lanes import LANES, load, repeat, store
from modeling.kernels.runtime import kernel, unsigned

AT_ONCE = 3  # Probabilities that float32 can multiply before their logarithm is taken.
NEGLIGIBLE = 20  # Nats below the likeliest path.


class Scratch(NamedTuple):
    """One thread's work on one document."""

    words: np.ndarray  # (longest,): of its tokens of one level
    repeats: np.ndarray  # (longest,): how often the word came before among them
    own: np.ndarray  # (columns,): 1 for a node whose counts still hold the document, and otherwise 0
    likelihoods: np.ndarray  # (columns,): the log probability of its tokens of that node's level
    logs: np.ndarray  # (columns,): the same for the whole path
    weights: np.ndarray  # (columns,): of the path to each leaf, and of a new branch from each other node

    @classmethod
    def of(cls, state: State) -> "Scratch":
        longest, columns = np.diff(state.starts).max(), len(state.sizes)
        tokens = np.zeros(longest, np.int32), np.zeros(longest, np.float32)
        return cls(*tokens, *np.zeros((2, columns), np.float32), *np.zeros((2, columns)))


@kernel
def choose(
    state: State, rows: np.ndarray, gamma: float, draws: np.ndarray, scratch: Scratch, counted: bool
) -> np.ndarray:
    """For each document and its random number, the leaf to join or the node to branch from.

    It changes nothing, so all cores can do it at once. Unless `counted`, the documents are not in the counts.
    With γ = 0 no node is born. `scratch` is left holding the last document's weights.
    """
    chosen, depth = np.zeros(len(rows), np.int64), len(state.eta)
    for place, document in enumerate(rows):
        for level in range(depth):
            scratch.own[state.paths[document, level]] = counted
        for level in range(1, depth):
            _score_level(state, document, level, scratch)
        target = _weigh(state, gamma, scratch) * draws[place]
        for node in range(len(state.sizes)):
            if scratch.weights[node] > 0 and target >= 0:
                chosen[place] = node
                target -= scratch.weights[node]
        for level in range(depth):
            scratch.own[state.paths[document, level]] = 0
    return chosen


@kernel
def move(state: State, rows: np.ndarray, gamma: float, draws: np.ndarray, scratch: Scratch, counted: bool) -> None:
    """Choose each document's path in turn, and count it there."""
    for place, document in enumerate(rows):
        node = choose(state, rows[place : place + 1], gamma, draws[place : place + 1], scratch, counted)[0]
        if counted:
            count(state, document, np.int64(-1))  # numba would compile it again for each plain number.
        _follow(state, document, node, scratch.own)
        count(state, document, np.int64(1))


@kernel
def _weigh(state: State, gamma: float, scratch: Scratch) -> float:
    """Fill `scratch.weights` from its likelihoods, and return their sum."""
    depth, sizes, edges, own = len(state.eta), state.sizes, state.edges, scratch.own
    weights, logs = scratch.weights, scratch.logs
    weights[0], logs[0] = 1, 0
    for level in range(1, depth):
        for node in range(edges[level], edges[level + 1]):
            parent, size = state.parents[node], sizes[node] - own[node]
            weights[node] = weights[parent] * size / (sizes[parent] - own[parent] + gamma) if size else 0
            logs[node] = logs[parent] + scratch.likelihoods[node]
    fresh = 0.0
    for level in range(depth - 1, 0, -1):
        free = _free(state, level, own)
        fresh += scratch.likelihoods[free] if free else -np.inf
        for node in range(edges[level - 1], edges[level]):
            size = sizes[node] - own[node]
            weights[node] *= gamma / (size + gamma) if size else 1
            logs[node] += fresh
    best, total = -np.inf, 0.0
    for node in range(len(sizes)):
        best = max(best, logs[node] if weights[node] > 0 else -np.inf)
    for node in range(len(sizes)):
        likely = weights[node] > 0 and logs[node] > best - NEGLIGIBLE
        weights[node] = weights[node] * np.exp(logs[node] - best) if likely else 0
        total += weights[node]
    return total


@kernel
def _score_level(state: State, document: int, level: int, scratch: Scratch) -> None:
    """The log probability of the document's tokens of this level under each of its nodes, topics integrated out.

    Another node's counts rise with each token. Those of the document's own node hold them already, and fall.
    """
    words, repeats, listed, last, before = scratch.words, scratch.repeats, 0, -1, 0
    for token in range(unsigned(state.starts[document]), unsigned(state.starts[document + 1])):
        word, wanted = state.words[token], state.levels[token] == level
        before, last = before * (word == last), word
        words[unsigned(listed)], repeats[unsigned(listed)] = word, before
        listed, before = listed + wanted, before + wanted
    (vocabulary, width), eta = state.word_counts.shape, np.float32(state.eta[level])
    end = state.edges[level + 1]
    while end > state.edges[level] + 1 and not state.sizes[end - 1] + state.sizes[end - 2]:  # One free column will do.
        end -= 1
    for at in range(state.edges[level], end, LANES):
        own, logs = load(scratch.own, at), repeat(0)
        step, masses = repeat(1) - own - own, load(state.totals, at) - own + repeat(eta * np.float32(vocabulary))
        for first in range(0, listed, AT_ONCE):
            above, below = repeat(1), repeat(1)
            for token in range(unsigned(first), unsigned(min(first + AT_ONCE, listed))):
                counts = load(state.word_counts, words[token] * width + at) + (step * repeat(repeats[token]) - own)
                above, below = above * (counts + repeat(eta)), below * (masses + step * repeat(token))
            logs = logs + log(above / below)
        store(scratch.likelihoods, at, logs)


@kernel
def _free(state: State, level: int, own: np.ndarray) -> int:
    """A column for a new node, or 0 if the level is full."""
    for node in range(state.edges[level], state.edges[level] + state.room[level]):
        if state.sizes[node] == own[node]:
            return node
    return 0


@kernel
def _follow(state: State, document: int, node: int, own: np.ndarray) -> None:
    """Take the path down to this node, and on from it through new ones."""
    paths, reached = state.paths, 0
    while node >= state.edges[reached + 1]:
        reached += 1
    paths[document, reached] = node
    for level in range(reached, 0, -1):
        paths[document, level - 1] = state.parents[paths[document, level]]
    for level in range(reached + 1, len(state.eta)):
        paths[document, level] = _free(state, level, own)
        state.parents[paths[document, level]] = paths[document, level - 1]
