"""The disk under the data folder, which may fill up or lose power."""

import errno
import os
import shutil
from pathlib import Path

from django.conf import settings

# SQLite needs room even to record a failure, or to delete. So jobs stop short of filling the disk, and in case
# something else does fill it, a spare file holds a little back.
RESERVED_BYTES, SPARE_BYTES = 50 * 10**6, 10**6
FULL = "The disk is full. Free some space, and try again."


def demand_space() -> None:
    if _is_full():
        raise OSError(errno.ENOSPC, FULL)
    if not _spare().exists():
        _spare().write_bytes(os.urandom(SPARE_BYTES))  # Zeros might take no room.


def make_room() -> None:
    _spare().unlink(missing_ok=True)


def is_to_blame(error: Exception) -> bool:
    """SQLite, NumPy and tantivy each have their own way to say that a write fell short."""
    return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or _is_full()


def flush(folder: Path) -> None:
    """Have a folder's files on the disk itself, before a row names them."""
    if os.name == "posix" and folder.exists():
        for path in (*folder.rglob("*"), folder, folder.parent):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def link_or_copy(source: str | Path, target: str | Path) -> None:
    """Stored files never change, so two folders may hold the same one."""
    try:
        os.link(source, target)
    except OSError:  # A disk without links.
        shutil.copyfile(source, target)


def _spare() -> Path:
    return settings.DATA / "spare-room"


def _is_full() -> bool:
    return shutil.disk_usage(settings.DATA).free < RESERVED_BYTES
