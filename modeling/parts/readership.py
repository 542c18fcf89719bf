from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.analysis.ranking import top
from modeling.parts import by_topic

KEPT, UNKNOWN = 1.0, 0.01  # a and b: how far a text's presence in a library is trusted, and how far its absence
MOST_CONSULTED = 5000  # Of a text's readers. Leaving out the rest can only make a count of shared readers too low.


@dataclass(frozen=True, eq=False)
class Favourites:
    """What each topic's readers keep most: first the texts inside the topic, then those outside it."""

    readers: np.ndarray = by_topic(0)  # (topics,): how many readers each has
    rows: np.ndarray = by_topic(0)  # (topics, 2, listed)
    counts: np.ndarray = by_topic(0)  # (topics, 2, listed): those of its readers who keep it; 0 past the list's end


@dataclass(frozen=True, eq=False)
class Readership:
    """What a fit learned from readers' libraries. All of it is personal data, or can give that away."""

    rows: np.ndarray  # (texts,): each one's first row
    libraries: sparse.csr_array  # (readers, texts)
    holders: sparse.csr_array  # (texts, readers): the same, transposed
    tastes: np.ndarray = by_topic(1)  # (readers, topics) of float32; u
    appeal: np.ndarray = by_topic(1)  # (texts, topics) of float32; v, which for an unread text is its shares
    stiffness: np.ndarray = by_topic(0, 1)  # (topics, topics): b VᵀV + λ I, over the texts that have readers
    interests: np.ndarray = by_topic(1)  # (readers, topics) of float32: the mean shares of each library
    favourites: Favourites = by_topic()

    def texts_at(self, rows: np.ndarray) -> np.ndarray:
        return np.unique(self.rows.searchsorted(rows.astype(self.rows.dtype), "right") - 1)

    def library(self, reader: int) -> np.ndarray:
        return self.libraries.indices[slice(*self.libraries.indptr[reader : reader + 2])]

    @property
    def popularity(self) -> np.ndarray:
        """How many readers each text has."""
        return np.diff(self.holders.indptr)

    def taste_for(self, appeal: np.ndarray) -> np.ndarray:
        """That of a new reader, from the appeal of each text in their library."""
        own = appeal.astype(np.float64)
        return np.linalg.solve(self.stiffness + (KEPT - UNKNOWN) * own.T @ own, KEPT * own.sum(0)).astype(np.float32)

    def kept_with(self, texts: np.ndarray, least: int) -> np.ndarray:
        """Which texts share at least so many readers with one of these.

        Each is counted on its own. With counts pooled, adding a text to a set could show what one reader keeps.
        """
        shared = np.zeros(len(self.rows), bool)
        for text in texts:
            readers = self.holders.indices[slice(*self.holders.indptr[text : text + 2])][:MOST_CONSULTED]
            if len(readers) >= least:
                shared |= np.bincount(self.libraries[readers].indices, minlength=len(shared)) >= least
        return shared

    def recommend(self, taste: np.ndarray, allowed: np.ndarray, owned: np.ndarray, count: int) -> np.ndarray:
        """The rows of the allowed texts that best suit a taste, other than those `owned`."""
        texts = np.setdiff1d(np.flatnonzero(allowed), owned, assume_unique=True)
        scores = self.appeal[texts] @ taste if 8 * len(texts) < len(allowed) else (self.appeal @ taste)[texts]
        best = top(scores, count)
        return self.rows[texts[best[scores[best] > 0]]]
