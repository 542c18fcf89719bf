"""Save a corpus or a fit as a folder of `.npy` files and one JSON manifest, and open it memory-mapped.

Both directions follow the dataclasses' annotations, so a new field or part needs no code here, and nothing is pickled.
"""

import json
import os
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from itertools import count
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from scipy import sparse

from modeling.errors import ModelingError

FORMAT = 1
MANIFEST = "manifest.json"
Stored = TypeVar("Stored")
_annotations = cache(get_type_hints)


def save(value: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    names = (f"{number}.npy" for number in count())

    def encode(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            _write(item, folder / (name := next(names)))
            return name
        if isinstance(item, sparse.csr_array):
            return {"arrays": [item.data, item.indices, item.indptr], "shape": item.shape}
        if isinstance(item, np.generic):
            return item.item()
        if isinstance(item, frozenset):
            return sorted(item)
        return {declared.name: getattr(item, declared.name) for declared in fields(item)}

    manifest = json.dumps({"format": FORMAT, "value": value}, default=encode, allow_nan=False)
    (folder / MANIFEST).write_text(manifest, encoding="utf-8")


def load(kind: type[Stored], folder: Path) -> Stored:
    manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    if manifest["format"] > FORMAT:
        raise ModelingError("This was saved by a newer release of Topicarium. Upgrade to open it.")
    return _decode(kind, manifest["value"], folder)


def _write(array: np.ndarray, path: Path) -> None:
    """An array that is already a stored file is linked to, so a fit keeps its corpus at no cost in space."""
    mapped: Any = array
    while isinstance(mapped.base, np.ndarray):
        mapped = mapped.base
    if isinstance(mapped, np.memmap) and mapped.filename and array.__array_interface__ == mapped.__array_interface__:
        try:
            return os.link(mapped.filename, path)
        except OSError:  # Another disk, one without links, or the file has since been deleted.
            pass
    return np.save(path, array, allow_pickle=False)


def _decode(kind: Any, value: Any, folder: Path) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin is UnionType:
        return _decode(arguments[0], value, folder)
    if kind is np.ndarray:
        return np.asarray(np.load(folder / Path(value).name, mmap_mode="r", allow_pickle=False))
    if kind is sparse.csr_array:
        arrays = tuple(_decode(np.ndarray, name, folder) for name in value["arrays"])
        return sparse.csr_array(arrays, shape=tuple(value["shape"]))
    if origin is dict:
        return {key: _decode(arguments[1], item, folder) for key, item in value.items()}
    if origin in (list, tuple, frozenset):
        return origin(value if arguments[0] in (str, int, float) else (_decode(arguments[0], v, folder) for v in value))
    return _rebuild(kind, value, folder) if is_dataclass(kind) else value


def _rebuild(kind: Any, saved: dict[str, Any], folder: Path) -> Any:
    """Skip the constructor: its checks passed before saving, and would read every array from disk again."""
    record, hints = object.__new__(kind), _annotations(kind)
    for declared in fields(kind):
        if declared.name in saved:
            value = _decode(hints[declared.name], saved[declared.name], folder)
        else:  # A field added since this was saved.
            value = declared.default if declared.default_factory is MISSING else declared.default_factory()
        object.__setattr__(record, declared.name, value)
    return record
