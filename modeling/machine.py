"""How many of the machine's cores the work may use."""

import os
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from modeling.errors import ModelingError

_share: int | None = None


def cores() -> int:
    """The number of cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def most_threads() -> int:
    given = os.environ.get("TOPICARIUM_THREADS", "").strip()
    if given and not given.isdecimal():
        raise ModelingError(f"TOPICARIUM_THREADS must be a whole number, not “{given}”.")
    return max(1, int(given or cores()))


def threads() -> int:
    """The number of cores that a fit uses just now: `TOPICARIUM_THREADS` or all, unless it has to share them."""
    return min(most_threads(), _share or most_threads())


def share(allowed: int | None) -> None:
    """Keep to this many cores from now on, even in the middle of a fit. None lifts the limit."""
    global _share
    if allowed != _share:
        import scipy.linalg  # noqa: F401 - SciPy has a BLAS of its own, which can be limited only once loaded.
        from threadpoolctl import threadpool_limits

        _share = allowed
        threadpool_limits(threads())


def plain_blas() -> AbstractContextManager[Any]:
    """Keep NumPy's products to one thread. Between small ones, its idle threads spin and slow our own down."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
