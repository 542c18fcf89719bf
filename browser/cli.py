"""The entry point behind `manage.py` and `topicarium`."""

import atexit
import gc
import os
import signal
import sys

ASKS_FOR_HELP = {"--help", "-h", "help"}
LEAVE_THE_DATABASE_ALONE = {*ASKS_FOR_HELP, "check", "makemigrations", "migrate", "showmigrations"}


def main() -> None:
    if not (3, 11) <= sys.version_info[:2] < (3, 14):
        sys.exit(f"Topicarium needs Python 3.11, 3.12 or 3.13. This is Python {sys.version.split()[0]}.")
    gc.disable()  # Importing makes many objects and next to no garbage.
    atexit.register(gc.freeze)  # Nor does the last collection free anything worth the wait.
    os.environ["DJANGO_SETTINGS_MODULE"] = "browser.settings"
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # Or its idle threads spin for 2**28 cycles, not 2**20.
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError

    from browser.installation import set_up
    from browser.management.overview import overview

    program, command, *arguments = sys.argv if sys.argv[1:] else [*sys.argv, "help"]
    if command == "--version":
        from modeling.version import VERSION

        print(f"Topicarium {VERSION}")
        return
    try:
        django.setup()
        if command not in LEAVE_THE_DATABASE_ALONE:
            set_up()
    except OSError as error:
        sys.exit(f"The data folder cannot be used ({error}). Set TOPICARIUM_DATA to a writable folder.")
    except DatabaseError as error:
        sys.exit(f"The database cannot be used: {str(error).splitlines()[0]}")
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if command in ASKS_FOR_HELP and not arguments:
        print(overview())
        return
    if command not in LEAVE_THE_DATABASE_ALONE:
        command = command.replace("-", "_")
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop as tidily as for Ctrl-C.
    gc.freeze()
    gc.enable()
    execute_from_command_line([program, command, *arguments])
