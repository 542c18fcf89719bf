"""Models fitted by other programs: one module for each layout of files, to read it and perhaps to write it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from modeling.exchange.importing import Imported, import_model
from modeling.exchange.libraries import save_model
from modeling.readers import Choices, gather
from modeling.readers.files import Paths
from modeling.result import TopicFit

__all__ = ["Imported", "import_model", "read_model", "save_model"]


def read_model(paths: Paths, text: str | None = None, **choices: Any) -> TopicFit:
    """Read a model's files, with any texts and metadata among them. Columns are named as for `modeling.read`."""
    with TemporaryDirectory(prefix="topicarium-") as scratch:
        files = gather(paths, Path(scratch, "unpacked"))
        return import_model(files, Path(scratch), Choices(None if text is None else (text,), **choices)).fit
