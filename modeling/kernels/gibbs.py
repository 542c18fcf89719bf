"""A collapsed Gibbs sampler for any model whose tokens choose a topic by their document and their word."""

import json
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from modeling.checkpoints import State
from modeling.kernels.lanes import LANES, padded
from modeling.kernels.relay import new_board, relay
from modeling.kernels.runtime import Spread, aligned_zeros, kernel
from modeling.kernels.sweep import SPARE_SQUARES
from modeling.kernels.tiles import Tiles
from modeling.machine import threads

SCATTER = 0.1  # Of a turn; see sweep.py. With none, a token could only swap between the same two columns.
GAP = 32  # Steps between two threads' own tables. A core fetches ahead, and would take the other's lines from it.
OVERWHELMING = 1e12  # A prior of this mass leaves the counts no say.


class Sampler:
    """Every token's topic, and the counts that follow from them. Call `set_priors`, then `sweep` again and again."""

    def __init__(self, counts: sparse.csr_array, topics: int, seed: int, spread: Spread) -> None:
        self.tiles, self._spread, self._random = Tiles.of(counts), spread, np.random.default_rng(seed)
        self.reassign(self._random.integers(topics, size=len(self.tiles.words), dtype=np.uint16), topics)

    def reassign(self, assigned: np.ndarray, topics: int) -> None:
        """Begin again from these topics, one for each token of `tiles`. Call `set_priors` afterwards."""
        for table in ("_counts", "doc_counts", "word_counts", "_sums", "_priors"):
            vars(self).pop(table, None)  # Freed before the new ones are made.
        self.assigned, self.topics, self._width = assigned.astype(np.uint16, copy=False), topics, padded(topics)
        self._tilt = aligned_zeros((0,), np.float32)
        self._counts = (
            self._counted(self.tiles.documents, self.tiles.lengths),
            self._counted(self.tiles.words, self.tiles.frequencies),
        )
        self.doc_counts, self.word_counts = map(self._unpadded, self._counts)  # (documents or words, topics)
        self.totals = self.word_counts.sum(0, dtype=np.float64)  # (topics,)
        self._sums = tuple(aligned_zeros(t.shape, np.float32 if t.itemsize == 2 else np.float64) for t in self._counts)
        self._averaged = 0

    @property
    def lengths(self) -> np.ndarray:
        return self.tiles.lengths

    def set_priors(self, doc_prior: np.ndarray, word_prior: np.ndarray | float) -> None:
        """`doc_prior` is (topics,) or (documents, topics); `word_prior` is one number or (words, topics).

        A zero bars a topic from a document or word, once `start_from` has moved its tokens out. Each token must be
        left some topic.
        """
        self._priors = self._padded(doc_prior), self._padded(word_prior)
        mass = np.sum(word_prior, 0) if np.ndim(word_prior) else word_prior * len(self.word_counts)
        self._word_mass = np.full(self.topics, mass, np.float64)
        lengths = self.tiles.lengths
        self._log_doc_mass = (lengths * np.log(np.where(lengths, lengths - 1 + doc_prior.sum(-1), 1))).sum()

    def tilt(self) -> np.ndarray:
        """A factor on the weight of each topic in each document, (documents, topics): ones, to be changed in place."""
        if not len(self._tilt):
            self._tilt = self._padded(np.broadcast_to(np.float32(1), self.doc_counts.shape))
        return self._unpadded(self._tilt)

    def start_from(self, doc_topic: np.ndarray, topic_word: np.ndarray) -> None:
        """Draw every token's topic afresh, from these shares and topics alone. Call `set_priors` afterwards."""
        self.set_priors(doc_topic * OVERWHELMING, topic_word.T * OVERWHELMING)
        self._resample([False], scatter=1.0)

    def sweep(self, average: bool = False) -> float:
        """Resample every token. Returns the mean log probability of a token, given the topics of all the others."""
        return self._resample([average])[0]

    def sweeps(self, averaged: Sequence[bool]) -> list[float]:
        """One sweep for each flag. It is quicker than calling `sweep` for each, unless a subclass has its own."""
        return (
            self._resample(averaged) if type(self).sweep is Sampler.sweep else [self.sweep(each) for each in averaged]
        )

    def _resample(self, averaged: Sequence[bool], scatter: float = SCATTER) -> list[float]:
        tiles, side, workers = self.tiles, self.tiles.side, min(threads(), self.tiles.side)
        seeds = self._random.integers(2**32, size=(len(averaged), side * side))
        logs, self.totals = np.zeros(seeds.shape), self.totals.copy()
        changes = aligned_zeros((side, self._width + GAP * LANES), np.int32)
        scale = self._padded(1 / (self.totals + self._word_mass))
        scratch = aligned_zeros((workers, self._width // LANES + SPARE_SQUARES + GAP, LANES * LANES), np.float32)
        tables = tiles.documents, tiles.words, self.assigned, *self._counts, *self._priors, self._tilt, *self._sums
        plan = new_board(side), tiles.diagonals, tiles.starts, seeds, np.array(averaged, bool), scatter, logs
        sizes = self._word_mass, self.totals, changes, scale
        self._spread(lambda own: relay(own * side // workers, *plan, *sizes, scratch[own, :-GAP], tables), workers)
        self._averaged += sum(averaged)
        return ((logs.sum(1) - self._log_doc_mass) / len(self.assigned)).tolist()

    def expected_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """The document and word counts, as means over the averaged sweeps of each token's whole distribution.

        This hands over the sums' own memory, so it ends the sampler's work.
        """
        doc_sums, word_sums = (self._unpadded(np.divide(sums, self._averaged, out=sums)) for sums in self._sums)
        del self._sums
        return doc_sums, word_sums

    def state(self) -> State:
        """All that `restore` needs, but for the priors and the tilt."""
        sums = dict(zip(("doc_sums", "word_sums"), self._sums, strict=True)) if self._averaged else {}
        random = json.dumps(self._random.bit_generator.state)
        return {"assigned": self.assigned, "random": random, "averaged": self._averaged, **sums}

    def restore(self, state: State) -> None:
        self.assigned[:], self._averaged = state["assigned"], int(state["averaged"])
        self._random.bit_generator.state = json.loads(str(state["random"]))
        for name, sums in zip(("doc_sums", "word_sums"), self._sums, strict=True) if self._averaged else ():
            sums[:] = state[name]
        self.recount()

    def recount(self) -> None:
        """Make the counts those of `assigned`, after a change to it."""
        for rows, table in zip((self.tiles.documents, self.tiles.words), self._counts, strict=True):
            table[:] = 0
            _count(rows, self.assigned, table, self._width)
        self.totals = self.word_counts.sum(0, dtype=np.float64)

    def _counted(self, rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Two bytes a count halve the traffic to memory, and serve wherever no row can overflow them."""
        table = aligned_zeros((len(sizes) * self._width,), np.int16 if sizes.max() < 2**15 else np.int32)
        _count(rows, self.assigned, table, self._width)
        return table

    def _padded(self, values: np.ndarray | float) -> np.ndarray:
        table = aligned_zeros((len(np.atleast_2d(values)) * self._width,), np.float32)
        self._unpadded(table)[:] = values
        return table

    def _unpadded(self, table: np.ndarray) -> np.ndarray:
        return table.reshape(-1, self._width)[:, : self.topics]


@kernel
def _count(rows: np.ndarray, assigned: np.ndarray, table: np.ndarray, width: int) -> None:
    for token in range(len(rows)):
        table[rows[token] * width + assigned[token]] += 1
