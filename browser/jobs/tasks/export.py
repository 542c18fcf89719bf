"""Export a fit for download. The file is kept in the fit's folder, and so goes when the fit does."""

from pathlib import Path

from django.urls import reverse

from browser.exports.catalogue import FORMATS, export
from browser.jobs import fits
from browser.jobs.attempt import Attempt
from browser.models import Fit, Job

FITS_A_MODEL = False


def kept_at(fit: Fit, key: str) -> Path:
    return fit.path / "exports" / f"{key}{FORMATS[key].suffix or '.zip'}"


def job(fit: Fit, key: str) -> Job:
    title = f"Exporting {fit.title}: {FORMATS[key].title}"
    return Job(task="export", title=title, arguments={"fit": fit.pk, "key": key}, corpus_slug=fit.corpus.slug)


def run(attempt: Attempt, fit: int, key: str) -> None:
    row = fits.stored(fit)
    made = attempt.folder / kept_at(row, key).name
    export(row, key, made, attempt.progress)
    with attempt.finishing():
        row = fits.stored(fit)  # It may have been deleted meanwhile.
        kept_at(row, key).parent.mkdir(exist_ok=True)
        made.replace(kept_at(row, key))
        attempt.job.result_url = reverse("export", args=[row.corpus.slug, row.slug])
