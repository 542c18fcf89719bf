"""Child processes that cannot outlive their parent."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

import django
from django.conf import settings

from modeling import machine

Child = subprocess.Popen[bytes]


def spawn(*command: str, stdout: int | None = None) -> Child:
    """Run one of our commands. Its standard input closes when this process ends, however that happens."""
    # A checkout is not installed, so it has to be on the path; the working folder must not be.
    path = os.pathsep.join(filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "browser", *command],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=stdout,
        env={**os.environ, "PYTHONPATH": path, "TOPICARIUM_DATA": str(settings.DATA)},
        start_new_session=True,  # Ctrl-C reaches the parent alone, which then stops things in order.
    )


def hear_parent() -> bytes:
    """Wait for the parent's next few words. Returns none once it has gone."""
    return os.read(sys.stdin.fileno(), 64)


@contextmanager
def helpers(count: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` that so many processes share, for work that is all Python. Under two, it is the plain one."""
    if count < 2:
        yield map
        return
    with _safe_path():
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _become_helper)
        try:
            yield pool.map
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _safe_path() -> Iterator[None]:
    """A pool starts its processes with `python -c`, which would import from the working folder. It takes no -P."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            os.environ.pop("PYTHONSAFEPATH", None)
        else:
            os.environ["PYTHONSAFEPATH"] = before


def _become_helper() -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops them.
    django.setup()
    machine.share(1)
