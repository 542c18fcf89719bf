"""The routine measures of each topic. They need only what every fit has."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.analysis import TINY, coherence, similarity, specificity, tokens
from modeling.periods import OUTSIDE
from modeling.result import TopicFit

SHUFFLES = 2  # Enough for the mean, which is all that a verdict uses: shuffles differ little.
FEWEST_TOKENS = 100
CELLS_AT_ONCE, LISTS_AT_ONCE = 2**22, 1_000
EMPTY = 0.03  # Of the size that topics of equal size would have.


@dataclass(frozen=True)
class Measures:
    """Of one topic. Those that need word counts are None for a model that came without them."""

    size: float  # Its part of all the words.
    coherence: float | None  # NPMI, from -1 to 1
    exclusivity: float  # The part of its top words' weight that is its own, from 0 to 1.
    spread: float  # The number of whole texts that would give the same entropy if they held equal parts of it.
    evenness: float  # Its spread over the documents, as a part of the corpus's own.
    main_document: int  # The number of the text that holds most of it (its first passage).
    main_part: float  # How much of the topic that text holds,
    main_size: float  # and how much of the corpus.
    distance: float  # Hellinger, from the corpus's own distribution of words.
    nearest: int | None  # The number of the most similar topic that is not empty.
    nearest_distance: float | None
    burstiness: float | None  # Mutual information of words and documents beyond chance, in nats.


def measure(fit: TopicFit, draw: tokens.Draw | None = None) -> list[Measures]:
    corpus, lists, draw = fit.corpus, coherence.top_words(fit.topic_word), draw or tokens.draw(fit)
    lengths = (np.maximum(corpus.lengths, 1) * fit.modelled).astype(np.float32)
    by_document = _Spread(fit, lengths, np.arange(len(corpus) + 1))
    firsts = np.flatnonzero(np.diff(corpus.sources, prepend=-1))
    by_text = by_document if len(firsts) == len(corpus) else _Spread(fit, lengths, np.r_[firsts, len(corpus)])
    sizes = by_text.totals / by_text.totals.sum()
    overall = corpus.frequencies if fit.counted else sizes @ fit.topic_word
    from_corpus = similarity.hellinger(overall / overall.sum(), fit.topic_word)
    distances = similarity.pairwise(fit.topic_word)
    distances[:, sizes * len(sizes) < EMPTY] = np.inf
    np.fill_diagonal(distances, np.inf)
    npmi = coherences(fit) if fit.counted else None
    exclusive = exclusivity(fit.topic_word, lists)
    return [
        Measures(
            size=float(sizes[topic]),
            coherence=None if npmi is None else float(npmi[topic]),
            exclusivity=float(exclusive[topic]),
            spread=float(by_text.effective[topic]),
            evenness=min(float(by_document.effective[topic] / by_document.of_corpus), 1),
            main_document=int(firsts[by_text.main[topic]]) + 1,
            main_part=float(by_text.most[topic] / (by_text.totals[topic] + TINY)),
            main_size=float(by_text.sizes[by_text.main[topic]]),
            distance=float(from_corpus[topic]),
            nearest=nearest + 1 if (alike := np.isfinite(distances[topic, nearest])) else None,
            nearest_distance=float(distances[topic, nearest]) if alike else None,
            burstiness=_burstiness(fit, *draw.of(topic)),
        )
        for topic, nearest in enumerate(distances.argmin(1).tolist())
    ]


def exclusivity(topic_word: np.ndarray, lists: np.ndarray) -> np.ndarray:
    """The mean, over each topic's listed words, of its part in the weight that all the topics give the word."""
    return (np.take_along_axis(topic_word, lists, 1) / (topic_word.sum(0)[lists] + TINY)).mean(1, dtype=np.float64)


def coherences(fit: TopicFit) -> np.ndarray:
    """Each topic's NPMI. Where words change, it is the mean for the periods' own top words, by the topic's use."""
    changing, corpus = fit.words_over_time, fit.corpus
    if not changing:
        return coherence.npmi_of(coherence.top_words(fit.topic_word), corpus.counts)
    dated = np.flatnonzero(changing.of_document != OUTSIDE)
    cells = corpus.lengths[dated].astype(np.float32), (changing.of_document[dated], dated)
    use = sparse.csr_array(cells, shape=(len(changing.names), len(corpus))) @ fit.doc_topic + TINY
    lists = np.sort(np.vstack([coherence.top_words(weights) for weights in changing.weights]))
    distinct, places = np.unique(lists, axis=0, return_inverse=True)
    batches = np.split(distinct, range(LISTS_AT_ONCE, len(distinct), LISTS_AT_ONCE))
    scores = np.concatenate([coherence.npmi_of(batch, corpus.counts) for batch in batches])
    return np.average(scores[places].reshape(use.shape), 0, use)


def _burstiness(fit: TopicFit, rows: np.ndarray, words: np.ndarray) -> float | None:
    if len(rows) < FEWEST_TOKENS:
        return None
    periods = fit.words_over_time.of_document[rows] if fit.words_over_time else None
    return specificity.information(rows, words, replications=SHUFFLES, periods=periods).excess


class _Spread:
    """How each topic's words fall among runs of documents, which begin at `starts`."""

    def __init__(self, fit: TopicFit, lengths: np.ndarray, starts: np.ndarray) -> None:
        topics = np.arange(fit.doc_topic.shape[1])
        runs = sparse.csr_array((lengths, np.arange(len(lengths)), starts))
        self.totals, self.most, logs = np.zeros((3, len(topics)))
        self.main, step = np.zeros(len(topics), int), CELLS_AT_ONCE // len(topics)
        for first in range(0, runs.shape[0], step):
            words = runs[first : first + step] @ fit.doc_topic
            main = words.argmax(0)
            larger = words[main, topics] > self.most
            self.main[larger], self.most[larger] = first + main[larger], words[main, topics][larger]
            self.totals += words.sum(0, dtype=np.float64)
            logs += (words * np.log(words + np.float32(TINY))).sum(0, dtype=np.float64)
        self.effective = self.totals * np.exp(-logs / (self.totals + TINY))
        self.sizes = runs.sum(1) / lengths.sum(dtype=np.float64)
        self.of_corpus = np.exp(-self.sizes @ np.log(self.sizes + TINY))
