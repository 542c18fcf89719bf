import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from browser.models.stored import SLUG_LENGTH, Stored

STARTING_UP = timedelta(seconds=10)  # The time that a worker may need to appear.
TELLING_PART = 0.03  # Less of the work than this says too little of the pace.


def worker_sign() -> Path:
    """Every worker touches this file every few seconds."""
    return settings.DATA / "worker-seen"


def has_worker() -> bool:
    try:
        return time.time() - worker_sign().stat().st_mtime < settings.JOB_LOST_SECONDS
    except FileNotFoundError:
        return False


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=Job.ACTIVE)

    def holding(self, upload: str) -> "Job | None":
        """The job that already has this upload, as when a button is pressed twice or the browser goes back."""
        return self.filter(arguments__upload=upload, state__in=[*Job.ACTIVE, Job.State.DONE]).first()


class Job(Stored):
    """The truth about a piece of background work. `folder` is where its current attempt writes."""

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running", "Running"
        DONE = "done", "Done"
        FAILED = "failed", "Failed"
        CANCELLED = "cancelled", "Cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    task = models.CharField(max_length=40)  # A module of browser.jobs.tasks.
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    # A name and not a key, because a first import comes before its corpus.
    corpus_slug = models.CharField("corpus", max_length=SLUG_LENGTH, db_index=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    public = models.BooleanField(default=False)  # Whether the home page shows its progress to everyone.

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=1)
    losses = models.PositiveIntegerField(default=0)  # Attempts whose process or worker vanished.
    host = models.TextField(blank=True)  # Where the latest attempt ran,
    process = models.PositiveIntegerField(default=0)  # and as which process, once that has begun.
    fraction = models.FloatField(default=0)
    skipped = models.FloatField(default=0)  # The part of it that this attempt had from checkpoints, and so in no time.
    activity = models.TextField(blank=True)
    forming = models.JSONField(default=list, blank=True)  # Each topic's top words so far, if its fit shows them.
    error = models.TextField(blank=True)
    result_url = models.TextField(blank=True)

    created = models.DateTimeField(auto_now_add=True)
    started = models.DateTimeField(null=True, blank=True)
    progressed = models.DateTimeField(null=True, blank=True)
    heartbeat = models.DateTimeField(default=timezone.now)  # While queued, since when.
    finished = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def checkpoints(self) -> Path:
        """A folder that lasts from one attempt to the next."""
        return settings.DATA / "checkpoints" / str(self.pk)

    @property
    def unattended(self) -> bool:
        """Whether it is waiting with no worker to take it."""
        return self.state == self.State.QUEUED and timezone.now() - self.heartbeat > STARTING_UP and not has_worker()

    @property
    def seconds_left(self) -> float | None:
        if self.state != self.State.RUNNING or not (self.started and self.progressed):
            return None
        if (worked := self.fraction - self.skipped) <= TELLING_PART * (1 - self.skipped):
            return None
        return (self.progressed - self.started).total_seconds() * (1 - self.fraction) / worked
