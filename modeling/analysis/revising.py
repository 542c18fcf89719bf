"""Improve a fit: drop words, merge topics or split them, and fit again from there."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from modeling import families
from modeling.analysis import matching, tokens
from modeling.analysis.ranking import top
from modeling.errors import ModelingError
from modeling.family import Start
from modeling.progress import Progress, silent
from modeling.result import TopicFit
from modeling.subsets import with_words

SPLITTING_DOCUMENTS = 5_000
FLOOR = 1e-9  # Every token must be open to some topic.


@dataclass(frozen=True)
class Revision:
    """Topics are given by their numbers, which begin at 1."""

    stop_words: tuple[str, ...] = ()
    merge: tuple[tuple[int, ...], ...] = ()  # Groups that share a topic become one.
    split: tuple[int, ...] = ()

    def check(self, fit: TopicFit) -> None:
        """Raise the reason why it cannot be made."""
        topics, merged = len(fit.topic_word), {number for group in self.merge for number in group}
        if not fit.counted:
            raise ModelingError("This model came without word counts, so it cannot be fitted again.")
        if unknown := [word for word in self.stop_words if word not in fit.corpus.word_ids]:
            raise ModelingError(f"“{unknown[0]}” is not one of this fit’s words.")
        if len(set(self.stop_words)) == len(fit.vocabulary):
            raise ModelingError("That would leave no words.")
        if strays := [number for number in (*merged, *self.split) if not 1 <= number <= topics]:
            raise ModelingError(f"There is no topic {strays[0]}. They are numbered from 1 to {topics}.")
        if any(len(set(group)) < 2 for group in self.merge):
            raise ModelingError("A merge takes two different topics.")
        if both := merged & set(self.split):
            raise ModelingError(f"Topic {min(both)} cannot be both merged and split in one step.")
        if (merged or self.split) and not resumable(fit):
            raise ModelingError("This kind of model cannot start from given topics, so they cannot be merged or split.")
        if self.topics(fit) < 2:
            raise ModelingError("That would leave a single topic.")

    def topics(self, fit: TopicFit) -> int:
        """How many the new fit will have."""
        return int(self.groups(len(fit.topic_word)).max()) + 1 + len(set(self.split))

    def groups(self, topics: int) -> np.ndarray:
        """Which of the merged topics each old one is part of."""
        links = np.array([(group[0], other) for group in self.merge for other in group], int).reshape(-1, 2) - 1
        graph = sparse.coo_array((np.ones(len(links)), links.T), shape=(topics, topics))
        return sparse.csgraph.connected_components(graph, directed=False)[1]


def family_of(fit: TopicFit) -> str:
    return fit.method.family if fit.method else families.DEFAULT


def resumable(fit: TopicFit) -> bool:
    return families.get(family_of(fit)).resume is not None


def revise(
    fit: TopicFit,
    *,
    stop_words: Iterable[str] = (),
    merge: Iterable[Iterable[int]] = (),
    split: Iterable[int] = (),
    progress: Progress = silent,
    **checkpointing: Any,
) -> TopicFit:
    """A new fit, begun from this one with these changes. A family that cannot resume starts afresh."""
    revision = Revision(tuple(stop_words), tuple(map(tuple, merge)), tuple(split))
    revision.check(fit)
    kept = np.ones(len(fit.vocabulary), bool)
    kept[[fit.corpus.word_ids[word] for word in revision.stop_words]] = False
    progress(0, "Changing the topics")
    start = _start(fit, revision, kept) if resumable(fit) else None
    settings = {**families.settings_of(fit), "topics": revision.topics(fit)}
    corpus = fit.corpus if kept.all() else with_words(fit.corpus, kept)
    return families.fit(corpus, family_of(fit), progress=progress, start=start, **checkpointing, **settings)


def held(merged: Iterable[int], flows: np.ndarray) -> bool:
    """Whether one new topic has most of the tokens of each of these old ones, given `matching.flows`."""
    theirs = flows[np.array(list(merged)) - 1]
    return bool((theirs >= matching.MOST * theirs.sum(1, keepdims=True)).all(0).any())


def _start(fit: TopicFit, revision: Revision, kept: np.ndarray) -> Start:
    groups = revision.groups(len(fit.topic_word))
    into = np.eye(revision.topics(fit), dtype=np.float32)[groups]  # (old topics, new topics)
    weights = (into.T * (fit.shares + FLOOR)) @ fit.topic_word
    for added, number in enumerate(sorted(set(revision.split)), groups.max() + 1):
        halves = [groups[number - 1], added]
        weights[halves], into[number - 1, halves] = _halves(fit, number - 1, kept), 0.5
    weights = weights[:, kept] / (weights.sum(1, keepdims=True) + FLOOR**2) + FLOOR
    return Start(fit.doc_topic @ into + np.float32(FLOOR), weights / weights.sum(1, keepdims=True))


def _halves(fit: TopicFit, topic: int, kept: np.ndarray) -> np.ndarray:
    """The words of the two topics that are found in this topic's own tokens, (2, words)."""
    rows = np.sort(top(fit.doc_topic[:, topic] * fit.corpus.lengths, SPLITTING_DOCUMENTS))
    documents, words = tokens.draw_for(fit, rows, fit.corpus.counts[rows]).of(topic)
    counts = sparse.csr_array((kept[words].astype(np.int32), (documents, words)), shape=fit.corpus.counts.shape)
    counts.eliminate_zeros()
    if not counts.nnz:
        raise ModelingError(f"Topic {topic + 1} has no words to split.")
    return families.fit(replace(fit.corpus, counts=counts, tokens=None), topics=2).topic_word
