"""Timing a feature through the library, a command, a job or a page."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from html import unescape
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil

from benchmarks.commands import peak_megabytes, topicarium
from benchmarks.everything.features import Feature, features
from benchmarks.everything.inputs import Input

REQUESTS = 3


@dataclass(frozen=True)
class Timing:
    feature: str
    interface: str
    cold: float | None  # Seconds for the first call in a process, on the small input. A command's is always so.
    small: float
    large: float
    megabytes: float


def by_library(feature: Feature, inputs: list[Input]) -> Timing:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(_call, feature.name, [Input(each.name, each.folder) for each in inputs]).result()


def _call(name: str, inputs: list[Input]) -> Timing:
    work, seconds = next(each.library for each in features() if each.name == name), []
    assert work
    for given in (inputs[0], *inputs):
        began = time.perf_counter()
        work(given)
        seconds.append(time.perf_counter() - began)
    return Timing(name, "library", seconds[0], seconds[1], seconds[2], peak_megabytes())


def by_command(feature: Feature, inputs: list[Input], data: Path) -> Timing:
    assert feature.command
    small, large = (topicarium(data, *feature.command(given)) for given in inputs)
    return Timing(feature.name, "command", None, small.seconds, large.seconds, large.megabytes)


def by_job(feature: Feature, inputs: list[Input], server: psutil.Process) -> Timing:
    """From queueing to done, with a worker that was idle."""
    from browser.jobs import queue

    assert feature.job
    seconds, megabytes = [], 0.0
    for given in inputs:
        wait_until_idle(server)
        began, job = time.perf_counter(), queue.submit(feature.job(given))
        while job.active:
            time.sleep(0.05)
            job.refresh_from_db()
            with suppress(psutil.Error, OSError, IndexError):  # A process may end while it is asked.
                megabytes = max(megabytes, *(peak_megabytes(each.pid) for each in server.children(recursive=True)))
        seconds.append(time.perf_counter() - began)
        assert job.state == job.State.DONE, job.error
    return Timing(feature.name, "job", None, seconds[0], seconds[1], megabytes)


def wait_until_idle(server: psutil.Process) -> None:
    """Cancel the checks that follow a fit, and let the worker get its next process ready."""
    from browser.jobs import queue
    from browser.models import Job

    def spent() -> float:
        with suppress(psutil.Error):
            return sum(sum(each.cpu_times()) for each in server.children(recursive=True))
        return time.monotonic()

    for job in Job.objects.active():
        queue.cancel(job)
    before = -1.0
    while abs(before - (before := spent())) > 0.05:
        time.sleep(0.25)


def by_page(origin: str, inputs: list[Input], fit: str, done: set[str], server: psutil.Process) -> Iterator[Timing]:
    """Each kind of page that this fit's links lead to, and that is not yet `done`; also as JSON."""
    small, large = (dict(_kinds(origin, f"/c/{given.name}/{fit}/", done)) for given in inputs)
    for kind in small.keys() & large.keys():
        done.add(kind)
        for interface, suffix in (("page", ""), ("JSON", "format=json")):
            if interface == "page" or "format=" not in kind:
                addresses = [each[kind][0] + ("&" if "?" in each[kind][0] else "?") + suffix for each in (small, large)]
                warm = [median(_get(origin + each)[0] for _ in range(REQUESTS)) for each in addresses]
                cold = small[kind][1] if interface == "page" else None
                yield Timing(f"/{kind}", interface, cold, warm[0], warm[1], peak_megabytes(server.pid))


def _kinds(origin: str, base: str, done: set[str]) -> Iterator[tuple[str, tuple[str, float]]]:
    """An address of each kind, and the time of its first request. Kinds that are done are only passed through."""
    from django.urls import resolve

    waiting, seen = [(base, "")], {""}
    for address, kind in waiting:
        seconds, text = _get(origin + address)
        if kind not in done:
            yield kind, (address, seconds)
        for link in map(unescape, re.findall(rf'href="({re.escape(base)}[^"#]*)', text)):
            parts = urlsplit(link)
            route = re.sub(r"<\w+:(\w+)>", lambda part: part[1].upper(), resolve(parts.path).route.split("/", 3)[3])
            kind = "?".join([route, *re.findall(r"\b(?:view=\w+|format=csv)", parts.query)[:1]])
            if kind not in seen and "format=json" not in link:
                seen.add(kind)
                waiting.append((link, kind))


def _get(address: str) -> tuple[float, str]:
    began = time.perf_counter()
    with urlopen(address) as response:
        body = response.read()
    return time.perf_counter() - began, body.decode(errors="replace")
