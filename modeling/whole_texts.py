"""Links, readers and votes belong to whole texts, while topics are found in passages. This joins the two."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.phrasing import counted, listed
from modeling.result import TopicFit
from modeling.subsets import without_documents

HELD_OUT_PART = 5


@dataclass(frozen=True, eq=False)
class WholeTexts:
    """The texts of a corpus. Where none was split, they are its documents."""

    corpus: Corpus
    rows: np.ndarray  # (texts,): the row of each one's first passage
    of_row: np.ndarray  # (documents,): the position of each row's text
    lengths: np.ndarray  # (texts,): counted words

    @classmethod
    def of(cls, corpus: Corpus) -> "WholeTexts":
        rows, of_row = np.unique(corpus.sources, return_inverse=True)
        return cls(corpus, rows, of_row, np.bincount(of_row, corpus.lengths).astype(np.int64))

    def __len__(self) -> int:
        return len(self.rows)

    def means(self, counts: np.ndarray) -> np.ndarray:
        """(texts, topics): the part of each text's words that is in each topic, from each document's counts; z̄."""
        if len(self) < len(counts):
            counts = self._passages @ counts.astype(np.float32, copy=False)
        return np.divide(counts, np.maximum(self.lengths, 1)[:, None], dtype=np.float32)

    def shares_in(self, fit: TopicFit) -> np.ndarray:
        """(texts, topics): θ. That of a split text is the mean of its passages', weighted by their lengths."""
        split = len(self) < len(self.corpus)
        return self.means(fit.doc_topic * self.corpus.lengths[:, None].astype(np.float32)) if split else fit.doc_topic

    def without(self, texts: np.ndarray) -> "WholeTexts":
        """These texts are left with no words."""
        lengths = self.lengths.copy()
        lengths[texts] = 0
        rows = np.flatnonzero(lengths[self.of_row] == 0)
        return replace(self, corpus=without_documents(self.corpus, rows), lengths=lengths)

    def shares_as_new(self, fit: TopicFit, texts: np.ndarray) -> np.ndarray:
        """The shares of texts that a fit never saw, each taken whole, as if it had been pasted in."""
        from modeling.kernels.fold_in import fold_in

        assert fit.prior is not None
        return fold_in(fit.topic_word, self._passages[texts] @ self.corpus.counts, fit.prior)

    def wordless(self, rows: np.ndarray, role: str, consequence: str) -> list[str]:
        """A remark on those of these texts that have no counted word, if there are any."""
        numbers = (np.unique(rows[self.lengths[self.of_row[rows]] == 0]) + 1).tolist()
        subject = f"{counted(len(numbers), 'document')} {role} {'has' if len(numbers) == 1 else 'have'}"
        return [f"{subject} no counted words (No. {listed(numbers)}). {consequence}"] if numbers else []

    @property
    def _passages(self) -> sparse.csr_array:
        """(texts, documents), with a 1 for each passage of a text."""
        size = len(self.of_row)
        return sparse.csr_array((np.ones(size, np.int8), np.arange(size), np.r_[self.rows, size]))


def texts_among(corpus: Corpus, marked: np.ndarray) -> int:
    """How many texts have a passage among the marked documents."""
    return len(np.unique(corpus.sources[marked]))


def held_out(eligible: np.ndarray, most: int, seed: int) -> np.ndarray:
    """A random fifth of the positions that are eligible, in order."""
    positions = np.random.default_rng(seed).permutation(np.flatnonzero(eligible))
    return np.sort(positions[: min(len(positions) // HELD_OUT_PART, most)])
