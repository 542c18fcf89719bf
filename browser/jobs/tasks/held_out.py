"""Score a fit's settings on held-out documents. That takes a second fit, so it is a job of its own."""

from dataclasses import asdict
from typing import Any

from browser.jobs.attempt import Attempt
from browser.models import Fit, Job
from modeling import families
from modeling.analysis import held_out
from modeling.analysis.stability import method_of


def job(fit: Fit, **fields: Any) -> Job:
    held_out.check(fit.result.corpus, method_of(fit.result).family)
    title = f"Testing {fit.title} on unseen text"
    return Job(task="held_out", title=title, arguments={"fit": fit.pk}, corpus_slug=fit.corpus.slug, **fields)


def run(attempt: Attempt, fit: int) -> None:
    wanted, corpus, scores = Fit.objects.filter(pk=fit), attempt.corpus, None
    if row := wanted.first():  # Nobody asked for this job, so a deleted fit is no failure.
        method = method_of(row.result)
        settings = families.settings_of(row.result) | attempt.resuming
        scores = asdict(held_out.trial(row.result.corpus, method.family, progress=attempt.progress, **settings))
        scores["words"] = []  # They are of the second fit, which nobody browses.
    with attempt.finishing():
        wanted.update(held_out=scores)
        attempt.job.result_url = f"{row.get_absolute_url()}checks/" if row else corpus.get_absolute_url()
