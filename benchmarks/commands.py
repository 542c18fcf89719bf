"""Run the product's commands, or any program, as a user does: in a new process, start-up and all."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

# Linux starts a new program's peak memory at that of the process that launched it. So a small one does.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
if code := subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL):
    sys.exit(code)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # The process's peak, with the files that it has mapped and read.


def python(*arguments: object, **environment: str) -> Cost:
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    seconds, kilobytes = map(float, subprocess.check_output(command, env=os.environ | environment).split())
    return Cost(seconds, kilobytes * 1024 / 1e6)


def topicarium(data: Path, *arguments: object, **environment: str) -> Cost:
    return python("-m", "browser", *arguments, TOPICARIUM_DATA=str(data), **environment)


@contextmanager
def serving(data: Path, **environment: str) -> Iterator[tuple[str, psutil.Process]]:
    """The address of a running site, with its worker, and the web server's process."""
    command = [sys.executable, "-m", "browser", "start", "--port", "0", "--no-sample"]
    settings = os.environ | {"TOPICARIUM_DATA": str(data), **environment}
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout or () if (found := re.search(r"http://[\d.:]+", line)))
            yield address, psutil.Process(server.pid)
        finally:
            server.terminate()
            server.communicate()


def peak_megabytes(pid: int | str = "self") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
