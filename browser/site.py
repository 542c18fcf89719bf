"""One fit, as one visitor may see it. Pages reach texts and columns only through here, so what is withheld stays so."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from django.http import Http404

from browser import excerpts
from browser.addresses import escape, query_string
from browser.colours import colour
from browser.models import Disclosure, Document, Fit, Visibility
from modeling import TopicFit
from modeling.analysis.index import Index
from modeling.column import Column

AUTHORS = "authors"
LEAST_SOURCES = 5  # Where the texts are withheld, the words of fewer would give them away.
REMEMBERED = 24
Answer = TypeVar("Answer")


@dataclass(frozen=True, slots=True)
class Name:
    """What it takes to mention a topic."""

    number: int
    label: str
    share: float
    group: str
    hidden: bool

    @property
    def colour(self) -> str:
        return colour(self.number)

    def __str__(self) -> str:
        return f"{self.number}. {self.label}"


@dataclass
class Site:
    fit: Fit
    base: str  # The overview's address, from which all the others are made.
    editor: bool = False
    origin: str = ""
    offline: bool = field(default=False, init=False)

    def link(self, /, *segments: object, **parameters: Any) -> str:
        path = "".join([f"{escape(segment)}/" for segment in segments])
        return self.base + path + query_string(parameters) if parameters else self.base + path

    @property
    def shared(self) -> "Site":
        """The site whose addresses work for those to whom this fit has been opened."""
        return (
            replace(self, base=self.fit.secret_url) if self.editor and self.fit.visibility == Visibility.LINK else self
        )

    @cached_property
    def result(self) -> TopicFit:
        return self.fit.result

    @cached_property
    def index(self) -> Index:
        return self.fit.index

    @cached_property
    def modelled_count(self) -> int:
        return int(np.count_nonzero(self.result.modelled))

    @cached_property
    def topics(self) -> list[Name]:
        """In order, so that position n holds topic n + 1."""
        if not (self.editor or self.fit.publishes_names):
            topics = self.fit.topics.only("fit", "number", "own_label", "words", "share", "group", "hidden")
            return [Name(each.number, each.discreet_label, each.share, each.group, each.hidden) for each in topics]
        rows = self.fit.topics.values_list("number", "own_label", "automatic_label", "share", "group", "hidden")
        return [Name(number, own or auto, share, group, hidden) for number, own, auto, share, group, hidden in rows]

    @cached_property
    def listed(self) -> np.ndarray:
        """Which topics appear in lists and charts. A hidden one keeps its page, so that links to it still work."""
        return np.array([not topic.hidden for topic in self.topics])

    def topic(self, number: int) -> Name:
        if not 1 <= number <= self.fit.topic_count:
            raise Http404
        return self.topics[number - 1]

    @property
    def noun(self) -> str:
        return self.fit.corpus.noun

    @property
    def disclosure(self) -> str:
        return Disclosure.TEXT if self.editor else self.fit.corpus.disclosure

    @property
    def shows_text(self) -> bool:
        return self.disclosure == Disclosure.TEXT

    @property
    def shows_authors(self) -> bool:
        return self.editor or self.fit.corpus.shows_authors

    @cached_property
    def columns(self) -> dict[str, Column]:
        corpus = self.result.corpus
        columns = {AUTHORS: corpus.authors} if corpus.authors and corpus.authors.values and self.shows_authors else {}
        return columns | {_key(name): column for name, column in corpus.metadata.items() if self.shows(name)}

    @property
    def searched_fields(self) -> list[str]:
        text = {Disclosure.TEXT: ["text"], Disclosure.EXCERPTS: ["excerpt"]}.get(Disclosure(self.disclosure), [])
        return ["title", *(["authors"] if self.shows_authors else []), *text]

    def documents(self, rows: Any, *, whole: bool = False) -> list[Document]:
        """The documents at these array rows, in that order, holding only what this visitor may see.

        Their `text` is there only if `whole` asks for it. They are for reading: never save one.
        """
        numbers = [row + 1 for row in np.asarray(rows).tolist()]
        found = Document.numbered(self.fit.corpus_id, numbers, text=whole and self.shows_text)
        return [self._redacted(found[number], whole) for number in numbers]

    def document(self, number: int) -> Document:
        if not 1 <= number <= self.fit.document_count:
            raise Http404
        return self.documents([number - 1], whole=True)[0]

    def locate(self, text: str) -> np.ndarray:
        """The start, end and word id of everything in a text that counts: (words, 3)."""
        return next(self.result.corpus.locate_all([text]))

    def shows(self, column: str) -> bool:
        return self.editor or self.fit.publishes(column)

    def _redacted(self, document: Document, whole: bool) -> Document:
        if not self.shows_text:
            excerpt = self.disclosure == Disclosure.EXCERPTS
            document.opening = excerpts.disclosed(document.opening, document.length) if excerpt else ""
        if not (whole and self.shows_text):
            document.text = ""
        document.metadata = {_key(name): value for name, value in document.metadata.items() if self.shows(name)}
        document.authors = document.authors if self.shows_authors else []
        document.identifier = document.identifier if self.editor else ""
        return document


def per_fit(work: Callable[..., Answer]) -> Callable[..., Answer]:
    """Remember a function's latest answers for as long as its first argument, a fit or a column, stays open."""
    answers: WeakKeyDictionary[Any, dict[tuple[Any, ...], Answer]] = WeakKeyDictionary()

    @wraps(work)
    def remembering(owner: Any, *key: Any) -> Answer:
        known = answers.get(owner, {})
        if key not in known:  # Replaced and not changed, since other threads are reading it.
            known = answers[owner] = dict([*list(known.items())[-REMEMBERED:], (key, work(owner, *key))])
        return known[key]

    return remembering


def _key(column: str) -> str:
    return f"{column} (column)" if column == AUTHORS else column
