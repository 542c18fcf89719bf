"""What a fit predicts of one text's number or class, and why."""

import math
from dataclasses import dataclass

import numpy as np

from browser.site import Name, Site
from modeling.analysis.ranking import top
from modeling.parts.response import Response

LIKELY = 0.8  # The part of the held-out errors that a likely range covers.
SHORT = 0.25
REASONS, CHANCES = 4, 4


@dataclass(frozen=True)
class Reason:
    topic: Name
    change: float  # From a typical document: in the column's units, or in the predicted class's log odds.


@dataclass(frozen=True)
class Prediction:
    column: str
    predicted: float | str
    known: float | str | None
    likely: list[float] | None  # For a number: the range.
    chances: dict[str, float]  # For a class: the likeliest.
    reasons: list[Reason]
    short: bool  # Far shorter than the documents learned from, so that the test says little of it.


def shown(site: Site) -> Response | None:
    """Predictions tell of their column, so they are withheld with it."""
    response = site.result.response
    return response if response and site.shows(response.column) else None


def value(response: Response, code: float) -> float | str | None:
    return None if math.isnan(code) else response.classes[int(code)] if response.classes else float(code)


def prediction(site: Site, shares: np.ndarray, words: int, known: float = math.nan) -> Prediction | None:
    if not (response := shown(site)) or not shares.any():
        return None
    expected = response.expected(shares[None])[0]
    output, margin = int(expected.argmax()), response.margin(LIKELY)
    changes = np.where(site.listed, response.contributions(shares, output), 0)
    weighty = [k for k in top(np.abs(changes), REASONS).tolist() if abs(changes[k]) > 0.05 * np.abs(changes).max()]
    reasons = [Reason(site.topics[k], float(changes[k])) for k in weighty]
    given, short = value(response, known), words < SHORT * response.usual_words
    if response.classes:
        chances = {response.classes[each]: float(expected[each]) for each in top(expected, CHANCES)}
        return Prediction(response.column, response.classes[output], given, None, chances, reasons, short)
    low, high = response.bounds
    number = min(max(float(expected[0]), low), high)
    likely = None if margin is None or short else [max(number - margin, low), min(number + margin, high)]
    return Prediction(response.column, number, given, likely, {}, reasons, short)
