"""Knowing a fitted model's files, whose numbers and word lists would otherwise be read as documents."""

import re
from dataclasses import replace

from modeling.errors import ModelingError
from modeling.readers.files import File

MALLET_STATE = rb"#doc source pos typeindex type topic"
MALLET_DOC_TOPICS = rb"#doc \w+ topic|0\t[^\t\n]*\t(?:\d+\t)?[01][.,][\d.,E-]+\t|0\t[^\t\n]*\t\d[.,]\d+E-\d+\t"
MALLET_KEYS = rb"0\t\d+[.,]\d+\t[^\t\n]*\n1\t\d+[.,]\d+\t"
ADVICE = "It is part of a fitted model, not documents. Choose “Import a model”, or run import-model."
STRAY = 20  # Up to one file in this many.
_NAMES = re.compile(r"(?i)(\.(beta|gamma|other|npz)|(^|/)(word-assignments|gam|topic-\d+-var-[\w-]+)\.dat)$")


def without_model(files: list[File]) -> list[File]:
    """A model's folder is refused. A stray part of one, among many documents, is only reported."""
    parts = _parts(files)
    if len(parts) * STRAY > len(files):
        raise ModelingError(f"{parts[0].name}: {ADVICE} To read only the documents, leave the model's files out.")
    stray = set(parts)
    return [replace(file, problem=ADVICE) if file in stray else file for file in files] if stray else files


def _parts(files: list[File]) -> list[File]:
    readable = [file for file in files if not file.problem]
    mallet = {re.compile(pattern): list[File]() for pattern in (MALLET_STATE, MALLET_DOC_TOPICS, MALLET_KEYS)}
    for file in readable:
        head = file.head(1024)
        for pattern, found in mallet.items():
            if pattern.match(head):
                found.append(file)
    states, shares, keys = mallet.values()
    named = [file for file in readable if _NAMES.search(file.name)]
    # Either of the last two alone could be a table that starts with numbers.
    return named + states + (shares + keys if states or (shares and keys) else [])
