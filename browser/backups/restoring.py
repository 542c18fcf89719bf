"""Giving a backup back, whole or not at all, to a site that is still empty."""

import gzip
import json
import os
import shutil
import tarfile
import zlib
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

from browser import disk, installation
from browser.backups import archive
from browser.database.direct import insert
from browser.jobs import leftovers, queue
from browser.models import Job
from browser.models.stored import archive_lock
from modeling import ModelingError, store
from modeling.progress import Progress, silent

DAMAGE = (EOFError, KeyError, gzip.BadGzipFile, json.JSONDecodeError, tarfile.TarError, UnicodeError, zlib.error)


def restore(path: Path, progress: Progress = silent) -> None:
    if not path.is_file():
        raise ModelingError(f"There is no file called {path}.")
    with installation.setup_lock():
        if installation.is_used():
            raise ModelingError(
                "This site already holds corpora or accounts, and restoring never overwrites. Set TOPICARIUM_DATA to "
                "a new folder, and DATABASE_URL, if you use it, to an empty database."
            )
        try:
            with archive_lock():
                _read(path, progress)
        except BaseException as error:
            shutil.rmtree(settings.DATA / "uploads", ignore_errors=True)
            if isinstance(error, DAMAGE):
                raise ModelingError(f"{path} is not a whole Topicarium backup. Nothing was restored.") from error
            raise
        finally:
            installation.set_up()  # Onward from the archive's release.
            leftovers.clear_files()
    for job in Job.objects.filter(state=Job.State.RUNNING):
        queue.release(job)


def _read(path: Path, progress: Progress) -> None:
    with path.open("rb") as file, gzip.open(file) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        if not (first := tar.next()) or first.name != archive.MANIFEST:
            raise tarfile.ReadError
        _go_back_to(json.load(_content(tar, first)))
        tables, loose = archive.tables(), {}
        with transaction.atomic():
            connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))  # Django's own rows.
            while member := tar.next():
                progress(file.tell() / path.stat().st_size, "Restoring")
                disk.demand_space()
                if member.name.startswith("rows/"):
                    _add_rows(tables[member.name.split("/")[1]], *json.load(_content(tar, member)))
                elif member.name in archive.LOOSE_FILES:
                    loose[member.name] = _content(tar, member).read()
                else:
                    _add_file(tar, member)
            stream.read()  # The checksum is at the very end.
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                    cursor.execute(statement)
            disk.flush(settings.DATA / "store")
            for name, content in loose.items():
                (settings.DATA / name).write_bytes(content)


def _go_back_to(manifest: dict[str, Any]) -> None:
    """Give the empty database the shape that the archive's rows have."""
    newer = ModelingError(installation.NEWER.format("This backup"))
    if manifest["format"] > archive.FORMAT or manifest["store_format"] > store.FORMAT:
        raise newer
    executor, wanted = installation.migrations(), {(app, name) for app, name in manifest["migrations"]}
    if installation.are_newer(wanted, executor):
        raise newer
    latest = executor.loader.graph.leaf_nodes()
    steps = [step for step, _backwards in executor.migration_plan(latest, clean_start=True)]
    if plan := [(step, True) for step in reversed(steps) if (step.app_label, step.name) not in wanted]:
        executor.migrate(latest, plan)


def _add_rows(model: type[models.Model], columns: list[str], *rows: list[Any]) -> None:
    by_column = {field.column: field for field in model._meta.local_concrete_fields}
    fields, database = [by_column[column] for column in columns], connections[DEFAULT_DB_ALIAS]

    def prepared(row: list[Any]) -> list[Any]:
        return [
            field.get_db_prep_save(field.to_python(cell), database) for field, cell in zip(fields, row, strict=True)
        ]

    insert(model._meta.db_table, columns, map(prepared, rows))


def _add_file(tar: tarfile.TarFile, member: tarfile.TarInfo) -> None:
    (target := _place(member.name)).parent.mkdir(parents=True, exist_ok=True)
    if member.islnk():
        disk.link_or_copy(_place(member.linkname), target)
    else:
        with target.open("wb") as file:
            shutil.copyfileobj(_content(tar, member), file, 2**20)
        os.utime(target, (member.mtime, member.mtime))  # An export's page says when it was made.


def _place(name: str) -> Path:
    path = (settings.DATA / name).absolute()
    if ".." in path.parts or not any(path.parent.is_relative_to(settings.DATA / each) for each in archive.FOLDERS):
        raise tarfile.ReadError
    return path


def _content(tar: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    if not member.isfile() or not (content := tar.extractfile(member)):
        raise tarfile.ReadError
    return content
