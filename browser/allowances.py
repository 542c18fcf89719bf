"""Rate limits, shared by every web process over one data folder.

Each allowance refills steadily (the generic cell rate algorithm), and a refused request costs nothing, so nobody is
shut out for long. The counts have a file of their own: in the main database a reader would wait for a job's writes,
and Django's caches cannot count atomically without a server.
"""

import ipaddress
import logging
import math
import sqlite3
import threading
import time
from contextlib import closing
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

FILE = "allowances.sqlite3"
# `whole` is the moment at which the allowance will have refilled.
_TABLE = "CREATE TABLE IF NOT EXISTS spent (who TEXT PRIMARY KEY, whole REAL) WITHOUT ROWID"
_SPEND = """INSERT INTO spent VALUES (:who, :now + :cost)
    ON CONFLICT (who) DO UPDATE SET whole = max(whole, :now) + :cost WHERE whole + :cost <= :now + :period"""
_FORGET = "DELETE FROM spent WHERE whole < :now OR whole > :now + 86400"  # The second, if the clock is put back.
FORGET_EVERY = 60
_forgotten = 0.0
_turn = threading.Lock()  # SQLite has no queue: a thread that only polled for the file might never get it.


class TooManyRequestsError(Exception):
    def __init__(self, what: str, seconds: int) -> None:
        super().__init__(
            f"There have been too many {what} from your network. Try again in {seconds} second{'s' * (seconds > 1)}."
        )
        self.seconds = seconds


@dataclass(frozen=True)
class Allowance:
    what: str
    count: int  # This many may come at once, and it takes `minutes` to regain them all.
    minutes: int

    def spend(self, request: HttpRequest, account: str = "", units: float = 1) -> None:
        """Count a request against its address, or refuse it. Negative units give some back."""
        if not settings.RATE_FACTOR:
            return
        period = 60 * self.minutes
        cost = min(period, units * period / (self.count * settings.RATE_FACTOR))
        who = salted_hmac(self.what, f"{network_of(request)} {account}").hexdigest()  # No address is stored.
        if not _granted(who, cost, period + 1e-3):
            raise TooManyRequestsError(self.what, math.ceil(cost))


WRONG_PASSWORDS = Allowance("wrong passwords for this account", 10, minutes=10)
SIGN_INS = Allowance("failed sign-ins", 300, minutes=10)
LINKS = Allowance("visits to invitations", 600, minutes=10)
PASTES = Allowance("texts to try", 600, minutes=1)
SEARCHES = Allowance("searches", 3000, minutes=1)
DOWNLOADS = Allowance("downloads", 600, minutes=10)
ANSWERS = Allowance("visits to the intruder test", 600, minutes=1)
PASTED_UNIT = 10_000  # A text counts once more for every so many characters.


def network_of(request: HttpRequest) -> str:
    """The web server has already put the client's address in place of a trusted proxy's."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or int(address) >> 64)  # One IPv6 customer has a whole /64.


def _granted(who: str, cost: float, period: float) -> bool:
    """A full disk or a damaged file suspends the limits, and not the site."""
    global _forgotten
    try:
        with _turn, closing(sqlite3.connect(settings.DATA / FILE, isolation_level=None)) as database:
            given = {"who": who, "cost": cost, "period": period, "now": (now := time.time())}
            database.executescript(f"PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY; {_TABLE}")
            if abs(now - _forgotten) > FORGET_EVERY:
                _forgotten = now
                database.execute(_FORGET, given)
            return bool(database.execute(_SPEND, given).rowcount)
    except sqlite3.DatabaseError as error:
        logging.getLogger(__name__).error("A request was not counted against its rate limit: %s", error)
        if not isinstance(error, sqlite3.OperationalError):
            (settings.DATA / FILE).unlink(missing_ok=True)
        return True
