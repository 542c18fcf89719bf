"""Make a release's archive: a data folder with one of everything, a backup of it, and what its pages and files said.

Run it once, in a checkout of the release itself:

    TOPICARIUM_DATA=$(mktemp -d) python manage.py shell --command "import runpy; runpy.run_path('PATH/make.py')"
"""

import gzip
import json
import tarfile
from dataclasses import replace
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client

from browser.jobs import foreground
from browser.jobs.tasks import export, held_out, refit, stability
from browser.models import Corpus, Fit, Invitation, Job, Token
from modeling import families
from modeling.version import VERSION
from tests import elsewhere
from tests.browser import shelves
from tests.browser.scenarios.crashes import importing
from tests.browser.test_uploading import table
from tests.browser.walking import addresses, with_format
from tests.family_cases import case

HERE = Path(__file__).parent
EVERY_FIT = ["", "topics/1/", "documents/2/"]
LONGEST_TEXT, LONGEST_LIST = 30, 2  # Later releases may word their sentences better.


def stock(scratch):
    letters = shelves.add_corpus("letters", shelves.documents())
    for key in families.discover():
        case(key).shelve(letters)
        letters.refresh_from_db()
        shelves.add_fit(letters, key, key, **case(key).shelved)
    shelves.add_fit(letters, "numeric", "supervised", topics=4, response="pages")
    for fit in Fit.objects.all():
        call_command("publish", str(fit), "--columns", "region", "pages")

    plain = letters.fits.get(slug="lda")
    plain.topics.filter(number=1).update(own_label="Named", note="A note", group="A group")
    plain.changes.create(kind="merge", topics=[1, 2])
    for job in (held_out.job(plain), stability.job(plain), export.job(plain, "npz"), refit.job(plain, "merged")):
        foreground.run(job)
    plain.changes.create(kind="stop", word="ship")
    plain.topics.first().answers.create(taker=1, intruder="jury", chosen="jury")
    call_command("publish", "letters/merged", "--link")
    call_command("compare", "letters", "--topics", 3, 4)
    call_command("import_model", elsewhere.arrays(scratch / "arrays"), name="songs/imported")

    for name, seed in (("first", 0), ("later", 1)):
        texts = (replace(each, id=f"{name}-{each.id}") for each in shelves.documents(20, seed))
        (scratch / f"{name}.csv").write_text(table(texts))
    call_command("ingest", scratch / "first.csv", "--name=post", "--passage-words=50", "--topics=4")
    call_command("ingest", scratch / "later.csv", "--name=post", "--add")
    call_command("update", "post/4-topics", "--name=updated")

    Corpus.objects.update(owner=(keeper := User.objects.create_superuser("keeper")))
    letters.collaborators.add(User.objects.create_user("assistant", is_staff=True))
    Token(user=keeper, name="script").issue()
    Invitation.link(maker=keeper, name="A colleague")
    Job.objects.active().delete()
    importing(Corpus.objects.get(slug="post"), 2).save()
    Job.objects.update(host="")


def brief(value):
    if isinstance(value, dict):
        return {key: brief(item) for key, item in value.items() if not is_wordy(item)}
    if isinstance(value, list):
        return [] if any(map(is_wordy, value)) else [brief(item) for item in value[:LONGEST_LIST]]
    return value


def is_wordy(value):
    return isinstance(value, str) and len(value) > LONGEST_TEXT


def said():
    """The main pages of every public fit, and each other page for the first fit that has it."""
    client, pages, seen = Client(SERVER_NAME="localhost"), {}, {each for each in addresses() if "paste" in each}
    for fit in Fit.objects.filter(visibility="public").order_by("pk"):
        for page in dict.fromkeys([*EVERY_FIT, *(each for each in addresses() if each not in seen)]):
            response = client.get(address := fit.get_absolute_url() + with_format(page, "json"))
            if response.status_code == 200:
                pages[address] = brief(response.json())
                seen.add(page)
    return pages


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


with TemporaryDirectory() as folder:
    scratch = Path(folder)
    (settings.DATA / "secret-key").write_text("only for tests " * 4)
    stock(scratch)
    stored = run_path(HERE.parent / "scenarios" / "contents.py")["stored"]()
    (scratch / "said.json").write_text(json.dumps({"pages": said(), "stored": stored}))
    call_command("backup", out=scratch / "backup.tar.gz")
    # Unzipped, it repeats the folder and so takes no room.
    (scratch / "backup.tar").write_bytes(gzip.decompress((scratch / "backup.tar.gz").read_bytes()))
    connection.cursor().execute("VACUUM")
    connection.close()
    with tarfile.open(HERE / f"{VERSION}.tar.xz", "w:xz", preset=9) as tar:
        for name in ("identity", "secret-key", "store", "topicarium.sqlite3", "uploads"):
            tar.add(settings.DATA / name, name, filter=anonymous)
        for name in ("backup.tar", "said.json"):
            tar.add(scratch / name, name, filter=anonymous)
