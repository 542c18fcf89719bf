"""One run of a job, as its task sees it."""

import logging
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from browser import disk
from browser.database.direct import OUTAGES, despite_outage, reconnect
from browser.jobs import leftovers, queue, sharing, tasks
from browser.models import Corpus, Job
from modeling import ModelingError, machine
from modeling.progress import Forming, Progress, silent

logger = logging.getLogger(__name__)
REPORT_SECONDS = 0.3
LEAP = 0.02  # A fit that is long enough to have checkpoints gains this much at one step only by loading one.


class SupersededError(Exception):
    """The job was cancelled, deleted or handed to a later attempt."""


class Attempt:
    def __init__(self, job: Job, watcher: Progress = silent) -> None:
        self.job, self.watcher, self.reported = job, watcher, 0.0
        self.resumed = any(job.checkpoints.glob("*"))

    @property
    def folder(self) -> Path:
        """Where to write. It is removed unless the job finishes; a row then owns it by taking `job.folder`."""
        return self.job.path

    @property
    def resuming(self) -> dict[str, Any]:
        """The arguments with which `modeling.fit` carries on from where an earlier attempt had got to."""
        return {"checkpoint": self.job.checkpoints, "checkpoint_seconds": settings.CHECKPOINT_SECONDS}

    @property
    def corpus(self) -> Corpus:
        if corpus := Corpus.objects.ready().filter(slug=self.job.corpus_slug).first():
            return corpus
        raise ModelingError(f"The corpus {self.job.corpus_slug} no longer exists.")

    def progress(self, fraction: float, activity: str) -> None:
        if self.resumed and (step := fraction - self.job.fraction) > LEAP:
            self.job.skipped += step
        self.job.fraction = fraction
        self.watcher(fraction, activity)
        if time.monotonic() - self.reported > REPORT_SECONDS:
            forming = activity.topics() if isinstance(activity, Forming) else []
            with despite_outage():
                pace = {"fraction": fraction, "skipped": self.job.skipped, "progressed": timezone.now()}
                self._update(activity=str(activity), forming=forming, **pace)
                machine.share(sharing.cores_for(self.job))
            self.reported = time.monotonic()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that only the current attempt can enter. Keep it short: other writers wait for it."""
        disk.demand_space()
        with transaction.atomic():
            self._update(progressed=timezone.now())
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that shows the result and marks the job done. Set `job.result_url` inside it."""
        disk.flush(self.folder)
        with self.writing():
            yield
            done = {"fraction": 1, "activity": "", "finished": timezone.now(), "result_url": self.job.result_url}
            self._update(state=Job.State.DONE, forming=[], **done)

    def run(self) -> None:
        """Do the work, and leave its outcome in the job's row."""
        try:
            disk.demand_space()
            self._update(process=os.getpid())
            self.folder.mkdir(parents=True)
            machine.share(sharing.cores_for(self.job))
            leftovers.clear_rows(self.job.corpus_slug, by=self.job)
            tasks.named(self.job.task).run(self, **self.job.arguments)
        except SupersededError:
            pass
        except Exception as error:
            self._record(error)
        finally:
            machine.share(None)
            self.clear_up()

    def clear_up(self) -> None:
        """Call this when the attempt has stopped writing. Its own row may be gone, so ask those that it could make."""
        with despite_outage():
            with transaction.atomic():  # Waits for a commit that its process sent just before it died.
                owned = self.folder in leftovers.results()
            if not owned:
                shutil.rmtree(self.folder, ignore_errors=True)
            leftovers.clear_files()

    def _record(self, error: Exception) -> None:
        reconnect()
        if disk.is_to_blame(error):
            disk.make_room()
            self.clear_up()
            queue.fail(self.job, disk.FULL)
        elif not queue.running(self.job).exists():
            pass  # Its files were taken away beneath it.
        elif isinstance(error, OUTAGES):
            queue.lose(self.job, f"The database could not be used: {str(error).splitlines()[0]}")
        else:
            queue.fail(self.job, self._cause(error))

    def _cause(self, error: Exception) -> str:
        match error:
            case ModelingError():
                return str(error)
            case MemoryError():
                return "The machine ran out of memory. Try fewer topics or a smaller corpus."
            case OSError():
                return f"A file could not be read or written: {error.strerror or error}."
        logger.error("Job %s failed", self.job.pk, exc_info=error)
        return f"Something went wrong inside Topicarium ({type(error).__name__}: {error})."

    def _update(self, **changes: object) -> None:
        if not queue.running(self.job).update(**changes):
            raise SupersededError
