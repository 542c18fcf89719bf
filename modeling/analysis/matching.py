"""How the topics of two fits of one corpus correspond. One may have other words, or more documents."""

from dataclasses import dataclass

import numpy as np

from modeling.analysis import TINY, tokens
from modeling.corpus import Corpus
from modeling.result import TopicFit

ALIKE = 0.65  # Hellinger. Unrelated topics are usually more than 0.8 apart.
SAMPLED_TOKENS, CELLS_AT_ONCE = 100_000, 2**21
MOST, MAIN = 0.5, 0.2  # Parts of a topic's tokens.


@dataclass(frozen=True)
class Match:
    first: int  # Rows, not numbers.
    second: int
    distance: float


def distances(first: TopicFit, second: TopicFit) -> np.ndarray:
    """Hellinger, (first's topics, second's topics), over the words that both have."""
    theirs = translation(first.corpus, second.corpus)
    shared = np.flatnonzero(theirs >= 0)
    roots = []
    for weights in (first.topic_word[:, shared], second.topic_word[:, theirs[shared]]):
        # Losing a few words leaves a topic itself. One that has lost most of its weight is not made whole.
        roots.append(np.sqrt(weights / np.maximum(weights.sum(1, keepdims=True), 0.5)))
    return np.sqrt(np.clip(1 - roots[0] @ roots[1].T, 0, 1))


def pair(first: TopicFit, second: TopicFit, within: float = ALIKE) -> list[Match]:
    """Pair topics one to one, as closely as can be. A topic with no partner `within` that distance is left out."""
    from scipy.optimize import linear_sum_assignment  # Slow to import.

    apart = distances(first, second)
    rows, columns = linear_sum_assignment(np.minimum(apart, within))  # So that no far pair breaks up a near one.
    matches = map(Match, rows.tolist(), columns.tolist(), apart[rows, columns].tolist())
    return [match for match in matches if match.distance <= within]


def flows(first: TopicFit, second: TopicFit) -> np.ndarray:
    """The part of the corpus's words that the first fit gives to one topic and the second to another; sums to 1.

    Where the two have no counted words in common, each document's shares stand in for its words.
    """
    common = min(len(first.corpus), len(second.corpus))
    rows, counts = tokens.sample(first, SAMPLED_TOKENS)
    cells = counts.tocoo()
    documents, theirs = rows[cells.row], translation(first.corpus, second.corpus)[cells.col]
    kept = np.flatnonzero((documents < common) & (theirs >= 0))
    kept = kept[second.modelled[documents[kept]]]
    total = np.zeros((len(first.topic_word), len(second.topic_word)))
    step = CELLS_AT_ONCE // max(total.shape)
    for part in (kept[start : start + step] for start in range(0, len(kept), step)):
        ends = _likeliest(first, documents[part], cells.col[part]), _likeliest(second, documents[part], theirs[part])
        np.add.at(total, ends, cells.data[part])
    if not total.any():
        total += first.doc_topic[:common].T @ second.doc_topic[:common]
    return total / (total.sum() + TINY)


def forebears(flows: np.ndarray, topic: int) -> list[int]:
    """The first fit's topics that live on in this topic of the second, the largest first. There may be none.

    Each gave it a main part of its tokens, and either sent most of its own there or is its mutual nearest.
    """
    given = flows[:, topic]
    mutual = (flows.argmax(1) == topic) & (given == given.max())
    found = np.flatnonzero((given > MAIN * given.sum()) & (mutual | (given > MOST * flows.sum(1))))
    return found[np.argsort(-given[found])].tolist()


def made_of(flows: np.ndarray, topic: int, these: np.ndarray) -> bool:
    """Whether this topic of the second fit comes mostly from `these`, a mask, and has no other main source."""
    given = flows[:, topic]
    main = (given > MAIN * given.sum()) | (given > MOST * flows.sum(1))
    return bool(given[these].sum() > MOST * given.sum() and these[main].all())


def translation(first: Corpus, second: Corpus) -> np.ndarray:
    """Where each of the first's words is in the second's vocabulary, or -1."""
    known = second.word_ids
    return np.array([known.get(word, -1) for word in first.vocabulary])


def _likeliest(fit: TopicFit, documents: np.ndarray, words: np.ndarray) -> np.ndarray:
    """One topic and not a distribution, so that a fit compared with itself shows no crossing."""
    return (fit.doc_topic[documents] * fit.topic_word.T[words]).argmax(1)
