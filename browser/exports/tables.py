"""A fit as CSV tables, which share the columns `document` and `topic`."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from browser.models import Fit
from browser.spreadsheets import rows_as_csv
from modeling.analysis.ranking import top
from modeling.document import Document
from modeling.progress import Progress, stage

WORDS, WORDS_PER_PERIOD = 1000, 100
BATCH = 2000
Rows = Iterator[list[Any]]


def write(fit: Fit, folder: Path, progress: Progress) -> None:
    """A table that this fit has no part for gives no header, and gets no file."""
    tables = {
        "documents": _documents(fit, stage(progress, 0, 0.95)),
        "topics": _topics(fit),
        "words": _words(fit),
        "trends": _trends(fit),
        "words_over_time": _words_over_time(fit),
        "authors": _authors(fit),
        "effects": _effects(fit),
        "predictions": _predictions(fit),
        "suggested_labels": _suggested_labels(fit),
    }
    for name, rows in tables.items():
        if header := next(rows, None):
            with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as stream:
                stream.writelines(rows_as_csv(chain([header], rows)))


def documents_of(fit: Fit, progress: Progress) -> Iterator[Document]:
    """The fit's documents in order, without their texts."""
    columns = "title", "identifier", "date", "authors", "metadata", "passage"
    rows = fit.corpus.documents.order_by("number").values_list(*columns)
    for start in range(0, fit.document_count, BATCH):
        progress(start / fit.document_count, "Writing the documents")
        batch = rows.filter(number__gt=start, number__lte=min(start + BATCH, fit.document_count))
        for title, identifier, date, authors, metadata, passage in batch:
            yield Document("", title, identifier, date, tuple(authors), metadata, passage)


def _documents(fit: Fit, progress: Progress) -> Rows:
    result = fit.result
    before = ["document", "id", "title", "date", "authors", "passage"]
    after = ["words", "modelled", "leading_topic", "leading_label", *_topic_columns(fit)]
    after += ["influence"] if result.influence else []
    columns = list(result.corpus.metadata)
    yield [*before, *(f"{name} (metadata)" if name in before + after else name for name in columns), *after]
    for number, document, found in zip(count(1), documents_of(fit, progress), _findings(fit)):
        known = [
            number,
            document.id,
            document.title,
            document.date,
            "; ".join(document.authors),
            document.passage or "",
        ]
        yield known + [document.metadata.get(name, "") for name in columns] + found


def _findings(fit: Fit) -> Rows:
    """What the fit says of each document."""
    result, labels = fit.result, [topic.label for topic in fit.topics.all()]
    for start in range(0, fit.document_count, BATCH):
        rows = slice(start, start + BATCH)
        shares, lengths = result.doc_topic[rows], result.corpus.lengths[rows].tolist()
        figures = _figures(np.c_[shares, result.influence.overall[rows]] if result.influence else shares)
        each = zip(lengths, result.modelled[rows].tolist(), shares.argmax(1).tolist(), figures, strict=True)
        for length, modelled, leading, own in each:
            cells = ["true", leading + 1, labels[leading], *own] if modelled else ["false", *[""] * (2 + len(own))]
            yield [length if result.counted else "", *cells]


def _topics(fit: Fit) -> Rows:
    yield ["topic", "label", "share", "words", "group", "note", "hidden"]
    for topic in fit.topics.all():
        words, hidden = ", ".join(topic.words), str(topic.hidden).lower()
        yield [topic.number, topic.label, topic.share, words, topic.group, topic.note, hidden]


def _words(fit: Fit) -> Rows:
    yield ["topic", "label", "rank", "word", "weight"]
    for topic, weights in zip(fit.topics.all(), fit.result.topic_word, strict=True):
        yield from ([topic.number, topic.label, *cells] for cells in _ranked(fit, weights, WORDS))


def _trends(fit: Fit) -> Rows:
    if not (timeline := fit.index.timeline):
        return
    yield ["topic", "label", "period", "documents", "share", "margin"]
    for topic, shares, margins in zip(fit.topics.all(), timeline.shares, timeline.margins, strict=True):
        known = ["" if np.isnan(margin) else margin for margin in _figures(margins)]
        for period, *cells in zip(timeline.periods, timeline.sizes, _figures(shares), known, strict=True):
            yield [topic.number, topic.label, period.key, *cells]


def _words_over_time(fit: Fit) -> Rows:
    if not (over_time := fit.result.words_over_time):
        return
    yield ["topic", "label", "period", "rank", "word", "weight"]
    for topic in fit.topics.all():
        for period, weights in zip(over_time.names, over_time.weights[:, topic.number - 1], strict=True):
            yield from (
                [topic.number, topic.label, period, *cells] for cells in _ranked(fit, weights, WORDS_PER_PERIOD)
            )


def _authors(fit: Fit) -> Rows:
    if not (part := fit.result.authorship) or not (column := fit.result.corpus.authors):
        return
    yield ["author", "texts", "words", *_topic_columns(fit)]
    for code in np.flatnonzero(part.texts):
        yield [column.values[code], part.texts[code], round(part.words[code]), *_figures(part.roots[:, code] ** 2)]


def _effects(fit: Fit) -> Rows:
    if not (effects := fit.result.effects):
        return
    yield ["topic", "label", "covariate", "value", "against", "share", "low", "high", "difference", "difference_margin"]
    topics = list(fit.topics.all())
    for covariate in effects.covariates:
        shares, gaps = effects.shares[covariate.rows], effects.gaps[covariate.rows]
        figures = np.stack([shares, *effects.intervals(covariate), gaps, effects.margins(covariate)], 2)
        for topic in topics:
            for value, own in zip(covariate.values, figures[:, topic.number - 1], strict=True):
                against = covariate.values[0] if covariate.two_ended else "(all)"
                known = ["" if np.isnan(each) else each for each in _figures(own)]
                yield [topic.number, topic.label, covariate.name, value, against, *known]


def _predictions(fit: Fit) -> Rows:
    if not (response := fit.result.response):
        return

    def values(codes: np.ndarray) -> Iterator[float | str]:
        for code in codes:
            yield "" if math.isnan(code) else response.classes[int(code)] if response.classes else code

    yield ["document", "known", "predicted", "chance", "held_out_predicted"]
    held_out = dict(zip(response.tested.tolist(), values(response.tested_predicted), strict=True))
    rows = np.flatnonzero(fit.result.modelled)
    chances = _figures(response.chances[rows]) if response.classes else [""] * len(rows)
    known, predicted = values(response.known[rows]), values(response.predicted[rows])
    for row, *cells in zip(rows.tolist(), known, predicted, chances, strict=True):
        yield [row + 1, *cells, held_out.get(row, "")]


def _suggested_labels(fit: Fit) -> Rows:
    if not (part := fit.result.labels):
        return
    yield ["document", "topic", "label", "share"]
    topics, cells = dict(zip(part.of_topic.tolist(), fit.topics.all(), strict=True)), part.suggested.tocoo()
    for row, label, share in zip(cells.row.tolist(), cells.col.tolist(), _figures(cells.data), strict=True):
        yield [row + 1, topics[label].number, topics[label].label, share]


def _topic_columns(fit: Fit) -> list[str]:
    return [f"topic_{number}" for number in range(1, fit.topic_count + 1)]


def _ranked(fit: Fit, weights: np.ndarray, most: int) -> Iterable[tuple[int, str, float]]:
    best, vocabulary = top(weights, most), fit.result.vocabulary
    return zip(count(1), (vocabulary[word] for word in best), _figures(weights[best]))


def _figures(values: np.ndarray) -> list[Any]:
    """Without the false digits that widening a float32 brings."""
    return values.astype(np.float64).round(9).tolist()
