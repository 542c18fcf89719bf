"""Try one number of topics, as part of a comparison. The last trial to end queues a fit of the recommended number."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from browser import names
from browser.jobs import queue
from browser.jobs.attempt import Attempt
from browser.jobs.tasks import fit
from browser.models import Comparison, Corpus, Job
from modeling import ModelingError
from modeling.analysis import choosing, held_out


def comparison(
    corpus: Corpus, model: str, numbers: list[int], options: dict[str, Any], fit_name: str | None = None
) -> Comparison:
    """An unsaved comparison, or the reason why it could not succeed. With no numbers, it tries the usual ones."""
    numbers = sorted(set(numbers)) or choosing.usual_numbers(corpus.prepared)
    choosing.check(corpus.prepared, model, numbers, **options)
    if fit_name:
        names.free_fit_name(corpus, fit_name)
    return Comparison(
        corpus=corpus, prepared=corpus.folder, model=model, options=options, numbers=numbers, fit_name=fit_name
    )


def jobs(saved: Comparison, **fields: Any) -> list[Job]:
    common = {"task": "trial", "corpus_slug": saved.corpus.slug, **fields}
    return [
        Job(title=f"Trying {number} topics", arguments={"comparison": saved.pk, "topics": number}, **common)
        for number in saved.numbers
    ]


def fitting(row: Comparison, topics: int, name: str = "", **fields: Any) -> Job:
    """A fit of the whole corpus, with the settings of one of the trials."""
    return fit.job(row.corpus, name, row.model, {**row.options, "topics": topics}, **fields)


def run(attempt: Attempt, comparison: int, topics: int) -> None:
    corpus, row = attempt.corpus, _current(comparison)
    if corpus.folder != row.prepared:
        raise ModelingError("The corpus has changed since this comparison began. Start a new one.")
    settings = row.options | attempt.resuming
    trial = held_out.trial(corpus.prepared, row.model, progress=attempt.progress, topics=topics, **settings)
    with attempt.finishing():
        row = _current(comparison)  # With the scores that other trials have added meanwhile.
        row.scores[str(topics)] = asdict(trial)
        if len(row.scores) == len(row.numbers) and row.fit_name is not None:
            best = choosing.recommend(row.trials).topics
            with suppress(ModelingError):  # The name was taken meanwhile. The comparison's page still offers the fit.
                row.fitting = queue.submit(fitting(row, best, row.fit_name, owner=attempt.job.owner))
        row.save()
        attempt.job.result_url = row.get_absolute_url()


def _current(comparison: int) -> Comparison:
    if row := Comparison.objects.filter(pk=comparison).first():
        return row
    raise ModelingError("The comparison has been deleted.")
