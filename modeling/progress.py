"""How long work reports on itself."""

from collections.abc import Callable

# Called with the fraction done (0 to 1) and a few words on what is happening. It may raise to stop the work.
Progress = Callable[[float, str], None]


class Forming(str):
    """An activity that can also show the topics so far. During the report, `topics()` gives their top words."""

    topics: Callable[[], list[list[str]]]

    def __new__(cls, activity: str, topics: Callable[[], list[list[str]]]) -> "Forming":
        made = super().__new__(cls, activity)
        made.topics = topics
        return made


def silent(fraction: float, activity: str) -> None:
    """The progress of work that nobody watches."""


def stage(progress: Progress, start: float, end: float, called: str = "") -> Progress:
    """The progress of a step that fills `start` to `end` of the whole. What it is `called` replaces its own words."""
    return lambda fraction, activity: progress(start + fraction * (end - start), called or activity)
