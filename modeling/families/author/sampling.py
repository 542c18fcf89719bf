"""The shared sampler, with each document's weights taken from its authors."""

import numpy as np
from scipy import sparse

from modeling.checkpoints import State
from modeling.corpus import Corpus
from modeling.families.author.sharing import tally, weigh
from modeling.kernels.gibbs import Sampler
from modeling.kernels.priors import LEAST
from modeling.kernels.products import table
from modeling.kernels.runtime import Spread, even_edges
from modeling.kernels.schedule import Schedule

REFRESH = 3  # Sweeps between looks at what an author's other documents have become.
LEARNING_STEPS = 2
MOST_ALPHA = 5.0  # Authors who hardly differ would drive it up without end.
BYLINES_PER_TASK = 4000  # Tasks follow from the corpus and not from the cores, so that sums keep one order.


def bylines_of(corpus: Corpus) -> sparse.csr_array:
    """(documents, authors). A text that names none gets an author of its own, after the real ones."""
    assert corpus.authors
    members = corpus.authors.members
    rows = np.flatnonzero(np.diff(members.indptr) == 0)
    texts, of_row = np.unique(corpus.sources[rows], return_inverse=True)
    nameless = sparse.csr_array((np.ones(len(rows), bool), (rows, of_row)), shape=(len(corpus), len(texts)))
    return sparse.hstack([members, nameless], format="csr")


class AuthorSampler(Sampler):
    def __init__(self, corpus: Corpus, topics: int, seed: int, spread: Spread) -> None:
        super().__init__(corpus.counts, topics, seed, spread)
        self.bylines = bylines = bylines_of(corpus)
        (documents, authors), sizes = bylines.shape, np.diff(bylines.indptr)
        self._by_document = bylines.indptr.astype(np.int64), bylines.indices.astype(np.int64)
        starts = np.r_[0, np.cumsum(np.bincount(bylines.indices, minlength=authors))]
        self._by_author = starts, np.argsort(bylines.indices, kind="stable"), np.repeat(np.arange(documents), sizes)
        self._tasks, self._share_out = 1 + bylines.nnz // BYLINES_PER_TASK, spread
        self._edges = even_edges(np.diff(starts), self._tasks), even_edges(sizes, self._tasks)
        self.parts = table(bylines.nnz, topics, np.repeat(1 / sizes, sizes)[:, None])
        self.author_counts = table(authors, topics)
        self.written, self.author_words = np.zeros(bylines.nnz), np.zeros(authors)
        self._own_counts, self._prior, self._factors = (table(documents, topics) for _ in range(3))
        self._followed: tuple[np.ndarray, float] | None = None
        self._sweeps = 0

    def follow(self, alpha: np.ndarray, beta: float) -> None:
        """Take the documents' weights from their authors, now and every few sweeps."""
        self._followed, self._sweeps = (alpha, beta), 0
        self._refresh(update=False)

    def sweep(self, average: bool = False) -> float:
        if self._sweeps and self._sweeps % REFRESH == 0:
            self._refresh(update=True)
        self._sweeps += self._followed is not None
        return super().sweep(average)

    def share(self, doc_counts: np.ndarray, alpha: np.ndarray, update: bool) -> np.ndarray:
        """Count the authors' words and weigh the documents. Returns an α that better predicts each word."""
        self._own_counts[:, : self.topics] = doc_counts
        tables = self._own_counts, self.parts, self.author_counts, self.written, self.author_words
        pulls, lengths = np.zeros((self._tasks, self.parts.shape[1] + 1)), self.tiles.lengths.astype(np.int64)
        rest = table(1, self.topics, alpha)[0], update, self._prior, self._factors
        authors, documents = self._edges
        self._share_out(lambda n: tally(*authors[n : n + 2], *self._by_author, *tables), self._tasks)
        self._share_out(
            lambda n: weigh(*documents[n : n + 2], *self._by_document, lengths, *tables, *rest, pulls[n]), self._tasks
        )
        sums = pulls.sum(0)
        return np.clip(alpha * sums[: self.topics] / sums[-1], LEAST, MOST_ALPHA)

    def state(self) -> State:
        return super().state() | {"parts": self.parts}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.parts[:] = state["parts"]

    def _refresh(self, update: bool) -> None:
        assert self._followed
        alpha, beta = self._followed
        self.share(self.doc_counts, alpha, update)
        self.set_priors(self._prior[:, : self.topics], beta)
        self.tilt()[:] = self._factors[:, : self.topics]


class AuthorSchedule(Schedule):
    """Here α is the prior over an author's interests."""

    sampler: AuthorSampler

    def set_priors(self) -> None:
        self.sampler.follow(self.alpha, self.beta)

    def learn_alpha(self) -> None:
        sampler = self.sampler
        for _ in range(LEARNING_STEPS):
            self.alpha = sampler.share(sampler.doc_counts, self.alpha, update=True)
