"""The model families. Each module here defines `FAMILY`, and is found without being listed anywhere."""

import importlib
import pkgutil
import time
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from scipy import sparse

from modeling import checkpoints
from modeling.cluster import standing_scheduler
from modeling.corpus import Corpus
from modeling.errors import ModelingError
from modeling.family import Family, Options, Start
from modeling.machine import threads
from modeling.progress import Progress, silent
from modeling.result import Method, TopicFit
from modeling.version import VERSION

DEFAULT = "lda"


@cache
def discover() -> dict[str, Family]:
    """Every family by its key, the default first."""
    found = [importlib.import_module(f"{__name__}.{module.name}").FAMILY for module in pkgutil.iter_modules(__path__)]
    return {family.key: family for family in sorted(found, key=lambda family: (family.key != DEFAULT, family.key))}


def get(key: str) -> Family:
    if key not in discover():
        raise ModelingError(f"There is no model called {key!r}. Choose from: {', '.join(discover())}.")
    return discover()[key]


def check(corpus: Corpus, key: str, **settings: Any) -> Options:
    """The family's options, or the reason why this fit cannot be made. Quick enough to run before queueing it."""
    return _planned(corpus, key, settings)[0]


def _planned(
    corpus: Corpus, key: str, settings: dict[str, Any], cluster: str | None = None, start: Start | None = None
) -> tuple[Options, str | None]:
    """The options, and the scheduler to fit with. That is never among `settings`, which may come from the web."""
    family = get(key)
    if unknown := settings.keys() - {each.name for each in family.options.declared()}:
        raise ModelingError(f"The model {key} has no option called {', '.join(sorted(unknown))}.")
    options = family.options(**settings).resolved(corpus)
    if not corpus.counts.nnz:
        raise ModelingError("No document has any word left to model.")
    for need in family.needs:
        if lack := need(corpus, options):
            raise ModelingError(lack)
    memory = family.memory
    if family.on_cluster and family.on_cluster.suits(options) and start is None:
        if cluster := cluster or standing_scheduler(corpus):
            memory = family.on_cluster.memory
    elif cluster:
        raise ModelingError(f"Only the model {DEFAULT}, by Gibbs sampling, runs on a cluster.")
    needed, installed = memory(corpus, options), psutil.virtual_memory().total
    if needed > installed:
        raise ModelingError(
            f"This fit needs about {needed / 1e9:.0f} GB of memory and the machine has {installed / 1e9:.0f} GB. "
            f"{family.economy}"
        )
    return options, cluster


def obstacle(corpus: Corpus, key: str) -> str:
    """Why this corpus cannot support a family, whatever is chosen for it; "" if it can."""
    family = get(key)
    asked = [each for each in family.options.declared() if each.columns or (each.asked and each.default == ())]
    if asked:  # Its needs can be judged only once these are filled in.
        return next((each.lacking for each in asked if each.columns and not each.columns(corpus)), "")
    return next(filter(None, (need(corpus, family.options()) for need in family.needs)), "")


def remarks(corpus: Corpus, key: str, **settings: Any) -> list[str]:
    """What the fit will have to do without: missing values, say. It can still be made."""
    return get(key).remarks(corpus, check(corpus, key, **settings))


def fit(
    corpus: Corpus,
    model: str = DEFAULT,
    *,
    progress: Progress = silent,
    start: Start | None = None,
    checkpoint: str | Path | None = None,
    checkpoint_seconds: float = checkpoints.SECONDS,
    cluster: str | None = None,
    **settings: Any,
) -> TopicFit:
    """Fit a model. Its topics come back in order of falling share.

    A long fit saves its state in the folder `checkpoint`, if its family can. The same call then carries on from there.
    `cluster` is the address of a Dask scheduler, whose workers then share the documents.
    """
    options, cluster = _planned(corpus, model, settings, cluster, start)
    family, began = get(model), time.perf_counter()
    versions = dict(_versions())
    with checkpoints.keeping(checkpoint, (corpus, model, options, start, versions), checkpoint_seconds):
        if cluster and family.on_cluster:
            result = family.on_cluster.fit(corpus, options, progress, cluster).by_falling_share()
            versions["distributed"] = version("distributed")
        elif start is None:
            result = family.fit(corpus, options, progress).by_falling_share()
        elif family.resume:
            result = family.resume(corpus, options, progress, start).by_falling_share()
        else:
            raise ModelingError(f"The model {model} cannot start from given topics.")
    method = Method(model, options.settings(), versions, threads(), time.perf_counter() - began)
    return replace(result, method=method)


def topics_alone(corpus: Corpus, model: str, *, progress: Progress = silent, **settings: Any) -> TopicFit:
    """A fit for a check that looks only at topics and shares. It may lack its family's own parts and scores."""
    if quicker := get(model).topics_alone:
        return quicker(corpus, check(corpus, model, **settings), progress).by_falling_share()
    return fit(corpus, model, progress=progress, **settings)


@cache
def _versions() -> dict[str, str]:
    return {"Topicarium": VERSION, **{package: version(package) for package in ("numba", "numpy", "scipy")}}


def settings_of(result: TopicFit) -> dict[str, Any]:
    """Those with which to fit it again. One that records no start, being old or from elsewhere, had a random one."""
    method = result.method
    return get(method.family).by_chance | method.options if method else dict(get(DEFAULT).by_chance)


def infer(result: TopicFit, counts: sparse.csr_array) -> np.ndarray:
    """The topic shares of new documents, by the family that made the fit or, if none did, by the default one."""
    return get(result.method.family if result.method else DEFAULT).infer(result, counts)
