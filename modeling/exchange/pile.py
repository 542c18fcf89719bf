"""The files that were handed over, from which each reader takes what it knows."""

import re
from pathlib import Path

from modeling.errors import ModelingError
from modeling.readers import File, Limits


class Pile:
    def __init__(self, files: list[File], scratch: Path, limits: Limits) -> None:
        self.files, self.scratch, self.limits = list(files), scratch, limits

    def named(self, pattern: str) -> list[File]:
        matches = re.compile(pattern, re.IGNORECASE).fullmatch
        return [file for file in self.files if not file.problem and matches(file.base_name)]

    def starting(self, pattern: bytes) -> list[File]:
        matches = re.compile(rb"(?:\xef\xbb\xbf)?(?:" + pattern + rb")").match
        return [file for file in self.files if not file.problem and matches(file.head(1024))]

    def take(self, role: str, *choices: list[File]) -> File | None:
        """The one file of the first list that has any. One in a deeper folder gives way: it may be a text."""
        files = next(filter(None, choices), [])
        depth = min((file.name.count("/") for file in files), default=0)
        files = [file for file in files if file.name.count("/") == depth]
        if len(files) > 1:
            raise ModelingError(f"Both {files[0].name} and {files[1].name} could be {role}. Leave one of them out.")
        self.discard(files)
        return files[0] if files else None

    def discard(self, files: list[File]) -> None:
        gone = set(files)
        self.files = [file for file in self.files if file not in gone]
