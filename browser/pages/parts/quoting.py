"""Finding the stretch of a text that shows a topic, a word or a search. A long text is never read whole."""

import numpy as np

from browser.markup import EXCERPT_CHARACTERS, Excerpt, around
from browser.models import Document
from browser.pages.parts.entries import Quoter
from browser.search import Search
from browser.site import Site, per_fit
from modeling import TopicFit
from modeling.analysis import reading
from modeling.text import sentences

REACH = 1200  # Characters read on each side of where the counted words point.
STRETCH = 25  # Counted words in about an excerpt.


def tokens(result: TopicFit, row: int) -> np.ndarray:
    """A document's counted words in reading order, if that is known."""
    if result.corpus.tokens is None:
        return np.empty(0, int)
    starts = _token_starts(result)
    return result.corpus.tokens[starts[row] : starts[row + 1]]


def of_topic(site: Site, topic: int) -> Quoter:
    def quote(document: Document) -> Excerpt | None:
        result, text, row = site.result, document.text, document.number - 1
        weights = result.topic_word_for(row)[topic]
        worth = np.cumsum(np.sqrt(weights[tokens(result, row)]))
        richest = (worth[STRETCH:] - worth[:-STRETCH]).argmax() + STRETCH // 2 if len(worth) > STRETCH else 0
        start, window = _window(text, richest / max(len(worth), 1), REACH)
        tagged = reading.tag(result, window, result.doc_topic[row], row)
        own = tagged.topics == topic
        begins = np.array([begin for begin, _ in sentences(window)][start > 0 :] or [0])
        gained = np.append(0, np.cumsum(np.sqrt(weights[tagged.words]) * own))
        first, last = (np.searchsorted(tagged.starts, begins + reach) for reach in (0, EXCERPT_CHARACTERS - 20))
        spans = np.c_[tagged.starts[own], tagged.ends[own]] + start
        return around(text, start + int(begins[(gained[last] - gained[first]).argmax()]), spans.tolist(), lead=0)

    return quote


def of_word(site: Site, word: int) -> Quoter:
    def quote(document: Document) -> Excerpt | None:
        counted, reach = tokens(site.result, document.number - 1), REACH
        where = (counted == word).argmax() / len(counted) if len(counted) else 0
        while True:
            start, window = _window(document.text, where, reach)
            found = site.locate(window)
            if spans := (start + found[found[:, 2] == word, :2]).tolist():
                return around(document.text, spans[0][0], spans)
            if reach > len(document.text):
                return None
            reach *= 4

    return quote


def of_search(search: Search) -> Quoter:
    def quote(document: Document) -> Excerpt | None:
        if not (spans := search.spans(document.text, 40)):
            return None

        def variety(start: int) -> int:
            return len({document.text[a:b].lower() for a, b in spans if 0 <= a - start < EXCERPT_CHARACTERS * 0.6})

        return around(document.text, max((start for start, _ in spans), key=variety), spans)

    return quote


def _window(text: str, fraction: float, reach: int) -> tuple[int, str]:
    start = max(0, min(int(fraction * len(text)) - reach, len(text) - 2 * reach))
    start = text.rfind(" ", max(0, start - 40), start) + 1 or start
    end = max(text.find(" ", start + 2 * reach, start + 2 * reach + 40), start + 2 * reach)
    return start, text[start:end]


@per_fit
def _token_starts(result: TopicFit) -> np.ndarray:
    return np.append(0, np.cumsum(result.corpus.lengths))
