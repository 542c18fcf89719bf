"""A process that has done its importing and compiling before its job arrives. Both ends of that are here."""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import SimpleQueue

from django.conf import settings
from django.db import connection

from browser.jobs.processes import Child, hear_parent, spawn
from browser.models import Job
from modeling import Corpus, families
from modeling.analysis import index, tokens, verdicts


class Standby:
    """The worker's end. It keeps at most one such process."""

    def __init__(self) -> None:
        self._ready: Child | None = None
        self._keeping = threading.Thread()

    def prepare(self) -> None:
        if not (self._keeping.is_alive() or self._ready):
            self._keeping = threading.Thread(target=self._start, daemon=True)
            self._keeping.start()

    def begin(self, job: Job) -> Child:
        """The first compiling takes a while, so a job does not wait for a process that is not ready."""
        if child := self._ready:
            self._ready = None
        if not child or child.poll() is not None:
            child = spawn("run_job")
        assert child.stdin
        with suppress(BrokenPipeError):  # It has just died, as the worker will see.
            child.stdin.write(f"{job.pk} {job.attempt}".encode())
        return child

    def _start(self) -> None:
        child = spawn("run_job", "--warm-up", stdout=subprocess.PIPE)
        assert child.stdout
        with child.stdout:
            child.stdout.read()
        self._ready = child


@contextmanager
def compiling() -> Iterator[None]:
    """For a command: another process compiles the commonest kernels while the block runs, and ends with it."""
    with spawn("run_job", "--warm-up", stdout=subprocess.DEVNULL) as child:
        try:
            yield
        finally:
            child.kill()


def await_job(*, warm_up: bool) -> Job | None:
    """The child's end. From here on, this process exits as soon as its parent does."""
    heard: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        while words := hear_parent():
            heard.put(words)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    if warm_up:
        connection.close()  # The wait may be long.
        _warm_up()
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Closing the pipe says "ready".
    job, attempt = map(int, heard.get().split())
    return Job.objects.filter(pk=job, attempt=attempt, state=Job.State.RUNNING).first()


def _warm_up() -> None:
    """Load the commonest kernels and jobs. What this compiles is kept on disk, for every process."""
    corpus = Corpus.from_counts([[2, 1, 0], [0, 1, 2]], ["north", "south", "east"])
    result = families.fit(corpus, topics=2, begin="anchors")
    verdicts.check(result, tokens.draw(result))
    index.build(result)
    result.transform(["north"])
    for module in ("browser.jobs.tasks.ingest", "browser.jobs.broker", settings.ROOT_URLCONF):
        import_module(module)
    gc.freeze()  # The job's collections need not walk through all of that.
