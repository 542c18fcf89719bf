"""A process that has done its importing and compiling before its job arrives. Both ends of that are here."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from queue import SimpleQueue

from django.db import connection

from browser.database.direct import despite_outage
from browser.jobs import queue, tasks
from browser.jobs.attempt import Attempt
from browser.jobs.heartbeat import beating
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
        hand_over(child, job)
        return child

    def _start(self) -> None:
        child = spawn("run_job", "--warm-up", stdout=subprocess.PIPE)
        assert child.stdout
        with child.stdout:
            child.stdout.read()
        self._ready = child


@contextmanager
def warming_up() -> Iterator[Child]:
    """For a command: a process that gets ready for a job while the block does other work, and ends with the block."""
    with spawn("run_job", "--warm-up", stdout=subprocess.DEVNULL) as child:
        try:
            yield child
        finally:
            child.kill()


def hand_over(child: Child, job: Job) -> None:
    assert child.stdin
    with suppress(BrokenPipeError):  # It has just died, as `see_through` will find.
        child.stdin.write(f"{job.pk} {job.attempt}".encode())


def see_through(child: Child, job: Job) -> None:
    """Keep the job's heart beating until its process ends, and then clear up after it."""
    with child, beating(job, stop=child.kill):
        child.wait()
    with closing(connection), despite_outage():  # The sweep will find a job that this leaves running.
        # If the child said how it ended, this changes nothing.
        queue.lose(job, f"The job's process ended suddenly (code {child.returncode}). The machine may lack memory.")
        Attempt(job).clear_up()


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
        for _ in _warming():
            if not heard.empty():
                break
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Closing the pipe says "ready".
    job, attempt = map(int, heard.get().split())
    return Job.objects.filter(pk=job, attempt=attempt, state=Job.State.RUNNING).first()


def _warming() -> Iterator[object]:
    """Load the commonest jobs and their kernels, in steps. What this compiles is kept on disk, for every process."""
    yield tasks.named("ingest")
    corpus = Corpus.from_counts([[2, 1, 0], [0, 1, 2]], ["north", "south", "east"])
    yield (result := families.fit(corpus, topics=2))
    yield verdicts.check(result, tokens.draw(result))
    yield index.build(result)
    yield result.transform(["north"])
