"""How kernels are compiled, fed and spread over the cores."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import numba
import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from modeling.kernels.caching import KernelCache
from modeling.machine import most_threads, threads

CACHE_LINE = 64
Spread = Callable[[Callable[[int], object], int], None]
unsigned = np.uint64  # An unsigned index spares numba's check for a negative one.


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use and keep the code on disk. Kernels release the GIL, so plain threads run them at once."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # Neither the install nor the user's cache folder can be written to.
        compiled._cache = KernelCache(function)
    return compiled


@contextmanager
def cores() -> Iterator[Spread]:
    """Yield `spread(task, count)`, which runs `task(0)` to `task(count - 1)` on all cores and waits for them."""
    with ThreadPoolExecutor(most_threads()) as pool:

        def spread(task: Callable[[int], object], count: int) -> None:
            waiting = list(range(count))

            def work() -> None:
                while True:
                    try:
                        number = waiting.pop()
                    except IndexError:
                        return
                    try:
                        task(number)
                    except BaseException:  # Such as Ctrl-C, which must not wait while the others do all that is left.
                        waiting.clear()
                        raise

            helpers = [pool.submit(work) for _ in range(min(threads(), count) - 1)]
            work()  # The caller works too, which saves waking one more thread.
            for helper in helpers:
                helper.result()

        yield spread


def in_ranges(spread: Spread, work: Callable[..., Any], rows: int, size: int, *arguments: object) -> list[Any]:
    """Run `work(first, end, *arguments)` over `rows` rows, `size` at a time. Returns its results, in order."""
    results: list[Any] = [None] * -(-rows // size)

    def task(number: int) -> None:
        results[number] = work(number * size, min((number + 1) * size, rows), *arguments)

    spread(task, len(results))
    return results


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Zeros that begin on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


def csr_arrays(counts: sparse.csr_array) -> tuple[np.ndarray, ...]:
    """Row starts, columns and values, always in the same types: numba would compile again for any other."""
    parts = (counts.indptr, np.int64), (counts.indices, np.int32), (counts.data, np.int32)
    views = tuple(np.ascontiguousarray(array, dtype).view() for array, dtype in parts)
    for view in views:
        view.flags.writeable = False  # As a memory-mapped corpus is.
    return views


def even_edges(sizes: np.ndarray, parts: int) -> np.ndarray:
    """Cut a run of items into `parts` ranges of about equal total size; `parts + 1` edges."""
    ends = np.cumsum(sizes, dtype=np.int64)
    return np.r_[0, np.searchsorted(ends, ends[-1] * np.arange(1, parts) / parts, side="right"), len(sizes)]
