"""What is timed, and how each interface asks for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from secrets import token_hex
from typing import Any

import modeling
from benchmarks import generated
from benchmarks.everything.inputs import FORMATS, THEMES, Input
from modeling import families
from modeling.analysis import held_out, stability

SETTINGS: dict[str, dict[str, Any]] = {
    "supervised": {"response": "score"},
    "labelled": {"labels": "subject"},
    "seeded": {"seed_words": ["First: " + ", ".join(generated.spellings(5))]},
    "dmr": {"covariates": ["region", "score"]},
}
EXPORTS = ("npz", "csv", "ldac", "pyldavis", "site")
READ_CSV, LDA = "Read table.csv", "Fit lda"


@dataclass(frozen=True)
class Feature:
    name: str
    yardstick: str = ""  # The feature that does the least that such work can be. Others are measured against it.
    library: Callable[[Input], object] | None = None
    command: Callable[[Input], list[object]] | None = None
    job: Callable[[Input], Any] | None = None  # Makes an unsaved Job.


def features() -> Iterator[Feature]:
    for name in FORMATS:
        yield Feature(f"Read {name}", READ_CSV, *(partial(each, name) for each in (_read, _ingest, _ingest_job)))
    yield Feature("Prepare again", READ_CSV, command=lambda given: ["prepare", given.name, "--reset"])
    for key in families.discover():
        yield Feature(f"Fit {key}", LDA, *(partial(each, key) for each in (_fit, _fit_command, _fit_job)))
    yield Feature("Infer 100 texts", library=lambda given: given.fit.transform(given.texts))
    yield Feature("Routine checks", library=lambda given: modeling.check(given.fit))
    yield Feature("Held-out score", LDA, lambda given: held_out.trial(given.fit.corpus), job=_check_job("held_out"))
    yield Feature("Stability (5 fits)", LDA, lambda given: stability.stability(given.fit), job=_check_job("stability"))
    yield Feature("Merge two topics", LDA, lambda given: modeling.revise(given.fit, merge=[(1, 2)]))
    yield Feature(
        "Compare (3 fits)",
        LDA,
        lambda given: modeling.compare(given.fit.corpus, topics=[10, 20, 40]),
        lambda given: ["compare", given.name, "--topics", 10, 20, 40],
    )
    for key in EXPORTS:
        command, job = partial(_export, key), _check_job("export", key)
        yield Feature(f"Export {key}", "Export npz", None, command, job)
    yield Feature(
        "Import a model",
        READ_CSV,
        lambda given: modeling.read_model(given.folder / "model.npz"),
        lambda given: ["import-model", given.folder / "model.npz", "--name", f"imported-{token_hex(4)}/fit"],
    )
    yield Feature("Publish", command=lambda given: ["publish", f"{given.name}/lda"])
    yield Feature("Back up", command=lambda given: ["backup", "--out", given.folder / f"{token_hex(4)}.backup"])


def row_of(given: Input) -> Any:
    return import_module("browser.models").Corpus.objects.get(slug=given.name)


def _task(name: str) -> Any:
    """Imported late: the library's timings must not pay for Django."""
    return import_module(f"browser.jobs.tasks.{name}")


def _read(name: str, given: Input) -> object:
    return modeling.read(given.folder / name)


def _ingest(name: str, given: Input) -> list[object]:
    return ["ingest", given.folder / name, "--name", f"read-{token_hex(4)}"]


def _ingest_job(name: str, given: Input) -> Any:
    from browser.uploads import Upload
    from modeling.readers import Choices

    (upload := Upload.new()).stage([given.folder / name])
    return _task("ingest").job(upload, _task("ingest").look(upload, Choices(), None), f"read-{token_hex(4)}")


def _settings(key: str) -> dict[str, Any]:
    return ({"topics": THEMES} if families.get(key).sized else {}) | SETTINGS.get(key, {})


def _fit(key: str, given: Input) -> object:
    return modeling.fit(given.fit.corpus, key, **_settings(key))


def _fit_command(key: str, given: Input) -> list[object]:
    command: list[object] = ["fit", given.name, "--name", f"fit-{token_hex(4)}", "--model", key]
    for name, value in _settings(key).items():
        command += [f"--{name.replace('_', '-')}", *(value if isinstance(value, list) else [value])]
    return command


def _fit_job(key: str, given: Input) -> Any:
    """The fit is named for its family, and its pages are timed afterwards."""
    name = "" if key == families.DEFAULT else key
    return _task("fit").job(row_of(given), name, key, _settings(key), publish=True)


def _check_job(task: str, *arguments: str) -> Callable[[Input], Any]:
    return lambda given: _task(task).job(row_of(given).fits.get(slug="lda"), *arguments)


def _export(key: str, given: Input) -> list[object]:
    return ["export", f"{given.name}/lda", "--format", key, "--out", given.folder / f"export-{token_hex(4)}"]
