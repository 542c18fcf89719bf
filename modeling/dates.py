"""Dates as sortable integers, YYYYMMDD, with 00 for a month or day that is not known."""

import calendar

import numpy as np

UNDATED = 0


def encode(iso: str) -> int:
    """`"1790-01"` becomes 17900100."""
    return int(iso.replace("-", "").ljust(8, "0")) if iso else UNDATED


def split(code: int) -> tuple[int, int, int]:
    return code // 10_000, code // 100 % 100, code % 100


def as_years(codes: np.ndarray) -> np.ndarray:
    """Dates as fractional years. One that is known only to its year or month lies in the middle of that."""
    year, month, day = codes // 10_000, codes // 100 % 100, codes % 100
    return year + np.where(month, month - 1 + np.where(day, (day - 0.5) / 31, 0.5), 6) / 12


def iso(code: int) -> str:
    year, month, day = split(code)
    return "-".join(f"{part:0{width}}" for part, width in ((year, 4), (month, 2), (day, 2)) if part)


def spelled(code: int) -> str:
    """17900108 becomes `"8 January 1790"`."""
    year, month, day = split(code)
    return " ".join(str(part) for part in (day, calendar.month_name[month], year) if part)
