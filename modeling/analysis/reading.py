"""Topics in running text: which topic each word owes most to, and what that shows about a topic."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, tee
from statistics import mode

import numpy as np

from modeling.result import TopicFit
from modeling.text import sentences

# What may stand between two words of a phrase: a space or hyphen, or a short word or two such as "of the".
JOINT = re.compile(r"[ -]?| [^\W\d]{1,3}(?: [^\W\d]{1,3})? ")
SENTENCE_CHARACTERS = range(50, 340)


@dataclass(frozen=True, eq=False)
class Tagged:
    """A text with its counted words found, and each given its likeliest topic in that document."""

    text: str
    starts: np.ndarray
    ends: np.ndarray
    words: np.ndarray
    topics: np.ndarray


def tag(fit: TopicFit, text: str, shares: np.ndarray, row: int | None = None) -> Tagged:
    """`row` is the document that the text is from, if any."""
    return _tagged(fit, text, next(fit.corpus.locate_all([text])), shares, row)


def tag_documents(fit: TopicFit, texts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Tagged]]:
    """The same for a stream of documents' rows and texts."""
    documents, ahead = tee(texts)
    for (row, text), located in zip(documents, fit.corpus.locate_all(text for _, text in ahead), strict=True):
        yield row, _tagged(fit, text, located, fit.doc_topic[row], row)


def leading_topics(fit: TopicFit, words: np.ndarray, shares: np.ndarray, row: int | None = None) -> np.ndarray:
    """For each word, the topic k with the greatest θ[k] φ[k, word], by the topics of that document's own period."""
    weights = fit.topic_word if row is None else fit.topic_word_for(row)
    return (weights[:, words] * shares[:, None]).argmax(0)


def phrases(texts: Iterable[Tagged], topic: int, count: int) -> list[str]:
    """The runs of two or three of the topic's words that the most texts use, as they usually spell them."""
    spellings: defaultdict[tuple[int, ...], list[str]] = defaultdict(list)  # One from each text that has the run.
    for tagged in texts:
        for run, spelling in _runs(tagged, topic).items():
            spellings[run].append(spelling)
    repeated = [run for run, found in spellings.items() if len(found) > 1]
    chosen: list[tuple[int, ...]] = []
    for run in sorted(repeated, key=lambda run: -len(spellings[run]) * len(run)):
        if len(chosen) < count and len(set(run)) > 1 and all(len(set(run) & set(other)) < 2 for other in chosen):
            chosen.append(run)
    return [mode(" ".join(spelling.split()) for spelling in spellings[run]) for run in chosen]


def best_sentences(fit: TopicFit, texts: dict[int, Tagged], topic: int, count: int) -> dict[str, int]:
    """Sentences that show the topic, best first, with their rows. No two share a source or their wording."""
    best = {row: _best_sentence(fit, tagged, topic) for row, tagged in texts.items()}
    chosen: dict[str, int] = {}
    for row, (score, sentence) in sorted(best.items(), key=lambda item: -item[1][0]):
        if score and len(chosen) < count and fit.corpus.sources[row] not in fit.corpus.sources[list(chosen.values())]:
            chosen.setdefault(sentence, row)
    return chosen


def _runs(tagged: Tagged, topic: int) -> dict[tuple[int, ...], str]:
    """The runs of two or three of the topic's words in a text, with their spellings."""
    own, text = tagged.topics == topic, tagged.text
    starts, ends, words = tagged.starts.tolist(), tagged.ends.tolist(), tagged.words.tolist()
    neighbours = np.flatnonzero(own[:-1] & own[1:]).tolist()
    pairs = [at for at in neighbours if JOINT.fullmatch(text, ends[at], starts[at + 1])]
    spans = [(at, at + 1) for at in pairs] + [(at, at + 2) for at, then in pairwise(pairs) if then == at + 1]
    return {tuple(words[first : last + 1]): text[starts[first] : ends[last]] for first, last in spans}


def _best_sentence(fit: TopicFit, tagged: Tagged, topic: int) -> tuple[float, str]:
    """The sentence of readable length that is richest in different, weighty words of the topic, with its score."""
    spans = [(start, end) for start, end in sentences(tagged.text) if end - start in SENTENCE_CHARACTERS]
    if not spans:
        return 0, ""
    gains = np.sqrt(fit.topic_word[topic, tagged.words]) * (tagged.topics == topic)
    worths = list(zip(tagged.words.tolist(), gains.tolist(), strict=True))
    bounds = tagged.starts.searchsorted(spans).tolist()
    scores = [sum(dict(worths[first:last]).values()) / math.sqrt(last - first + 6) for first, last in bounds]
    start, end = spans[scores.index(max(scores))]
    return max(scores), " ".join(tagged.text[start:end].split())


def _tagged(fit: TopicFit, text: str, located: np.ndarray, shares: np.ndarray, row: int | None) -> Tagged:
    starts, ends, words = located.T
    distinct, position = np.unique(words, return_inverse=True)
    return Tagged(text, starts, ends, words, leading_topics(fit, distinct, shares, row)[position])
