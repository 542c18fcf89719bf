"""The Celery worker. It runs each job in a fresh process, which it can end at any moment, and watches over it."""

import logging
import threading
import time
from contextlib import closing
from functools import partial

from django.conf import settings
from django.db import connection

from browser.database.direct import OUTAGES, despite_outage, empty_log
from browser.jobs import broker, leftovers, queue, sharing
from browser.jobs.attempt import Attempt
from browser.jobs.heartbeat import beating
from browser.jobs.processes import Child
from browser.jobs.standby import Standby
from browser.jobs.tasks import fits_a_model
from browser.models import Job
from browser.models.job import worker_sign
from browser.models.stored import is_archiving

logger = logging.getLogger(__name__)
SWEEP_SECONDS = 2
CLEARING_SECONDS = 60

children: dict[Child, Job] = {}  # In the order in which they began.
proved_long: set[int] = set()
standby = Standby()
starting = threading.Lock()
look_round = threading.Event()


@broker.app.task(name=broker.RUN_JOB)
def run_job(job_id: int, attempt: int) -> None:
    """A message that finds no place is dropped, so that no job waits on a busy worker while another is idle."""
    with closing(connection), despite_outage():
        job = Job.objects.filter(pk=job_id, attempt=attempt).first()
        if job and (child := _take(job)):
            connection.close()  # It might not outlast the job.
            _see_through(child)


def start(*, stand_by: bool) -> None:
    broker.declare()
    threads = 2 * settings.WORKER_JOBS + 1  # One more than there are places, to keep reading messages.
    alone = {"without_gossip": True, "without_heartbeat": True, "without_mingle": True}
    consumer = broker.app.WorkController(pool="threads", concurrency=threads, **alone)
    for work in (consumer.start, partial(_sweep_for_ever, stand_by), _clear_for_ever):
        threading.Thread(target=work, daemon=True).start()


def stop() -> None:
    """Stop at once, leaving the jobs in hand to another worker or the next start."""
    starting.acquire()  # For good, or this worker would take back the jobs that it releases.
    worker_sign().unlink(missing_ok=True)
    for child, job in list(children.items()):
        queue.release(job)
        child.kill()
        child.wait()
        Attempt(job).clear_up()


def _take(job: Job, *, guest: bool = False) -> Child | None:
    admits = sharing.may_be_guest if guest else sharing.has_place
    with starting:
        if not (admits(job, list(children.values())) and (claimed := queue.claim(job.pk, job.attempt))):
            return None
        children[child := standby.begin(claimed)] = claimed
    look_round.set()
    return child


def _see_through(child: Child) -> None:
    job = children[child]
    try:
        with child, beating(job, stop=child.kill):
            child.wait()
        with closing(connection), despite_outage():  # The sweep will find a job that this leaves running.
            # If the child said how it ended, this changes nothing.
            queue.lose(job, f"The job's process ended suddenly (code {child.returncode}). The machine may lack memory.")
            Attempt(job).clear_up()
    finally:
        del children[child]
        look_round.set()


def _take_waiting() -> None:
    """Those whose message was lost, or came when there was no place."""
    waiting = list(Job.objects.filter(state=Job.State.QUEUED).order_by("pk"))
    guests = [job for job in reversed(waiting) if job.pk not in proved_long]
    for job, guest in (*((job, False) for job in waiting), *((job, True) for job in guests)):
        if child := _take(job, guest=guest):
            threading.Thread(target=_see_through, args=[child], daemon=True).start()


def _sweep_for_ever(stand_by: bool) -> None:
    watching_since = last = time.time()
    while True:
        try:
            if time.time() - last > 3 * SWEEP_SECONDS:  # The machine slept, or the database was away.
                watching_since = time.time()
            if time.time() - watching_since > SWEEP_SECONDS:  # Heartbeats have had time to catch up.
                queue.sweep()
            for job in sharing.overstaying(list(children.values())):
                proved_long.add(job.pk)
                queue.release(job)
            _take_waiting()
            if stand_by and not any(fits_a_model(job.task) for job in list(children.values())):
                standby.prepare()  # Not beside a fit, which it would slow down.
            last = time.time()
            worker_sign().touch()
        except Exception as error:
            _report("The sweep for waiting and lost jobs", error)
        look_round.wait(SWEEP_SECONDS)
        look_round.clear()


def _clear_for_ever() -> None:
    while True:
        try:
            leftovers.clear()
            broker.prune()
            if not is_archiving():
                empty_log()
        except Exception as error:
            _report("Clearing up", error)
        connection.close()
        time.sleep(CLEARING_SECONDS)


def _report(what: str, error: Exception) -> None:
    logger.error("%s failed: %s", what, error, exc_info=not isinstance(error, (*OUTAGES, OSError)))
    connection.close()
