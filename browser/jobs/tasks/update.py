"""Make a new fit of a corpus that has grown, from an old one's topics."""

from typing import Any

import numpy as np

from browser import names
from browser.jobs import fits
from browser.jobs.attempt import Attempt
from browser.jobs.tasks.refit import store_successor
from browser.models import Fit, Job
from modeling import Corpus, ModelingError
from modeling.analysis import matching, updating
from modeling.progress import stage
from modeling.subsets import with_words


def job(fit: Fit, name: str, **fields: Any) -> Job:
    """An unsaved job, or the reason why it could not succeed."""
    if fit.corpus.document_count <= fit.document_count:
        raise ModelingError(f"No documents have been added to {fit.corpus.slug} since this fit was made.")
    updating.check(fit.result, fit.corpus.prepared)
    name = names.free_fit_name(fit.corpus, name, default_name(fit))
    arguments, title = {"fit": fit.pk, "name": name}, f"Updating {fit.title} as {name}"
    return Job(task="update", title=title, arguments=arguments, corpus_slug=fit.corpus.slug, **fields)


def default_name(fit: Fit) -> str:
    return f"{fit.topic_count} topics, updated"


def run(attempt: Attempt, fit: int, name: str) -> None:
    corpus, old = attempt.corpus, fits.stored(fit)
    stop_words = _stop_words(old)
    grown = _without(corpus.prepared, stop_words)
    result = updating.update(old.result, grown, progress=stage(attempt.progress, 0, 0.85), **attempt.resuming)
    record = {"stop_words": stop_words, "changes": [], "added": len(grown) - old.document_count}
    store_successor(attempt, old, name, result, matching.flows(old.result, result), record, [])


def _stop_words(fit: Fit | None) -> list[str]:
    """Those that editors dropped on the way to this fit. The corpus still has them."""
    words: list[str] = []
    while fit and fit.revision:
        words, fit = fit.revision["stop_words"] + words, fit.parent
    return list(dict.fromkeys(words))


def _without(corpus: Corpus, stop_words: list[str]) -> Corpus:
    kept = np.ones(len(corpus.vocabulary), bool)
    kept[[corpus.word_ids[word] for word in stop_words if word in corpus.word_ids]] = False
    return corpus if kept.all() else with_words(corpus, kept)
