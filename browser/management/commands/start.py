import errno
import logging
import signal
import socket
import threading
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from browser import templating
from browser.installation import collect_static_files
from browser.jobs import queue
from browser.jobs.processes import spawn
from browser.jobs.tasks import sample
from browser.management.base import ProductCommand
from browser.views.accounts import needs_administrator, setup_address
from modeling import ModelingError
from modeling.readers.limits import Limits

THREADS = 8


class Command(ProductCommand):
    help = "Start the web server and the Celery worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="By default only this machine can connect.")
        parser.add_argument("--no-sample", action="store_true", help="Do not add the sample corpus on first use.")
        parser.add_argument("--no-worker", action="store_true", help="Serve pages only: workers run separately.")

    def handle(self, *, port: int, host: str, no_sample: bool, no_worker: bool, **_: Any) -> None:
        listener = _listen(host, port)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell ignores it for what it runs with `&`.
        with suppress(KeyboardInterrupt), nullcontext() if no_worker else _worker():
            collect_static_files()
            if not no_sample:
                _offer_sample()
            logging.getLogger("waitress.queue").disabled = True
            server = waitress.create_server(
                get_wsgi_application(),
                sockets=[listener],
                threads=THREADS,
                max_request_body_size=Limits.from_environment().upload_bytes + 2**24,  # Room for the form around it.
                ident="",
                **settings.WAITRESS,
            )
            self._greet(f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{listener.getsockname()[1]}")
            threading.Thread(target=templating.compile_all, daemon=True).start()
            server.run()
        self.stdout.write("Stopped.")

    def _greet(self, origin: str) -> None:
        self.stdout.write(f"\nTopicarium is running at {origin}{reverse('home')}")
        if settings.PUBLIC_ORIGIN:
            self.stdout.write(f"Others reach it at {settings.PUBLIC_ORIGIN}{reverse('home')}")
        self.stdout.write(f"Its data is in {settings.DATA}\n\n")
        if needs_administrator():
            self.stdout.write("To add your own texts, make your account with this single-use link:\n")
            self.stdout.write(f"  {settings.PUBLIC_ORIGIN or origin}{setup_address()}\n\n")
        self.stdout.write("Press Ctrl-C to stop.")
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise ModelingError(
                f"Port {port} is already in use. Try --port {port + 1}, or make run PORT={port + 1}."
            ) from error
        raise ModelingError(f"Cannot listen on {host}, port {port}: {error}.") from error


def _offer_sample() -> None:
    """Once only, so that a deleted sample stays deleted."""
    offered = settings.DATA / "sample-offered"
    if not offered.exists():
        queue.submit(sample.job())
        offered.touch()


@contextmanager
def _worker() -> Iterator[None]:
    """Keep a worker running, and start another if it dies."""
    stopping = threading.Event()

    def keep() -> None:
        while not stopping.is_set():
            with spawn("worker", "--with-parent") as worker:  # Leaving the block closes its input, which stops it.
                while not stopping.wait(1) and worker.poll() is None:
                    pass

    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join(15)
