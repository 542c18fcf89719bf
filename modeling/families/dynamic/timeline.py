"""Cut a corpus into the periods of a dynamic model: calendar ones, or between the user's own dates."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from modeling import dates, periods
from modeling.corpus import Corpus
from modeling.errors import ModelingError
from modeling.periods import OUTSIDE, Period

MOST_PERIODS = 2_000


@dataclass(frozen=True, eq=False)
class Timeline:
    """Only periods that hold a modelled document are listed. `gaps` bridges the others."""

    unit: str  # "" for the user's own periods.
    names: list[str]
    edges: np.ndarray  # (periods, 2): each one's first and last date code
    of_document: np.ndarray  # (documents,): its position among the periods, or OUTSIDE
    gaps: np.ndarray  # (periods - 1,): the time to the next one, in units or in the usual gap between own periods

    @classmethod
    def of(cls, corpus: Corpus, unit: str | None, breaks: str | None) -> "Timeline":
        """Raises ModelingError, with advice, unless there are at least two periods."""
        counted = (corpus.lengths > 0) & (corpus.dates != dates.UNDATED)
        if not counted.any():
            raise ModelingError(
                "This model follows topics through time, and these documents have no dates. "
                "Import them again with a date column, or choose another model."
            )
        if breaks and breaks.strip():
            if unit:
                raise ModelingError("Give either a length of period or your own dates between periods, not both.")
            return cls._between(corpus.dates, counted, breaks)
        unit = unit or periods.default_unit(corpus.dates[counted])
        if not unit:
            raise ModelingError(
                "This model needs documents from at least two periods, and these dates make only one. "
                "Choose another model."
            )
        ordinals = periods.ordinals(corpus.dates, unit)
        if (ordinals[counted] == OUTSIDE).mean() > 0.5:
            raise ModelingError(f"Most of the dates do not say which {unit} they are in. Choose a longer period.")
        used, of_document = _place(ordinals, counted, "Choose a shorter period.")
        listed = [Period(unit, ordinal) for ordinal in used.tolist()]
        edges = np.array([period.codes for period in listed], np.int32)
        return cls(unit, [period.name for period in listed], edges, of_document, np.diff(used).astype(float))

    @classmethod
    def _between(cls, codes: np.ndarray, counted: np.ndarray, written: str) -> "Timeline":
        latest = codes + np.select([codes % 10_000 == 0, codes % 100 == 0], [9_999, 99])
        span = " to ".join(dates.spelled(int(code)) for code in (codes[counted].min(), codes[counted].max()))
        advice = f"Give dates that divide the span from {span}, with the year first."
        given = _parse(written)
        for text, code in given.items():
            if not codes[counted].min() // 10_000 * 10_000 <= code <= latest[counted].max():
                raise ModelingError(f"{text!r} lies outside the documents' dates. {advice}")
        breaks = np.unique(np.array(list(given.values()), int))
        ordinals = np.searchsorted(breaks, codes, "right")
        ordinals[(codes == dates.UNDATED) | (ordinals != np.searchsorted(breaks, latest, "right"))] = OUTSIDE
        used, of_document = _place(ordinals, counted, advice)
        inside = counted & (of_document != OUTSIDE)
        grain = 10_000 if not (breaks % 10_000).any() else 1  # Breaks at years make periods of whole years.
        first, last = codes[inside].min() // grain * grain, (latest[inside].max() // grain + 1) * grain - 1
        edges = np.c_[np.r_[first, breaks], np.r_[breaks - 1, last]][used].astype(np.int32)
        middles = np.bincount(of_document[inside], dates.as_years(codes[inside])) / np.bincount(of_document[inside])
        gaps = np.maximum(np.diff(middles), 1 / 366)
        return cls("", [_name(*pair) for pair in edges.tolist()], edges, of_document, gaps / np.median(gaps))


def _place(ordinals: np.ndarray, counted: np.ndarray, advice: str) -> tuple[np.ndarray, np.ndarray]:
    """The ordinals in use, and each document's position among them."""
    used = np.unique(ordinals[counted & (ordinals != OUTSIDE)])
    if len(used) < 2:
        raise ModelingError(f"This model needs documents from at least two periods, and these make only one. {advice}")
    if len(used) > MOST_PERIODS:
        raise ModelingError(f"That makes {len(used):,} periods, and the most is {MOST_PERIODS:,}. Choose longer ones.")
    return used, np.where(np.isin(ordinals, used), np.searchsorted(used, ordinals), OUTSIDE).astype(np.int32)


def _parse(breaks: str) -> dict[str, int]:
    """The lowest date code of each new period: 1 January also takes in what is dated by that year alone."""
    codes = {}
    for text in re.findall(r"[^\s,;]+", breaks):
        try:
            year, month, day = [*map(int, re.split(r"[-/.]", text)), 1, 1][:3]
            date(year, month, day)
        except (ValueError, OverflowError):
            raise ModelingError(
                f"{text!r} is not a date. Write the dates between periods like this: 1861, 1914-07, 1945-05-08."
            ) from None
        codes[text] = year * 10_000 + (month * 100 + day * (day > 1) if (month, day) != (1, 1) else 0)
    return codes


def _name(first: int, last: int) -> str:
    last -= 9_999 if last % 10_000 == 9_999 else 99 if last % 100 == 99 else 0
    if first == last:
        return dates.spelled(first)
    return (" to " if first % 10_000 or last % 10_000 else "–").join(map(dates.spelled, (first, last)))
