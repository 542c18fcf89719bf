"""Fit a model to a corpus."""

from contextlib import suppress
from typing import Any

from browser import names
from browser.jobs import fits
from browser.jobs.attempt import Attempt
from browser.jobs.tasks import held_out
from browser.models import Corpus, Fit, Job, Visibility
from modeling import ModelingError, families
from modeling.progress import stage


def job(corpus: Corpus, name: str, model: str, options: dict[str, Any], *, publish: bool = False, **fields: Any) -> Job:
    """An unsaved job, or the reason why it could not succeed. Without a name, it gets one that is free."""
    topics = families.check(corpus.prepared, model, **options).topics
    name = names.free_fit_name(corpus, name, f"{topics} topics" if families.get(model).sized else model)
    arguments = {"name": name, "model": model, "options": options, "publish": publish}
    return Job(task="fit", title=f"Fitting {name} to {corpus}", arguments=arguments, corpus_slug=corpus.slug, **fields)


def run(attempt: Attempt, name: str, model: str, options: dict[str, Any], publish: bool) -> None:
    corpus = attempt.corpus
    fitting = stage(attempt.progress, 0, 0.85)
    result = families.fit(corpus.prepared, model, progress=fitting, **attempt.resuming, **options)
    topics = fits.write(attempt, corpus, result, stage(attempt.progress, 0.85, 1))
    visibility = Visibility.PUBLIC if publish else Visibility.PRIVATE
    with attempt.finishing():
        queue_held_out(attempt, fits.commit(attempt, corpus, name, result, topics, visibility=visibility))


def queue_held_out(attempt: Attempt, fit: Fit) -> None:
    """No message is sent, which spares a command from loading Celery: a worker looks for waiting jobs by itself."""
    with suppress(ModelingError):  # Too few documents, as the fit's page of checks will say.
        held_out.job(fit, owner=attempt.job.owner).save()
