"""Opening a data folder: a new one, an old release's, a newer release's, and somebody else's."""

import gzip
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.browser.serving import MANAGE, environment, manage, services, shell
from tests.browser.test_backup import on_sqlite, refusal
from tests.browser.workers import query, strays

# A data folder that each release made from generated text, and what it then said: see `make.py` there.
RELEASED = Path(__file__).parent / "released"
RELEASES = [path.name.removesuffix(".tar.xz") for path in sorted(RELEASED.glob("*.tar.xz"))]
# What the job that each left waiting may change, beside its own row: a test of one fit, and more texts for one corpus.
WORK_OF_THE_JOB = {
    "0.1.0": (" browser_fit 1 held_out:",),
    "0.2.0": (" browser_corpus 2 folder:", " browser_corpus 2 document_count:", " stored post "),
}


def unpacked(release, folder):
    with tarfile.open(RELEASED / f"{release}.tar.xz") as tar:
        tar.extractall(folder, filter="data")
    return on_sqlite(folder)


@pytest.fixture
def old(tmp_path):
    return unpacked("0.1.0", tmp_path / "old")


def said_in(data):
    """The first release's record lies beside its archive, and is of pages only."""
    if (record := data / "said.json").exists():
        return json.loads(record.read_text())
    return {"pages": json.loads((RELEASED / "0.1.0-pages.json").read_text())}


def lost(now, then, place=""):
    """What was said and no longer is. Later releases may say more."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from lost(now.get(key, "nothing"), value, f"{place} {key}")
    elif isinstance(then, list) and isinstance(now, list) and len(now) >= len(then):
        for at, value in enumerate(then):
            yield from lost(now[at], value, f"{place} {at}")
    elif now != (pytest.approx(then, abs=1e-5) if isinstance(then, float) else then):
        yield f"{place}: {then} has become {now}"


def opens_whole(data, said, but=()):
    report = f"dict(pages=contents.pages({list(said['pages'])}), stored=contents.stored())"
    now = shell(data, f"import json; from tests.browser.scenarios import contents; print(json.dumps({report}))")
    assert not [each for each in lost(json.loads(now), said) if not each.startswith(but)]
    assert not {path for path in strays(data) if path.parent.name != "uploads"}


@pytest.mark.parametrize("release", RELEASES)
def test_a_release_s_data_opens_whole_and_its_waiting_job_is_done(release, tmp_path):
    data = unpacked(release, tmp_path)
    tables = [each["name"] for each in query(data, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    before = {table: query(data, f"SELECT * FROM {table}") for table in tables if table != "sqlite_sequence"}
    manage(data, "share", "letters")  # Any command migrates it.
    assert not list(lost({table: query(data, f"SELECT * FROM {table}") for table in before}, before))
    opens_whole(data, said_in(data))

    before = {table: query(data, f"SELECT * FROM {table}") for table in before}  # Reading the pages signed someone in.
    assert before["browser_job"].pop()["state"] == "queued"
    manage(data, "worker", "--until-idle")
    assert {each["state"] for each in query(data, "SELECT state FROM browser_job")} == {"done"}
    after = {table: query(data, f"SELECT * FROM {table}") for table in before}
    assert not [each for each in lost(after, before) if not each.startswith(WORK_OF_THE_JOB[release])]
    opens_whole(data, said_in(data), but=WORK_OF_THE_JOB[release])
    assert not strays(data)


@pytest.mark.parametrize("release", RELEASES[1:])  # The first could make none.
def test_a_release_s_backup_is_restored_whole(release, tmp_path):
    data = unpacked(release, tmp_path / "old")
    (backup := tmp_path / "backup.tar.gz").write_bytes(gzip.compress((data / "backup.tar").read_bytes(), 1))
    manage(tmp_path / "new", "restore", backup)
    for table in ("auth_user", "browser_answer", "browser_change", "browser_comparison", "browser_token"):
        ids = [query(each, f"SELECT id FROM {table} ORDER BY id") for each in (data, tmp_path / "new")]
        assert ids[0] == ids[1] != [], table
    opens_whole(tmp_path / "new", said_in(data))


def test_a_backup_of_older_tables_is_restored_and_brought_up_to_date(old, tmp_path):
    unmigrated = f"""import django; django.setup()
from pathlib import Path; from unittest.mock import patch; from browser.backups.writing import back_up
with patch('browser.jobs.leftovers.clear_files'): back_up(Path('{tmp_path}/old.tar.gz'))"""
    env = environment(old, DJANGO_SETTINGS_MODULE="browser.settings")
    subprocess.run([sys.executable, "-c", unmigrated], env=env, check=True)
    manage(tmp_path / "new", "restore", tmp_path / "old.tar.gz")
    assert query(tmp_path / "new", "SELECT id FROM browser_corpus_collaborators")  # A later migration's work.
    opens_whole(tmp_path / "new", said_in(old))
    assert not strays(tmp_path / "new")


def test_a_newer_release_s_data_is_refused_untouched(old):
    manage(old, "unpublish", "letters/four")
    (old / "store" / "of-a-kind-not-known-yet").mkdir()
    query(old, "UPDATE browser_installation SET store_format = store_format + 1")
    assert "newer release" in refusal(old, "worker")
    query(old, "UPDATE browser_installation SET store_format = store_format - 1")
    query(old, "INSERT INTO django_migrations (app, name, applied) VALUES ('browser', '9999_future', '2040-01-01')")
    before = (old / "topicarium.sqlite3").read_bytes()
    assert "newer release" in refusal(old, "start", "--port", "0")
    assert (old / "topicarium.sqlite3").read_bytes() == before and (old / "store" / "of-a-kind-not-known-yet").exists()


def test_a_folder_and_a_database_that_do_not_belong_together_are_refused(old, tmp_path):
    manage(old, "unpublish", "letters/four")
    shutil.copytree(old / "store", tmp_path / "other" / "store")
    assert "does not belong" in refusal(tmp_path / "other", "worker")
    assert len(list(tmp_path.glob("other/store/*"))) == 3

    (empty := on_sqlite(tmp_path / "empty")).mkdir()
    shutil.copy(old / "topicarium.sqlite3", empty)
    assert "does not belong" in refusal(empty, "worker")


def test_several_processes_can_be_first_at_once(tmp_path):
    command, env = [*MANAGE, "shell", "--verbosity=0", "--command=Job.objects.create()"], environment(tmp_path)
    assert [each.wait() for each in [subprocess.Popen(command, env=env) for _ in range(3)]] == [0, 0, 0]
    assert len(query(tmp_path, "SELECT id FROM browser_job")) == 3


@pytest.mark.parametrize("setting", ["DATABASE_URL", "CELERY_BROKER_URL"])
def test_an_address_of_another_kind_is_refused_without_repeating_its_password(tmp_path, setting):
    services(tmp_path)[setting] = "mysql://keeper:swordfish@127.0.0.1/site"
    assert f"{setting} must look like" in (said := refusal(tmp_path, "worker")) and "swordfish" not in said
