"""Running a job while a command waits for it."""

from concurrent.futures import ThreadPoolExecutor, wait

from django.conf import settings
from django.db import transaction

from browser.database.direct import despite_outage
from browser.jobs import queue, standby
from browser.jobs.attempt import REPORT_SECONDS, Attempt
from browser.jobs.heartbeat import beating
from browser.jobs.processes import Child
from browser.models import Job
from modeling import ModelingError
from modeling.progress import Progress, silent


def run(job: Job, watcher: Progress = silent, child: Child | None = None) -> Job:
    """Run a new job to its end, in this process or in a `child` that stands by. Raises its cause if it fails."""
    job.losses = settings.JOB_ATTEMPTS - 1  # If this process is killed, no worker is to carry on behind its back.
    with transaction.atomic():  # No worker may see it waiting.
        job.save()
        if not (claimed := queue.claim(job.pk, job.attempt)):
            raise ModelingError(f"Another job is changing {job.corpus_slug}. Try again when it has finished.")
    try:
        if child:
            _delegate(claimed, watcher, child)
        else:
            with beating(claimed):
                Attempt(claimed, watcher).run()
    except KeyboardInterrupt:
        queue.cancel(claimed)
    outcome = Job.objects.filter(pk=job.pk).first()
    if not outcome or outcome.state != Job.State.DONE:
        raise ModelingError((outcome and outcome.error) or "The job was cancelled.")
    return outcome


def _delegate(job: Job, watcher: Progress, child: Child) -> None:
    standby.hand_over(child, job)
    with ThreadPoolExecutor(1) as aside:
        ending = aside.submit(standby.see_through, child, job)
        try:
            while not wait([ending], REPORT_SECONDS).done:
                with despite_outage():
                    for fraction, activity in queue.running(job).values_list("fraction", "activity"):
                        watcher(fraction, activity)
        except BaseException:
            queue.cancel(job)  # Its next beat would stop the child, a second from now.
            child.kill()
            raise
    ending.result()
