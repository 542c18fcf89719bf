"""Keeping compiled code on disk. This amends numba's own cache, for want of a public way."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

IMPORTED = re.compile(r"^from (modeling\.(?:kernels|families)\.[\w.]+) import", re.MULTILINE)


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._sources = _digest(function.__module__)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first set up its whole compiler, which takes far longer than the loading."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        """Two processes that save at once could give one file to code for different types."""
        from filelock import FileLock

        with FileLock(Path(self.cache_path, "kernels.lock")):
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        """numba would watch only the kernel's own file, though its code holds that of every kernel that it calls."""
        return *super()._index_key(sig, codegen), self._sources


@cache
def _digest(module: str) -> str:
    """Of a module's source, and that of the kernels and families that it imports from, directly or not."""
    modules = [module]
    for each in modules:
        modules += sorted(set(IMPORTED.findall(_source(each))).difference(modules))
    return hashlib.sha256("".join(map(_source, modules)).encode()).hexdigest()


@cache
def _source(module: str) -> str:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).read_text("utf-8") if file else ""
