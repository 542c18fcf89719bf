"""Running a job in this process, as the commands do."""

from django.conf import settings
from django.db import transaction

from browser.jobs import queue
from browser.jobs.attempt import Attempt
from browser.jobs.heartbeat import beating
from browser.models import Job
from modeling import ModelingError
from modeling.progress import Progress, silent


def run(job: Job, watcher: Progress = silent) -> Job:
    """Run a new job to its end. Raises its cause if it fails."""
    job.losses = settings.JOB_ATTEMPTS - 1  # If this process is killed, no worker is to carry on behind its back.
    with transaction.atomic():  # No worker may see it waiting.
        job.save()
        if not (claimed := queue.claim(job.pk, job.attempt)):
            raise ModelingError(f"Another job is changing {job.corpus_slug}. Try again when it has finished.")
    try:
        with beating(claimed):
            Attempt(claimed, watcher).run()
    except KeyboardInterrupt:
        queue.cancel(claimed)
    outcome = Job.objects.filter(pk=job.pk).first()
    if not outcome or outcome.state != Job.State.DONE:
        raise ModelingError((outcome and outcome.error) or "The job was cancelled.")
    return outcome
