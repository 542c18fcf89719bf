"""How numbers and times are written for readers."""

from modeling import dates
from modeling.phrasing import counted

__all__ = ["counted", "date", "decimal", "duration", "number", "percent", "signed"]


def percent(share: float) -> str:
    """Two significant figures, without calling a small share 0 or a large one all."""
    if share == 0 or share >= 1:
        return f"{share:.0%}"
    if share >= 0.995:
        return ">99%"
    if share < 0.00005:
        return "<0.01%"
    return f"{share:.{0 if share >= 0.0995 else 1 if share >= 0.00995 else 2}%}"


def number(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 100 else f"{value:.3g}"


def decimal(value: float | None, places: int = 2) -> str:
    return "n/a" if value is None else f"{value:.{places}f}".replace("-", "−")


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")


def duration(seconds: float) -> str:
    if seconds < 55:
        return counted(max(1, round(seconds)), "second")
    return counted(round(seconds / 60), "minute") if seconds < 5400 else counted(round(seconds / 3600), "hour")


def date(iso: str) -> str:
    return dates.spelled(dates.encode(iso))
