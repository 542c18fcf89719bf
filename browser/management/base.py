"""What the commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError
from django.utils import timezone
from tqdm import tqdm

from browser.jobs import foreground, leftovers, queue
from browser.models import Corpus, Fit, Job
from browser.models.job import has_worker
from browser.models.stored import slug_of
from modeling import ModelingError
from modeling.progress import Progress

BAR = "{percentage:3.0f}% |{bar:24}| {remaining} left  {desc}"


class ProductCommand(BaseCommand):
    """Fails with a one-line cause."""

    began: datetime | None = None  # When its first job did.
    requires_system_checks = []  # They would import every view.
    suppressed_base_arguments = {
        *("--force-color", "--no-color", "--pythonpath", "--settings", "--traceback", "--verbosity", "--version")
    }

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            queue.give_up_on_lost()  # There may be no worker to clear up after a command that was killed.
            leftovers.clear()
            super().execute(*args, **options)
            self._mention_waiting_jobs()
        except (ModelingError, OSError) as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(f"The database cannot be used: {str(error).splitlines()[0]}") from error

    def create_parser(self, *args: Any, **kwargs: Any) -> Any:
        parser: Any = super().create_parser(*args, **kwargs)
        parser.format_usage = lambda: ""  # Keeps a mistyped option's message to its one line.
        return parser

    def run_job(self, job: Job) -> Job:
        """Run a new job here and now."""
        self.began = self.began or timezone.now()
        with self.progress_bar() as progress:
            return foreground.run(job, progress)

    @contextmanager
    def progress_bar(self) -> Iterator[Progress]:
        """It shows only if there is a terminal."""
        with tqdm(total=1, bar_format=BAR, leave=False, disable=None, miniters=0) as bar:

            def show(fraction: float, activity: str) -> None:
                bar.set_description_str(activity, refresh=False)
                bar.update(max(0, min(fraction, 1) - bar.n))

            yield show

    def _mention_waiting_jobs(self) -> None:
        """A job may queue another, as a fit does its test on unseen text."""
        if self.began and not has_worker():
            for job in Job.objects.filter(state=Job.State.QUEUED, created__gte=self.began):
                self.stdout.write(f"“{job}” waits for a worker: the next `start`, or `worker --until-idle` now.")


def find_corpus(name: str) -> Corpus:
    corpora = Corpus.objects.ready()
    if corpus := corpora.filter(slug=slug_of(name)).first():
        return corpus
    known = ", ".join(corpora.values_list("slug", flat=True)[:20]) or "none yet"
    raise ModelingError(f"There is no corpus called {name!r}. The corpora are: {known}.")


def find_fit(name: str) -> Fit:
    """The fit named as CORPUS/FIT."""
    corpus_name, slash, fit_name = name.partition("/")
    if not slash:
        raise ModelingError(f"Name the fit as CORPUS/FIT, not {name!r}.")
    corpus = find_corpus(corpus_name)
    if fit := corpus.fits.filter(slug=slug_of(fit_name)).first():
        return fit
    known = ", ".join(corpus.fits.values_list("slug", flat=True)[:20]) or "none yet"
    raise ModelingError(f"{corpus.slug} has no fit called {fit_name!r}. Its fits are: {known}.")
