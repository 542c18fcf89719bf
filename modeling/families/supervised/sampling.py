"""A sampler in which each document's response has a say in the topics of its words."""

import numpy as np
from scipy import sparse

from modeling.checkpoints import State
from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import Spread

RIDGE = 0.01  # Keeps η finite for a topic that has lost its words.
MOST_ROWS = 20_000  # η is estimated from at most this many documents, and they are tilted this many at a time.
STEEPEST = 5  # The log of the largest factor on a topic.


class SupervisedSampler(Sampler):
    """The response is y ~ Normal(η·z̄, σ²), where z̄ is the part of a document's words that is in each topic.

    Before each sweep η is estimated from the counts, and topic k of a document of N words is weighted by
    exp(λ ηₖ / N), where λ is its residual over σ².
    """

    def __init__(
        self,
        counts: sparse.csr_array,
        topics: int,
        seed: int,
        spread: Spread,
        rows: np.ndarray,
        targets: np.ndarray,
        pull: float,
    ) -> None:
        """`targets` are the responses of `rows`, (rows, outputs). σ² is their variance over `pull`."""
        super().__init__(counts, topics, seed, spread)
        centred = targets - targets.mean(0)
        self._targets = (centred / (np.sqrt(centred.var(0).sum()) or 1)).astype(np.float32)
        self._rows, self._pull = rows, pull
        self._forces = np.zeros_like(self._targets)  # λ
        self._lengths = self.tiles.lengths[rows, None].astype(np.float32)

    def sweep(self, average: bool = False) -> float:
        self.steer()
        return super().sweep(average)

    def state(self) -> State:
        return super().state() | {"forces": self._forces}

    def restore(self, state: State) -> None:
        super().restore(state)
        self._forces[:] = state["forces"]

    def steer(self) -> None:
        """Set the tilt from the present counts."""
        some = slice(None, None, -(-len(self._rows) // MOST_ROWS))
        means = self._means(some)
        products = (means.T @ means).astype(np.float64) + RIDGE * np.eye(self.topics)
        slopes = np.linalg.solve(products, means.T @ self._targets[some]).astype(np.float32)
        for first in range(0, len(self._rows), MOST_ROWS):
            part = slice(first, first + MOST_ROWS)
            means = self._means(part) if len(self._rows) > MOST_ROWS else means
            fitted, forces, lengths = means @ slopes, self._forces[part], self._lengths[part]
            # A Newton step. The whole of it at once would overshoot where a few words can move z̄ far.
            give = np.maximum(means @ slopes**2 - fitted**2, 0) / lengths
            forces += (self._pull * (self._targets[part] - fitted) - forces) / (1 + self._pull * give)
            logs = np.dot(forces / lengths, slopes.T)
            logs -= (forces / lengths * fitted).sum(1, keepdims=True)
            self.tilt()[self._rows[part]] = np.exp(np.clip(logs, -STEEPEST, STEEPEST, out=logs), out=logs)

    def _means(self, part: slice) -> np.ndarray:
        return np.divide(self.doc_counts[self._rows[part]], self._lengths[part], dtype=np.float32)
