"""Making a backup, while the site goes on serving and working."""

import json
import os
import tarfile
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from isal import igzip

from browser.backups import archive
from browser.database.direct import empty_log, snapshot
from browser.jobs import leftovers
from browser.models.stored import archive_lock
from modeling import ModelingError, store
from modeling.progress import Progress, silent, stage
from modeling.version import VERSION

PART_CHARACTERS = 4_000_000


def back_up(out: Path, progress: Progress = silent) -> None:
    """The file appears only when it is whole."""
    if out.exists():
        raise ModelingError(f"{out} already exists. Choose another name.")
    if not out.parent.is_dir():
        raise ModelingError(f"There is no folder called {out.parent}.")
    aside = out.with_name(f"{out.name}.partial")
    try:
        with archive_lock(), open(aside, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            # With the standard library's gzip, compressing would take most of the time.
            with igzip.open(file, "wb", 1) as stream, tarfile.TarFile(None, "w", stream, copybufsize=2**20) as tar:
                _write(tar, progress)
            file.flush()
            os.fsync(file.fileno())
        aside.replace(out)
    finally:
        aside.unlink(missing_ok=True)
        leftovers.clear_files()  # What was deleted meanwhile.
        empty_log()


def _write(tar: tarfile.TarFile, progress: Progress) -> None:
    with snapshot():
        formats = {"format": archive.FORMAT, "store_format": store.FORMAT}
        _add_text(tar, archive.MANIFEST, json.dumps({**formats, "release": VERSION, "migrations": archive.applied()}))
        _add_rows(tar, stage(progress, 0, 0.5))
        folders = sorted(leftovers.results())
    for done, folder in enumerate(folders):
        progress(0.5 + 0.5 * done / len(folders), "Copying arrays")
        if not folder.is_dir():
            raise ModelingError(f"The folder {folder} is missing, so a backup would not be whole.")
        _add_files(tar, sorted(folder.rglob("*")))
    for upload in settings.DATA.glob("uploads/*"):
        with suppress(FileNotFoundError):  # It has been discarded. Its list goes last, so it stays unstaged.
            _add_files(tar, sorted(upload.rglob("*"), key=lambda path: path == upload / "files.json"))
    _add_files(tar, [path for name in archive.LOOSE_FILES if (path := settings.DATA / name).exists()])


def _add_rows(tar: tarfile.TarFile, progress: Progress) -> None:
    tables = archive.tables()
    done, total = 0, sum(model._base_manager.count() for model in tables.values())
    for table, model in tables.items():
        columns = json.dumps([field.column for field in model._meta.local_concrete_fields])
        for number, rows in enumerate(_parts(model)):
            _add_text(tar, f"rows/{table}/{number}.json", f"[{','.join(chain([columns], rows))}]")
            progress((done := done + len(rows)) / total, "Copying rows")


def _parts(model: type[models.Model]) -> Iterator[list[str]]:
    """A tar must know each member's size beforehand, so a table goes in parts that are small enough to hold."""
    names = [field.attname for field in model._meta.local_concrete_fields]
    encode, part, size = json.JSONEncoder(default=_as_text).encode, [], 0
    for row in model._base_manager.order_by("pk").values_list(*names).iterator(200):
        part.append(encode(row))
        if (size := size + len(part[-1])) > PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part


def _as_text(value: Any) -> str:
    """As each field's `to_python` reads it."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _add_text(tar: tarfile.TarFile, name: str, text: str) -> None:
    member, content = tarfile.TarInfo(name), text.encode()
    member.size, member.mtime, member.mode = len(content), int(time.time()), 0o600
    tar.addfile(member, BytesIO(content))


def _add_files(tar: tarfile.TarFile, paths: list[Path]) -> None:
    """Each is measured once it is open, since an export may be replaced. One that is linked twice is stored once."""
    for path in (path for path in paths if not path.is_dir()):
        with path.open("rb") as file:
            tar.addfile(tar.gettarinfo(arcname=path.relative_to(settings.DATA).as_posix(), fileobj=file), file)
