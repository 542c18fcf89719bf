"""A tree of topics, every document's path down it, and every token's level on that path."""

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from modeling.corpus import frequencies_of, lengths_of
from modeling.families.hierarchical import levels, paths
from modeling.families.hierarchical.placing import drawn_shares
from modeling.families.hierarchical.state import State, count_all
from modeling.kernels.lanes import padded
from modeling.kernels.pooling import likeness, nearest_pairs, word_gains
from modeling.kernels.priors import learn_word_prior
from modeling.kernels.runtime import Spread, aligned_zeros, even_edges, in_ranges

GAMMA = 1.0  # Of the nested Chinese restaurant process. The words of a document far outweigh it.
LEAST_ETA = 0.01
FEWEST_DOCUMENTS, SMALLEST_LEAF = 3, 0.3  # A leaf needs these, and this part of the average leaf's.
SMALLEST_TASK, SHORTEST_VISIT = 15_000, 16  # Tokens: worth handing to a thread, and worth fetching a document for.
MOST_PARTS = 16
NO_SUMS = np.zeros((0, 0), np.float32)


class TreeSampler:
    """How its work is divided depends on the corpus alone, so a result does not depend on the number of cores."""

    def __init__(
        self,
        counts: sparse.csr_array,
        branches: np.ndarray,
        room: list[int],
        token_levels: np.ndarray,
        eta: list[float],
        random: np.random.Generator,
        spread: Spread,
    ) -> None:
        """`branches`, (documents, depth), numbers each document's node within its level. Each level has `room`."""
        lengths, edges = lengths_of(counts), np.cumsum([0, *map(padded, room)])
        self.rows, self.depth, self.random, self.spread = np.flatnonzero(lengths), len(room), random, spread
        self.state = state = State(
            starts=np.r_[0, lengths.cumsum(dtype=np.int64)],
            words=np.repeat(counts.indices.astype(np.int32, copy=False), counts.data),
            levels=token_levels,
            paths=np.ascontiguousarray(branches + edges[:-1], np.int32),
            level_counts=np.zeros(branches.shape, np.int32),
            edges=edges,
            room=np.array(room),
            parents=np.zeros(edges[-1], np.int32),
            sizes=np.zeros(edges[-1], np.int32),
            totals=np.zeros(edges[-1], np.int32),
            word_counts=aligned_zeros((counts.shape[1], edges[-1]), np.int32),
            eta=np.array(eta, np.float64),
        )
        state.parents[state.paths[self.rows, 1:]] = state.paths[self.rows, :-1]
        count_all(state, self.rows, 1)
        visits = max(len(state.words) / len(self.rows) / SHORTEST_VISIT, 2)
        self._parts = 2 ** int(np.log2(np.clip((len(state.words) / SMALLEST_TASK) ** 0.5, 1, min(visits, MOST_PARTS))))
        self._cuts = even_edges(lengths, self._parts), even_edges(frequencies_of(counts), self._parts)

    def nodes(self, level: int) -> np.ndarray:
        first, end = self.state.edges[level : level + 2]
        return first + np.flatnonzero(self.state.sizes[first:end])

    def draw_paths(self) -> None:
        """Most documents stay where they are. All cores find the others, which then draw again one by one."""
        state, rows, draws = self.state, self.rows, self.random.random(len(self.rows))

        def choose(first: int, end: int) -> np.ndarray:
            return paths.choose(state, rows[first:end], GAMMA, draws[first:end], paths.Scratch.of(state), True)

        if len(rows) > 1:
            chosen = np.concatenate(in_ranges(self.spread, choose, len(rows), -(-len(rows) // self._parts)))
            leaving = chosen != state.paths[rows, -1]
            paths.move(state, rows[leaving], GAMMA, draws[leaving], paths.Scratch.of(state), True)

    def draw_levels(self, sums: tuple[np.ndarray, np.ndarray] | None = None) -> float:
        """Returns the mean log probability of a token, given its document's path and shares, and all other tokens.

        As in LDA's sampler, the cores work at once on parts that have no document and no word in common.
        """
        state, parts, (documents, words) = self.state, self._parts, self._cuts
        shares, seed = drawn_shares(state.level_counts, self.random), int(self.random.integers(2**32))
        doc_sums, word_sums = sums or (NO_SUMS, NO_SUMS)
        logs: list[float] = []

        def draw(part: int, _: int, shift: int, totals: np.ndarray) -> float:
            ranges = documents[(part + shift) % parts :][:2], words[part:][:2]
            return levels.draw(state, *ranges, tuple(state.eta), shares, seed, totals[part], doc_sums, word_sums)

        for shift in range(parts):
            totals = np.tile(state.totals, (parts, 1))
            logs += in_ranges(self.spread, draw, parts, 1, shift, totals)
            state.totals[:] += (totals - state.totals).sum(0, dtype=np.int32)
        return sum(logs) / len(state.words)

    def prune(self) -> None:
        """Dissolve the very small leaves, and draw new paths for their documents among the rest."""
        state = self.state
        leaves = state.sizes[self.nodes(self.depth - 1)]
        fewest = max(FEWEST_DOCUMENTS, SMALLEST_LEAF * len(self.rows) / (leaves >= FEWEST_DOCUMENTS).sum().clip(1))
        sizes = state.sizes[state.paths[self.rows, -1]]
        rows = self.rows[sizes < min(fewest, sizes.max())]
        count_all(state, rows, -1)
        paths.move(state, rows, 0.0, self.random.random(len(rows)), paths.Scratch.of(state), False)

    def merge(self) -> None:
        """Join the siblings that are likelier as one node. Moving a document at a time would take very long."""
        state = self.state
        for level in range(1, self.depth):
            while len(pairs := self._likelier_as_one(level)):
                targets = np.arange(len(state.sizes), dtype=np.int32)
                targets[pairs[:, 1]] = pairs[:, 0]
                state.paths[:, level], state.parents[:] = targets[state.paths[:, level]], targets[state.parents]
                for table in (state.word_counts, state.sizes, state.totals):
                    table[..., pairs[:, 0]] += table[..., pairs[:, 1]]
                    table[..., pairs[:, 1]] = 0

    def _likelier_as_one(self, level: int) -> np.ndarray:
        state, columns = self.state, slice(*self.state.edges[level : level + 2])
        siblings = state.parents[columns, None] == state.parents[columns]
        pairs = columns.start + nearest_pairs(likeness(state.word_counts[:, columns]) * siblings)
        sizes = state.sizes[pairs]
        apart, together = gammaln(sizes).sum(1) + np.log(GAMMA), gammaln(sizes.sum(1))
        if level < self.depth - 1:  # Their children would then sit in one restaurant, and not in two.
            apart -= (gammaln(sizes + GAMMA) - gammaln(GAMMA)).sum(1)
            together -= gammaln(sizes.sum(1) + GAMMA) - gammaln(GAMMA)
        return pairs[word_gains(state.word_counts, state.totals, pairs, state.eta[level]) + together > apart]

    def learn(self) -> None:
        """A likelier η for each level."""
        state = self.state
        for level in range(self.depth):
            columns = slice(*state.edges[level : level + 2])
            if state.totals[columns].any():
                eta = learn_word_prior(state.word_counts[:, columns], state.totals[columns], state.eta[level])
                state.eta[level] = max(eta, LEAST_ETA)
