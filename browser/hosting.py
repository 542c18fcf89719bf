"""Reading the three addresses among the settings: the site's own, its database's and its broker's.

Without the last two, the database and the broker are files in the data folder.
"""

import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

ADDRESS = re.compile(r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*/*", re.ASCII | re.I)
# The schemes that each setting takes, and the package that each needs.
DATABASES = {"postgres": "psycopg", "postgresql": "psycopg"}
BROKERS = {"redis": "redis", "rediss": "redis", "redis+socket": "redis", "amqp": "amqp", "amqps": "amqp"}


def public_address(given: str) -> tuple[str, str]:
    """The origin as a browser writes it, and the path without a closing slash. Both are empty if none is given."""
    if not (given := given.strip()):
        return "", ""
    if not ADDRESS.fullmatch(given):
        sys.exit(f"TOPICARIUM_URL must look like https://example.org or https://example.org/topics, not {given!r}.")
    url = urlsplit(given)
    host = url.netloc.lower().removesuffix(":443" if url.scheme == "https" else ":80")
    return f"{url.scheme}://{host}", url.path.rstrip("/")


def database(address: str, data: Path) -> dict[str, Any]:
    if not address:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": data / "topicarium.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # Readers never wait for a job's writes, writers queue instead of failing, and deleted text is wiped.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
            },
        }
    _check("DATABASE_URL", address, DATABASES, "postgres://USER:PASSWORD@HOST/NAME")
    given = environ.Env.db_url_config(address)
    return {
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        **given,
        "ENGINE": "browser.database.postgresql",
        "OPTIONS": {"connect_timeout": 10, **given.get("OPTIONS", {})},
    }


def broker(address: str) -> str:
    if address:
        _check("CELERY_BROKER_URL", address, BROKERS, "redis://HOST/0 or amqp://USER:PASSWORD@HOST/VHOST")
    return address


def _check(setting: str, address: str, drivers: dict[str, str], example: str) -> None:
    """The address may hold a password, so no message repeats it."""
    if not (driver := drivers.get(address.partition("://")[0])):
        raise ImproperlyConfigured(f"{setting} must look like {example}, or be left unset.")
    if not find_spec(driver):
        raise ImproperlyConfigured(f"{setting} needs the package {driver}. Install it with: pip install '.[servers]'")
