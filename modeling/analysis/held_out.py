"""Test a model's settings: fit them to most of a corpus, and predict the documents that were kept back."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from modeling import families
from modeling.analysis import coherence, predictive, quality, tokens
from modeling.corpus import Corpus
from modeling.errors import ModelingError
from modeling.progress import Progress, silent
from modeling.subsets import without_documents

FEWEST_HELD_OUT = 2
SMOOTHING = 0.5  # Added to every word's count in the baseline, which must allow for words that it never saw.
SHOWN_WORDS = 6


@dataclass(frozen=True)
class Trial:
    topics: int
    predictive: float  # Nats per word, on the held-out documents.
    baseline: float  # The same, from the training documents' word frequencies alone.
    npmi: float  # The mean over the topics, in the training documents.
    exclusivity: float
    held_out: int  # Documents.
    words: list[list[str]]  # The top few of each topic.

    @property
    def gain(self) -> float:
        return self.predictive - self.baseline

    @property
    def times_likelier(self) -> float:
        """How much likelier the topics make a typical hidden word than the baseline does."""
        return float(np.exp(self.gain))


def check(corpus: Corpus, model: str) -> None:
    """Raise the reason why this model cannot be tested on this corpus."""
    if not (family := families.get(model)).predicts:
        raise ModelingError(
            f"The weights of {family.title} are not probabilities, so it cannot be scored on unseen text, "
            "or have its number of topics chosen by that score."
        )
    split(corpus)


def split(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The rows to leave out of training, and those of them to score. Very short ones are scored only if most are so.

    They depend on the corpus alone. Passages go with their whole text, whose other passages would flatter a model
    that can learn one text's words.
    """
    lengths = corpus.lengths
    shortest = 10 if 2 * np.count_nonzero(lengths >= 10) >= np.count_nonzero(lengths) else 2
    sources, usable = corpus.sources, lengths >= shortest
    if not corpus.begins_text.all():
        texts = predictive.hold_out(np.bincount(sources[usable]), 1)[1]
        if len(texts) >= FEWEST_HELD_OUT:
            rows = np.random.default_rng(0).permutation(np.flatnonzero(usable & np.isin(sources, texts)))
            rows = np.sort(rows[: predictive.MOST_HELD_OUT])
            return np.flatnonzero(np.isin(sources, sources[rows])), rows
    rows = predictive.hold_out(lengths, shortest)[1]
    if len(rows) < FEWEST_HELD_OUT:
        raise ModelingError(
            f"Testing a model takes at least {10 * FEWEST_HELD_OUT} documents with {shortest} or more counted words. "
            "Long texts can be split into passages when they are imported."
        )
    return rows, rows


def trial(corpus: Corpus, model: str = families.DEFAULT, *, progress: Progress = silent, **settings: Any) -> Trial:
    check(corpus, model)
    left_out, rows = split(corpus)
    training, hidden = without_documents(corpus, left_out), corpus.counts[rows]
    fit = families.topics_alone(training, model, progress=progress, **settings)
    frequencies = training.frequencies + SMOOTHING
    lists = coherence.top_words(fit.topic_word)
    return Trial(
        topics=len(fit.topic_word),
        predictive=predictive.completion(*tokens.weights_for(fit, rows, hidden)),
        baseline=predictive.predictive(frequencies[None], hidden),
        npmi=float(quality.coherences(fit).mean()),
        exclusivity=float(quality.exclusivity(fit.topic_word, lists).mean()),
        held_out=len(rows),
        words=[[corpus.vocabulary[word] for word in words[:SHOWN_WORDS]] for words in lists],
    )
