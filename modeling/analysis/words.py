"""Ways to rank the words of a topic."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from modeling.analysis import TINY
from modeling.analysis.index import Index
from modeling.analysis.ranking import top
from modeling.analysis.reading import Tagged
from modeling.result import TopicFit

CANDIDATES = 1000
LABEL_CHARACTERS = 36
SAMPLED_DOCUMENTS = 400


def probable(fit: TopicFit, topic: int) -> np.ndarray:
    """The words worth ranking: the topic's most probable, best first."""
    return top(fit.topic_word[topic], CANDIDATES)


def overall(fit: TopicFit, index: Index, words: np.ndarray) -> np.ndarray:
    """Each word's probability in the whole corpus, according to the model."""
    return index.topic_words @ fit.topic_word[:, words] / index.topic_words.sum()


def relevance(weights: np.ndarray, overall: np.ndarray, balance: float) -> np.ndarray:
    """Sievert and Shirley (2014): a balance λ of 1 ranks by probability, and 0 by lift."""
    return np.log(weights + TINY) - (1 - balance) * np.log(overall + TINY)


def frex(fit: TopicFit, topic: int, totals: np.ndarray) -> np.ndarray:
    """Bischof and Airoldi (2012): the harmonic mean of a word's ranks by frequency and by exclusivity.

    `totals` is each word's weight summed over the topics.
    """
    weights = fit.topic_word[topic]
    frequency, exclusivity = (_quantiles(values) for values in (weights, weights / (totals + TINY)))
    return 2 / (1 / frequency + 1 / exclusivity)


def separating(fit: TopicFit, first: int, second: int) -> np.ndarray:
    """Each word's signed part in the Hellinger distance between two topics. Positive leans to the first."""
    return np.sqrt(fit.topic_word[first]) - np.sqrt(fit.topic_word[second])


def topics_of(fit: TopicFit, index: Index, words: np.ndarray) -> np.ndarray:
    """How each word's uses divide among the topics, (words, topics)."""
    expected = fit.topic_word[:, words].T * index.topic_words
    return expected / (expected.sum(1, keepdims=True) + TINY)


def related(fit: TopicFit, index: Index, word: int, count: int, fewest: int) -> tuple[np.ndarray, np.ndarray]:
    """Words that turn up in the same documents and belong to the same topics, with a score up to 1.

    The score is their NPMI over documents times the overlap of their topics. A common word's documents are sampled.
    Under `fewest` texts in common would be chance, and would spell those texts out; the topics alone then decide.
    """
    rows, _ = index.uses(word)
    sampled = rows[np.linspace(0, len(rows) - 1, min(SAMPLED_DOCUMENTS, len(rows))).astype(int)]
    together = np.bincount(fit.corpus.counts[sampled].indices, minlength=len(fit.vocabulary))
    together[word] = 0
    others = np.flatnonzero(together >= fewest)
    if len(others) and len(np.unique(fit.corpus.sources[sampled])) >= fewest:
        documents = np.count_nonzero(fit.modelled) + 1
        joint = np.minimum(together[others] * len(rows) / len(sampled), index.spreads[others]) / documents
        npmi = np.log(joint * documents**2 / len(rows) / index.spreads[others]) / -np.log(joint)
        best = top(npmi, 10 * count)
        others, strengths = others[best], npmi[best]
    else:
        leading = top(fit.topic_word[topics_of(fit, index, np.array([word])).argmax()], 3 * count)
        others = leading[leading != word]
        strengths = np.ones(len(others))
    topics = np.sqrt(topics_of(fit, index, np.append(others, word)))
    scores = strengths * (topics[:-1] @ topics[-1])
    chosen = top(scores, min(count, int((scores > 0).sum())))
    return others[chosen], scores[chosen]


def label(fit: TopicFit, index: Index, topic: int, texts: Collection[Tagged] = ()) -> str:
    """Up to three of the topic's most relevant words, none a form or part of another, capitalised as in these texts."""
    words = probable(fit, topic)[:40]
    scores = relevance(fit.topic_word[topic, words], overall(fit, index, words), 0.7)
    chosen: list[str] = []
    for word in (fit.vocabulary[each] for each in words[top(scores, 12)]):
        if any(_akin(word, other) for other in chosen):
            continue
        if len(chosen) == 3 or (len(chosen) > 1 and len(", ".join([*chosen, word])) > LABEL_CHARACTERS):
            break
        chosen.append(word)
    text = ", ".join(_as_written(word, fit.corpus.word_ids[word], texts) for word in chosen)
    return text[:1].upper() + text[1:]


def usage(fit: TopicFit, topic: int, groups: list[np.ndarray], words: np.ndarray) -> np.ndarray:
    """How many of each word's uses in each group of documents the model gives to the topic, (groups, words)."""
    rows, weights = np.concatenate(groups), fit.topic_word[:, words]
    counts, shares = fit.corpus.counts[rows][:, words].tocoo(), fit.doc_topic[rows]
    parts = shares[counts.row, topic] * weights[topic, counts.col] / ((shares @ weights)[counts.coords] + TINY)
    cells = np.repeat(np.arange(len(groups)), list(map(len, groups)))[counts.row] * len(words) + counts.col
    return np.bincount(cells, counts.data * parts, len(groups) * len(words)).reshape(len(groups), -1)


def distinctive(uses: np.ndarray) -> np.ndarray:
    """How far each group favours each word over the other groups: the z-scores of Monroe, Colaresi and Quinn (2008).

    `uses` is (groups, words). The prior is the pooled use, with the weight of an average group.
    """
    pooled = uses.sum(0)
    prior = pooled / len(uses) + 0.01
    own, others = uses + prior, pooled - uses + prior
    odds = [np.log(each / (each.sum(1, keepdims=True) - each + TINY)) for each in (own, others)]
    return (odds[0] - odds[1]) / np.sqrt(1 / own + 1 / others)


def _as_written(word: str, word_id: int, texts: Collection[Tagged]) -> str:
    """Capitals are kept only where writers nearly always use them, as for a name."""
    found = (each.text[each.starts[i] : each.ends[i]] for each in texts for i in np.flatnonzero(each.words == word_id))
    spellings = Counter(spelling for spelling in found if spelling.lower() == word)
    usual, times = spellings.most_common(1)[0] if spellings else (word, 0)
    return usual if times >= 0.9 * spellings.total() else word


def _akin(first: str, second: str) -> bool:
    def share_a_stem(a: str, b: str) -> bool:
        stem = max(min(len(a), len(b)) - 1, 4) if min(len(a), len(b)) > 4 else max(min(len(a), len(b)), 3)
        return a[: min(stem, 6)] == b[: min(stem, 6)] and not (a[-1].isdigit() or b[-1].isdigit())

    return any(a == b or share_a_stem(a, b) for a in first.split() for b in second.split())


def _quantiles(values: np.ndarray) -> np.ndarray:
    """The share of the values at or below each."""
    _, position, repeats = np.unique(values, return_inverse=True, return_counts=True)
    return np.cumsum(repeats)[position] / len(values)
