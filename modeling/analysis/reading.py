"""Topics in running text: which topic each word owes most to, and what that shows about a topic."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from modeling.analysis.ranking import top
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


def tag_documents(fit: TopicFit, texts: dict[int, str]) -> dict[int, Tagged]:
    """The same for the texts of several documents, by their rows."""
    located = zip(texts, fit.corpus.locate_all(texts.values()), strict=True)
    return {row: _tagged(fit, texts[row], found, fit.doc_topic[row], row) for row, found in located}


def leading_topics(fit: TopicFit, words: np.ndarray, shares: np.ndarray, row: int | None = None) -> np.ndarray:
    """For each word, the topic k with the greatest θ[k] φ[k, word], by the topics of that document's own period."""
    weights = fit.topic_word if row is None else fit.topic_word_for(row)
    return (weights[:, words] * shares[:, None]).argmax(0)


def phrases(texts: Iterable[Tagged], topic: int, count: int) -> list[str]:
    """The runs of two or three of the topic's words that the most texts use, as they usually spell them."""
    spread: Counter[tuple[int, ...]] = Counter()
    spellings: defaultdict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
    for tagged in texts:
        own = tagged.topics == topic
        starts, ends, words = tagged.starts.tolist(), tagged.ends.tolist(), tagged.words.tolist()
        pairs = np.flatnonzero(own[:-1] & own[1:]).tolist()
        joined = {i for i in pairs if JOINT.fullmatch(tagged.text, ends[i], starts[i + 1])}
        runs = [(i, i + 1) for i in sorted(joined)] + [(i, i + 2) for i in sorted(joined) if i + 1 in joined]
        found = {tuple(words[i : j + 1]): tagged.text[starts[i] : ends[j]] for i, j in runs}
        spread.update(found.keys())
        for run, spelling in found.items():
            spellings[run][" ".join(spelling.split())] += 1
    chosen: list[tuple[int, ...]] = []
    for run in sorted((run for run in spread if spread[run] > 1), key=lambda run: -spread[run] * len(run)):
        if len(chosen) < count and len(set(run)) > 1 and all(len(set(run) & set(other)) < 2 for other in chosen):
            chosen.append(run)
    return [spellings[run].most_common(1)[0][0] for run in chosen]


def best_sentences(fit: TopicFit, texts: dict[int, Tagged], topic: int, count: int) -> dict[str, int]:
    """Sentences that show the topic, best first, with their rows. No two share a source or their wording."""
    best = {row: _best_sentence(fit, tagged, topic) for row, tagged in texts.items()}
    chosen: dict[str, int] = {}
    for row, (score, sentence) in sorted(best.items(), key=lambda item: -item[1][0]):
        if score and len(chosen) < count and fit.corpus.sources[row] not in fit.corpus.sources[list(chosen.values())]:
            chosen.setdefault(sentence, row)
    return chosen


def _best_sentence(fit: TopicFit, tagged: Tagged, topic: int) -> tuple[float, str]:
    """The sentence of readable length that is richest in different, weighty words of the topic, with its score."""
    spans = np.array([span for span in sentences(tagged.text) if span[1] - span[0] in SENTENCE_CHARACTERS], int)
    if not len(spans):
        return 0, ""
    gains = np.sqrt(fit.topic_word[topic, tagged.words]) * (tagged.topics == topic)
    words, worth = tagged.words.tolist(), gains.tolist()
    scores = np.array(
        [
            sum(dict(zip(words[first:last], worth[first:last], strict=True)).values()) / np.sqrt(last - first + 6)
            for first, last in np.searchsorted(tagged.starts, spans).tolist()
        ]
    )
    best = top(scores, 1)[0]
    return float(scores[best]), " ".join(tagged.text[slice(*spans[best])].split())


def _tagged(fit: TopicFit, text: str, located: np.ndarray, shares: np.ndarray, row: int | None) -> Tagged:
    starts, ends, words = located.T
    distinct, position = np.unique(words, return_inverse=True)
    return Tagged(text, starts, ends, words, leading_topics(fit, distinct, shares, row)[position])
