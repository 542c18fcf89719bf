"""Keep back some documents whose rating or labels are known, test a model on them, and then let it learn from them."""

from dataclasses import dataclass

import numpy as np

from modeling.corpus import Corpus
from modeling.family import Start
from modeling.parts.validation import doubt
from modeling.result import TopicFit, Trace
from modeling.subsets import without_documents
from modeling.whole_texts import HELD_OUT_PART, WholeTexts, held_out, texts_among

FEWEST_TEXTS, MOST_TEXTS = 6, 2000
FINISHING_SWEEPS = 60


@dataclass(frozen=True, eq=False)
class Spared:
    """Passages go with their whole text. The choice depends on the corpus alone, so that fits can be compared."""

    corpus: Corpus
    training: Corpus  # The corpus, without the words of those kept back.
    rows: np.ndarray  # The documents to score.
    half: np.ndarray  # (rows,) of bool: half of their texts
    texts: int

    @classmethod
    def of(cls, corpus: Corpus, known: np.ndarray) -> "Spared | None":
        """`known` marks the documents that could be scored. None if there are too few."""
        whole = WholeTexts.of(corpus)
        texts = held_out(np.bincount(whole.of_row, known) > 0, MOST_TEXTS, 0)
        if len(texts) < FEWEST_TEXTS:
            return None
        hidden = np.isin(whole.of_row, texts)
        rows = np.flatnonzero(hidden & known)
        training = without_documents(corpus, np.flatnonzero(hidden))
        return cls(corpus, training, rows, np.isin(whole.of_row[rows], texts[::2]), len(texts))

    @property
    def sentence(self) -> str:
        passages = f"the {len(self.rows):,} passages of " if len(self.rows) > self.texts else ""
        tested = f"{passages}{self.texts:,} documents"
        return f"Measured on {tested} that were kept back while the model learned.{doubt(self.texts)}"


def taking_in(corpus: Corpus, fit: TopicFit) -> Start:
    """Where a fit of the whole corpus begins, given one without some documents. It takes over that fit's shares."""
    from modeling.kernels.fold_in import fold_in  # Loads numba.

    assert fit.prior is not None
    rows = np.flatnonzero(corpus.lengths > fit.corpus.lengths)
    fit.doc_topic[rows] = fold_in(fit.topic_word, corpus.counts[rows], fit.prior)
    return Start(fit.doc_topic, fit.topic_word)


def continued(first: Trace, second: Trace) -> Trace:
    steps = [first.steps[-1] + step for step in second.steps]
    return Trace(first.measure, first.steps + steps, first.values + second.values, first.converged)


def untested(corpus: Corpus, known: np.ndarray) -> list[str]:
    """A remark, if no documents can be spared."""
    fewest = FEWEST_TEXTS * HELD_OUT_PART
    if texts_among(corpus, known) >= fewest:
        return []
    return [f"With fewer than {fewest} documents to learn from, none can be kept back to test the predictions on."]
