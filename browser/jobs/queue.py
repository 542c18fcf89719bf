"""Every change of a job's state. Each is a conditional update, so racing processes cannot both win."""

import logging
import secrets
import socket
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import CharField, F, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone

from browser.database.direct import empty_log
from browser.jobs import leftovers, tasks
from browser.models import Corpus, Job, Topic
from browser.uploads import Upload

logger = logging.getLogger(__name__)
State = Job.State
KILLED = "The job's process was killed, or the machine ran out of memory."


def submit(job: Job) -> Job:
    """Save a new job and hand it to the workers."""
    job.save()
    _nudge(job)
    return job


def claim(job_id: int, attempt: int) -> Job | None:
    """Take a waiting job, unless someone else has or it must wait its turn."""
    with transaction.atomic():
        waiting, now = Job.objects.filter(pk=job_id, attempt=attempt, state=State.QUEUED), timezone.now()
        if not (job := waiting.first()) or (tasks.changes_corpus(job.task) and leftovers.changing(job.corpus_slug)):
            return None
        times = {"started": now, "progressed": now, "heartbeat": now}
        taken = waiting.update(state=State.RUNNING, folder=secrets.token_hex(12), host=socket.gethostname(), **times)
        return Job.objects.get(pk=job_id) if taken else None  # Read before a cancel can take its folder away.


def running(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this attempt is the current one."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, state=State.RUNNING)


def fail(job: Job, cause: str) -> None:
    _end(running(job), state=State.FAILED, error=cause)


def lose(job: Job, cause: str) -> None:
    """The attempt ended through no known fault of the job's, so it gets another if it has any left."""
    _end(_spent(running(job)), state=State.FAILED, error=cause)
    _requeue(running(job), losses=F("losses") + 1)


def cancel(job: Job) -> None:
    _end(Job.objects.active().filter(pk=job.pk), state=State.CANCELLED)


def retry(job: Job) -> None:
    _requeue(Job.objects.filter(pk=job.pk, state__in=[State.FAILED, State.CANCELLED]), losses=0)


def release(job: Job) -> None:
    """Put back a job that is being stopped on purpose."""
    _requeue(running(job))


def delete_corpus(corpus: Corpus) -> None:
    """One short transaction hides it for good. If this process then dies, the next sweep clears away the rest.

    Its jobs go too, so that none of them can be retried on a later corpus of the same name.
    """
    with transaction.atomic():
        jobs = Job.objects.filter(corpus_slug=corpus.slug)
        for token in filter(None, (job.arguments.get("upload") for job in jobs)):
            Upload(token).discard()
        topics = Topic.objects.filter(fit__corpus=corpus).values_list(Cast("pk", CharField()))
        LogEntry.objects.filter(content_type__model="topic", object_id__in=topics).delete()  # They quote labels.
        jobs.delete()
        corpus.fits.all().delete()
        Corpus.objects.filter(pk=corpus.pk).update(folder="", document_count=0)
    leftovers.clear_files()
    leftovers.clear_rows(corpus.slug)
    transaction.on_commit(empty_log)


def sweep() -> None:
    """Restart the jobs whose worker has vanished."""
    give_up_on_lost()
    _requeue(_silent().exclude(pk__in=_spent(_silent())), losses=F("losses") + 1)


def give_up_on_lost() -> None:
    """Fail the jobs whose process has vanished, and that have no attempt left."""
    _end(_spent(_silent()), state=State.FAILED, error=KILLED)


def _silent() -> QuerySet[Job]:
    heard = timezone.now() - timedelta(seconds=settings.JOB_LOST_SECONDS)
    return Job.objects.filter(state=State.RUNNING, heartbeat__lt=heard)


def _spent(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(losses__gte=settings.JOB_ATTEMPTS - 1)


def _end(jobs: QuerySet[Job], **changes: Any) -> list[Job]:
    """Take jobs away from their attempts, and remove whatever those had half made."""
    if not jobs.exists():  # Most sweeps find nothing, and need not wait for their turn to write.
        return []
    with transaction.atomic():
        ended = list(jobs.all())
        for job in ended:
            Job.objects.filter(pk=job.pk).update(**{"folder": "", "forming": [], "finished": timezone.now(), **changes})
    leftovers.clear_files()
    for job in ended:
        leftovers.clear_rows(job.corpus_slug)
    return ended


def _requeue(jobs: QuerySet[Job], **changes: Any) -> None:
    fresh = {"process": 0, "fraction": 0, "skipped": 0, "activity": "", "error": "", "finished": None}
    for job in _end(jobs, state=State.QUEUED, attempt=F("attempt") + 1, heartbeat=timezone.now(), **fresh, **changes):
        job.attempt += 1
        _nudge(job)


def _nudge(job: Job) -> None:
    def send() -> None:
        from browser.jobs import broker  # Celery is slow to import, and most processes never send.

        try:
            broker.send(job.pk, job.attempt)
        except Exception as error:  # Each transport raises its own kinds.
            logger.error("The broker took no message for job %s, which a worker will find anyway: %s", job.pk, error)

    transaction.on_commit(send)
