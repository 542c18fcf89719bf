"""A fit that predicts a column: its topics along their effects, how well it does, and what it says of each document."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from browser import panels
from browser.addresses import Query
from browser.charts import predictions as charts
from browser.charts.chart import Chart
from browser.models import Document
from browser.navigation import OWN, TABS, Tab
from browser.pages import page, required
from browser.pages.parts import downloads, predicting, telling
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.site import Name, Site, per_fit
from modeling.analysis.ranking import top
from modeling.parts.response import Response
from modeling.parts.validation import Score

WORDS, DOCUMENTS = 8, 20


@dataclass(frozen=True)
class Effect:
    topic: Name
    effect: float  # On the number, or on the class's chance, when it takes over a tenth of a typical document.
    coefficient: float
    words: list[str]


@dataclass(frozen=True)
class Predictions:
    column: str
    classes: list[str]
    chosen: str | None  # The class whose effects these are.
    known_count: int
    missing_count: int
    trust: float
    pull: float
    topics: list[Effect]  # From the highest effect to the lowest.
    validation: list[Score]
    confusion: list[list[int]]  # Held-out documents of each true class (rows), by their predicted class.
    chart: Chart | None = field(repr=False)


@dataclass(frozen=True)
class Predicted(Entry):
    known: float | str | None
    predicted: float | str
    chance: float | None


@dataclass(frozen=True)
class PredictedDocuments:
    column: str
    view: str
    sort: str
    chosen: str | None
    total: int
    documents: list[Predicted]
    paging: Paging
    missing_count: int
    rows: np.ndarray = field(repr=False)

    def table(self, site: Site) -> Iterator[list[Any]]:
        """The whole list in the corpus's order, for downloading."""
        response = required(predicting.shown(site))

        def cells(document: Document) -> list[Any]:
            values = [*_values(response, document.number - 1).values()][: len(headings)]
            return [float(f"{each:.6g}") if at and isinstance(each, float) else each for at, each in enumerate(values)]

        headings = [self.column, f"predicted {self.column}", *["chance"] * bool(response.classes)]
        return downloads.rows_of(site, self.rows, headings, cells)


def _of_document(site: Site, row: int) -> predicting.Prediction | None:
    if not (response := site.result.response):
        return None
    return predicting.prediction(site, site.result.doc_topic[row], site.result.corpus.lengths[row], response.known[row])


def _of_pasted(site: Site, text: str, shares: np.ndarray) -> predicting.Prediction | None:
    return predicting.prediction(site, shares, len(site.result.corpus.locate(text))) if site.result.response else None


TABS.append(lambda site: Tab(OWN, "Predictions", ("predictions",)) if predicting.shown(site) else None)
panels.OF_PASTED["prediction"] = _of_pasted
panels.OF_DOCUMENT["prediction"] = _of_document


@page("predictions/", "fit/predictions.html")
def predictions(site: Site, query: Query) -> Predictions:
    response = required(predicting.shown(site))
    output, classes = query.whole("with", 1, high=response.coefficients.shape[1]) - 1, len(response.classes)
    effects, (known, missing) = response.effects[:, output], _rows(response)
    topics = [
        Effect(
            site.topics[k], float(effects[k]), float(response.coefficients[k, output]), telling.of_topic(site, k, WORDS)
        )
        for k in top(effects, len(effects)).tolist()
        if site.listed[k]
    ]
    confusion = np.zeros((classes, classes), int)
    if classes:
        np.add.at(confusion, (response.known[response.tested].astype(int), response.tested_predicted.astype(int)), 1)
    return Predictions(
        column=response.column,
        classes=response.classes,
        chosen=response.classes[output] if classes else None,
        known_count=len(known),
        missing_count=len(missing),
        trust=response.trust,
        pull=response.pull,
        topics=topics,
        validation=site.result.validation,
        confusion=confusion.tolist() if confusion.any() else [],
        chart=charts.held_out(site, response) if len(response.tested) and not classes else None,
    )


@page("predictions/documents/", "fit/predicted_documents.html")
def predicted_documents(site: Site, query: Query) -> PredictedDocuments:
    response = required(predicting.shown(site))
    known, missing = _rows(response)
    view = query.choice("view", ["missing", "surprises"] if len(missing) else ["surprises", "missing"])
    sort, chosen = query.choice("sort", ["highest", "lowest"]), query.whole("with", 0, high=len(response.classes))
    rows = missing if view == "missing" else known
    if response.classes:
        rows = rows[response.predicted[rows] != response.known[rows]]
        rows = rows[response.predicted[rows] == chosen - 1] if chosen else rows
        scores = response.chances[rows]
    else:
        scores = response.predicted[rows] - (0 if view == "missing" else response.known[rows])
    paging = Paging.of(query, len(rows), DOCUMENTS)
    shown = rows[top(scores if sort == "highest" else -scores, paging.stop)[paging.start :]]
    own: dict[str, Any] = {
        key: [_values(response, row)[key] for row in shown] for key in ("known", "predicted", "chance")
    }
    listed, name = entries(site, shown, Predicted, **own), response.classes[chosen - 1] if chosen else None
    return PredictedDocuments(response.column, view, sort, name, len(rows), listed, paging, len(missing), rows)


def _values(response: Response, row: int) -> dict[str, Any]:
    return {
        "known": predicting.value(response, response.known[row]),
        "predicted": predicting.value(response, response.predicted[row]),
        "chance": float(response.chances[row]) if response.classes else None,
    }


@per_fit
def _rows(response: Response) -> tuple[np.ndarray, np.ndarray]:
    """The modelled documents with a known value, and those without."""
    known = np.isfinite(response.known)
    return np.flatnonzero(known), np.flatnonzero(~known & np.isfinite(response.predicted))
