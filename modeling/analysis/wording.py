"""A topic's words period by period: as fitted, along a fit's own periods, and as they were used along any others."""

from dataclasses import dataclass

import numpy as np

from modeling.analysis import TINY, words
from modeling.analysis.index import Index
from modeling.analysis.ranking import top
from modeling.analysis.trends import Timeline
from modeling.result import TopicFit

READ_DOCUMENTS = 6000  # In all, to find which words a topic's documents used.
LEAST_WORDS = 30
TRACE = 0.05  # Of a topic's peak share. Below it, much of the share is the prior's and not the text's.
LEAST_RATIO = 1.5  # Between a topic's ends.
LEAST_GROWTH = 1.1  # From one period to the next.
LEAST_Z = 4
Move = tuple[int, float, float]  # A word, and its part of the topic early and late.


@dataclass(frozen=True, eq=False)
class Wording:
    words: np.ndarray  # The ids of those worth ranking.
    weights: np.ndarray  # (periods, words): each one's part of the topic; for usage, in the documents read
    mass: np.ndarray  # (periods,): how many counted words the topic accounts for; documents, if uncounted

    @property
    def ends(self) -> np.ndarray:
        """The first and last position of the periods with the topic's first quarter, and likewise of its last."""
        middles = (np.cumsum(self.mass) - self.mass / 2) / self.mass.sum()
        last = len(middles) - 1
        early, late = max(middles.searchsorted(0.25) - 1, 0), min(middles.searchsorted(0.75), last)
        return np.array([[0, early], [late, last]])

    def at_ends(self, weights: np.ndarray) -> np.ndarray:
        """Pool (periods, words) into (2, words)."""
        spans = (slice(first, last + 1) for first, last in self.ends)
        return np.array([np.average(weights[span], 0, self.mass[span] + TINY) for span in spans])

    @property
    def distinctive(self) -> np.ndarray:
        """How much each word sets its period apart: its term in the divergence from the topic over all time."""
        usual = np.average(self.weights, 0, self.mass + TINY)
        return self.weights * np.log((self.weights + TINY) / (usual + TINY))


def wording(fit: TopicFit, index: Index, timeline: Timeline, topic: int) -> Wording:
    amounts = index.shares(topic) * (fit.corpus.lengths if fit.counted else 1)
    mass = timeline.totals(np.arange(len(amounts)), amounts)
    if fit.words_over_time and timeline.fitted:
        weights = fit.words_over_time.weights[timeline.ordinals, topic]
        candidates = top(weights.max(0), words.CANDIDATES)
        return Wording(candidates, weights[:, candidates].astype(float), mass)
    candidates = words.probable(fit, topic)
    read = typical(timeline, amounts, max(READ_DOCUMENTS // len(mass), 5))
    uses = words.usage(fit, topic, read, candidates)
    return Wording(candidates, uses / np.array([[amounts[rows].sum() + TINY] for rows in read]), mass)


def scant(fit: TopicFit, timeline: Timeline, topic: int, mass: np.ndarray) -> np.ndarray:
    """The periods that have too little of a topic to say much about its words."""
    shares, least = timeline.shares[topic], LEAST_WORDS if fit.counted else 1
    return mass < np.where(shares < TRACE * shares.max(), 10 * least, least)


def typical(timeline: Timeline, scores: np.ndarray, count: int) -> list[np.ndarray]:
    """The rows of each period's highest-scoring documents, best first."""
    return [rows[top(scores[rows], count)] for rows in timeline.members]


def carried(fit: TopicFit, index: Index, timeline: Timeline, word: int) -> np.ndarray:
    """How many of a word's uses in each period the model gives to each topic, (periods, topics)."""
    rows, counts = index.uses(word)
    order = np.argsort(timeline.of_document[rows], kind="stable")
    bounds = timeline.of_document[rows[order]].searchsorted(np.arange(len(timeline.sizes) + 1))
    uses = []
    for period, weights in enumerate(_in_topics(fit, timeline, word)):
        own = order[bounds[period] : bounds[period + 1]]
        shares = fit.doc_topic[rows[own]]
        uses.append(counts[own] / (shares @ weights + TINY) @ shares * weights)
    return np.array(uses)


def expected(fit: TopicFit, timeline: Timeline, word: int) -> np.ndarray:
    """The part of each period's text that is this word in each topic, by the model alone, (periods, topics)."""
    return timeline.shares.T * _in_topics(fit, timeline, word)


def course(fit: TopicFit, index: Index, timeline: Timeline, topic: int, word: int, mass: np.ndarray) -> np.ndarray:
    """A word's part of a topic in each period. For usage, every document counts."""
    if timeline.fitted:
        return _in_topics(fit, timeline, word)[:, topic].astype(float)
    return np.minimum(carried(fit, index, timeline, word)[:, topic] / (mass + TINY), 1)


def moved(
    fit: TopicFit, index: Index, timeline: Timeline, topic: int, found: Wording, count: int
) -> tuple[list[Move], list[Move]]:
    """The words that rose most between the topic's ends, and those that fell most.

    They are ranked by their parts in the Hellinger distance. Usage, being noisy, must also be beyond chance.
    """
    leanings = np.diff(np.sqrt(found.at_ends(found.weights)), axis=0)[0]
    ids = found.words[np.union1d(top(leanings, count + 2), top(-leanings, count + 2))]
    early, late = found.at_ends(np.array([course(fit, index, timeline, topic, word, found.mass) for word in ids]).T)
    gains = (np.sqrt(late) - np.sqrt(early)) * (np.maximum(early, late) >= LEAST_RATIO * np.minimum(early, late))
    # The root of a Poisson count has a variance of a quarter.
    error = np.sqrt(sum(0.25 / (found.mass[first : last + 1].sum() + TINY) for first, last in found.ends))
    least = 0 if timeline.fitted else LEAST_Z * error
    rose, fell = (
        [(int(ids[at]), float(early[at]), float(late[at])) for at in top(signed, count) if signed[at] > least]
        for signed in (gains, -gains)
    )
    return rose, fell


def turnover(fit: TopicFit, timeline: Timeline, topic: int, found: Wording) -> float:
    """The part of a topic's fitted weight that passed to other words between its ends: total variation distance."""
    assert fit.words_over_time
    early, late = found.at_ends(fit.words_over_time.weights[timeline.ordinals, topic])
    return round(float(np.abs(late - early).sum() / 2), 6)


def taken_up(fit: TopicFit, row: int, topic: int, count: int) -> np.ndarray:
    """A document's words that a topic weighed most clearly higher in the next period. It must have a next one."""
    assert fit.words_over_time
    period, used = fit.words_over_time.of_document[row], fit.corpus.counts[[row]]
    now, then = (fit.words_over_time.weights[each][:, used.indices] + TINY for each in (period, period + 1))
    own = used.data * fit.doc_topic[row, topic] * now[topic] / (fit.doc_topic[row] @ now + TINY)
    gains = own * np.log(then[topic] / now[topic]) * (then[topic] >= LEAST_GROWTH * now[topic]) * (own >= 0.5)
    return used.indices[top(gains, min(count, int(np.count_nonzero(gains))))]


def _in_topics(fit: TopicFit, timeline: Timeline, word: int) -> np.ndarray:
    """A word's weight in each topic in each period, (periods, topics)."""
    if fit.words_over_time and timeline.fitted:
        return fit.words_over_time.weights[:, :, word][timeline.ordinals]
    return np.tile(fit.topic_word[:, word], (len(timeline.sizes), 1))
