"""One covariate as columns of numbers: an indicator for each category, one for a number, a spline for the date."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from modeling import dates
from modeling.amounts import LOOKED_AT, amounts
from modeling.column import Column
from modeling.corpus import Corpus
from modeling.parts.effects import Kind
from modeling.phrasing import quoted

FEWEST_TEXTS = 5  # A rarer category is pooled with the other rare ones.
MOST_CATEGORIES, LONGEST_VALUE = 200, 200
NUMERIC = 0.9  # A column holds numbers if this part of its cells do. The rest count as missing.
POINTS = 40  # Along a number or time.
TEXTS_PER_CURVE, MOST_CURVES = 30, 10  # The B-splines that make up the course of time.
STRAY = 0.005  # This part of the dates at either end is drawn in, so that a mistyped year cannot stretch the curve.
BUILT_IN = {"date": "dates", "authors": "authors"}  # Covariates that are fields of the corpus, by name.


@dataclass(frozen=True, eq=False)
class Term:
    name: str
    source: str
    kind: Kind
    columns: sparse.csr_array  # (texts, its coefficients)
    points: np.ndarray  # (points, its coefficients): the same, at each value whose effect is shown
    values: list[str]
    missing: np.ndarray  # (texts,) of bool
    places: list[float] = field(default_factory=list)
    texts: list[int] = field(default_factory=list)
    pooled: int = 0
    remarks: list[str] = field(default_factory=list)


def sources(corpus: Corpus) -> dict[str, str]:
    """Each name by which a covariate could be asked for, and the field of the corpus that it comes from."""
    taken = {name.casefold() for name in corpus.metadata}
    own = {f"document {name}" if name in taken else name: source for name, source in BUILT_IN.items()}
    return own | dict.fromkeys(corpus.metadata, "metadata")


def suitable(corpus: Corpus) -> list[str]:
    """It does not depend on the words, so a refit without some documents has the same choice."""
    firsts = np.flatnonzero(corpus.begins_text)

    def suits(name: str, source: str) -> bool:
        if source == "dates":
            codes = corpus.dates[firsts][corpus.dates[firsts] != dates.UNDATED]
            return len(codes) >= 2 * FEWEST_TEXTS and codes.min() < codes.max()
        column = corpus.authors if source == "authors" else corpus.metadata[name]
        if not column or np.diff(column.members.indptr).max() > 1:
            return False
        sizes = np.bincount(_codes(column, firsts) + 1, minlength=len(column.values) + 1)[1:]
        if _holds_numbers(column, sizes):
            return bool(sizes.sum() >= 2 * FEWEST_TEXTS)
        return len(_common(column, sizes)) > 1

    return [name for name, source in sources(corpus).items() if suits(name, source)]


def term(corpus: Corpus, name: str, rows: np.ndarray) -> Term:
    """`rows` holds one document of each text."""
    source = sources(corpus)[name]
    if source == "dates":
        return _time(name, corpus.dates[rows])
    column = corpus.authors if source == "authors" else corpus.metadata[name]
    assert column
    codes = _codes(column, rows)
    sizes = np.bincount(codes + 1, minlength=len(column.values) + 1)[1:]
    return (_number if _holds_numbers(column, sizes) else _category)(name, source, column, codes, sizes)


def _codes(column: Column, rows: np.ndarray) -> np.ndarray:
    """-1 for no value."""
    starts = column.members.indptr
    return np.where(starts[rows + 1] > starts[rows], np.r_[column.members.indices, -1][starts[rows]], -1)


def _holds_numbers(column: Column, sizes: np.ndarray) -> bool:
    """Two numbers, such as 0 and 1, are two categories."""
    numbers, sizes = amounts(column, LOOKED_AT), sizes[:LOOKED_AT]
    read = np.isfinite(numbers) & (sizes > 0)
    return len(np.unique(numbers[read])) > 2 and bool(sizes[read].sum() >= NUMERIC * sizes.sum())


def _common(column: Column, sizes: np.ndarray) -> list[int]:
    largest = np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES].tolist()
    kept = [code for code in largest if sizes[code] >= FEWEST_TEXTS and len(column.values[code]) <= LONGEST_VALUE]
    return sorted(kept, key=lambda code: column.values[code].casefold())


def _category(name: str, source: str, column: Column, codes: np.ndarray, sizes: np.ndarray) -> Term:
    kept = _common(column, sizes)
    level = np.full(len(sizes) + 1, len(kept))  # After those kept come the rare ones together, and then none.
    level[kept], level[-1] = np.arange(len(kept)), len(kept) + 1
    used, levels = np.unique(level[codes], return_inverse=True)
    columns = sparse.csr_array((np.ones(len(codes)), levels, np.arange(len(codes) + 1)))
    rare = [column.values[code] for code in np.flatnonzero((level[:-1] == len(kept)) & (sizes > 0))]
    pooled = int(np.count_nonzero(level[codes] == len(kept)))
    remark = (
        f"Values of “{name}” that are too rare for an effect of their own: {len(rare):,} ({quoted(rare)}). "
        f"Their documents ({pooled:,}) are taken together."
    )
    kind, values = Kind.PAIR if len(kept) == 2 else Kind.CATEGORY, [column.values[code] for code in kept]
    points, texts = np.eye(len(kept), len(used)), sizes[kept].tolist()
    return Term(name, source, kind, columns, points, values, codes < 0, [], texts, pooled, [remark] if rare else [])


def _number(name: str, source: str, column: Column, codes: np.ndarray, sizes: np.ndarray) -> Term:
    of_value = amounts(column)
    numbers = np.r_[of_value, np.nan][codes]
    known = numbers[(present := np.isfinite(numbers))]
    low, high = np.quantile(known, [0.05, 0.95], method="nearest")
    shown = np.unique(known[(known >= low) & (known <= high)] if low < high else known)
    shown = shown[_evenly(shown)]
    mean, spread = known.mean(), known.std()
    columns, points = _with_missing(
        sparse.csr_array((known[:, None] - mean) / spread), present, (shown - mean) / spread
    )
    unread = [column.values[code] for code in np.flatnonzero(np.isnan(of_value) & (sizes > 0))]
    remarks = [f"Values of “{name}” that are not numbers, and count as missing: {quoted(unread)}."] if unread else []
    values = [f"{number:.15g}" for number in shown]
    return Term(name, source, Kind.NUMBER, columns, points, values, ~present, shown.tolist(), remarks=remarks)


def _time(name: str, codes: np.ndarray) -> Term:
    from scipy.interpolate import BSpline

    present = codes != dates.UNDATED
    years = dates.as_years(codes[present])
    if len(np.unique(years)) < 2:  # All but one date's documents are without words.
        nothing = sparse.csr_array((len(codes), 0))
        return Term(name, "dates", Kind.TIME, nothing, np.zeros((0, 0)), [], ~present)
    low, high = np.quantile(years, [STRAY, 1 - STRAY], method="nearest")
    low, high = (low, high) if low < high else (years.min(), years.max())
    distinct, first = np.unique(years, return_index=True)
    within = (distinct >= low) & (distinct <= high)
    distinct, first, years = distinct[within], first[within], years.clip(low, high)
    curves = min(len(distinct), max(len(years) // TEXTS_PER_CURVE, 4), MOST_CURVES)
    degree = min(curves - 1, 3)
    inner = np.unique(np.quantile(years, np.linspace(0, 1, curves - degree + 1)))
    knots = np.r_[[low] * (degree + 1), inner[(inner > low) & (inner < high)], [high] * (degree + 1)]
    basis, shown = BSpline.design_matrix(years, knots, degree), _evenly(distinct)
    columns, points = _with_missing(basis, present, basis[first[shown]].toarray())
    values = [dates.iso(code) for code in codes[present][first[shown]].tolist()]
    return Term(name, "dates", Kind.TIME, columns, points, values, ~present, distinct[shown].tolist())


def _evenly(distinct: np.ndarray) -> np.ndarray:
    """The positions of a few of these sorted values, about equally far apart. Only real values get an estimate."""
    if len(distinct) <= POINTS:
        return np.arange(len(distinct))
    wanted = np.linspace(distinct[0], distinct[-1], POINTS)
    return np.unique(np.interp(wanted, distinct, np.arange(len(distinct))).round().astype(int))


def _with_missing(
    known: sparse.csr_array, present: np.ndarray, points: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """Texts with no value get zeros, and an indicator of their own."""
    points = points.reshape(len(points), -1)
    if present.all():
        return known, points
    placed = sparse.eye_array(len(present), format="csc")[:, present] @ known
    columns = sparse.hstack([placed, sparse.csr_array(~present[:, None], dtype=float)], format="csr")
    return columns, np.pad(points, ((0, 0), (0, 1)))
