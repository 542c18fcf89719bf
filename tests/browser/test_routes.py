"""Every route, as every kind of visitor. A new route fails here until it is given a rule."""

import re
from copy import deepcopy

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from browser.api import operation_of
from browser.api.document import routes
from browser.jobs.tasks import export, trial
from browser.models import Corpus, Invitation, Job, Token
from browser.pages.routes import all_pages
from browser.views.accounts import setup_address
from tests.browser.crawling import content
from tests.browser.people import account, script, signed_in
from tests.browser.walking import PARTS, with_format

ADMINISTRATOR = {"administrator"}
OWNERS = ADMINISTRATOR | {"owner"}
MEMBERS = OWNERS | {"collaborator"}
EDITORS = MEMBERS | {"other editor"}
SCRIPTS = {"owner's script", "collaborator's script"}
VISITORS = {"link holder", "stranger", "former editor"}
EVERYONE = EDITORS | SCRIPTS | VISITORS | {"other's script"}
# For these two, it depends on how the fit is published.
READERS, PUBLIC = {"readers"}, {"public"}

CORPUS, FIT = "/c/<corpus>/-/", "/c/<corpus>/<fit>/-/"
RULES = [
    (EVERYONE, "/", ["", "favicon.ico", "healthz", "robots.txt", "sitemap.xml", "api/openapi.json"]),
    (EVERYONE, "/", ["login/", "join/<token>/"]),
    (EDITORS | VISITORS, "/", ["logout/"]),
    (set(), "/", ["setup/<token>/"]),  # There is an administrator already.
    ({"link holder"}, "/", ["intrusion/<secret>/"]),
    (READERS, "/", ["c/<corpus>/"]),
    (PUBLIC, "/", ["c/<corpus>/<fit>/sitemap.xml"]),
    (EDITORS, "/", ["upload/", "import-model/", "account/", "account/password/"]),
    (EDITORS, "/", ["upload/<token>/", "import-model/<token>/"]),  # `test_sharing` tries another's upload.
    (SCRIPTS | {"other's script"}, "/api/", ["corpora/"]),
    (EVERYONE - VISITORS, "/api/", ["account/"]),
    (SCRIPTS, "/api/corpora/<corpus>/", ["documents/", "tables/<kind>/", "fits/"]),
    (MEMBERS | SCRIPTS, "/", ["jobs/<job>/"]),
    (MEMBERS, "/jobs/<job>/", ["cancel/", "retry/"]),
    (MEMBERS | SCRIPTS, CORPUS, ["report/", "vocabulary/", "tables/", "comparisons/<number>/"]),
    (MEMBERS, CORPUS, ["describe/", "fit/", "add/", "add/<token>/", "people/"]),
    (MEMBERS, CORPUS, ["tables/<kind>/", "tables/<kind>/<token>/"]),
    (OWNERS, CORPUS, ["delete/"]),
    (MEMBERS, FIT, ["about/", "publish/", "delete/", "topics/<number>/", "export/", "export/<key>/"]),
    (MEMBERS, FIT, ["update/", "improve/", "held-out/", "stability/", "intrusion/", "intrusion/take/"]),
    ({"owner"}, "/", ["account/tokens/<key>/revoke/"]),
    (ADMINISTRATOR, "/people/", ["", "<key>/", "<key>/remove/", "links/<key>/withdraw/"]),
]
ADMITTED = {start + rest: roles for roles, start, rests in RULES for rest in rests}
# A fit's pages share one view. Each is asked for by everyone, and one of each sort is tried in every other way too.
SORTS = ("", "paste/", "suggest/", "topics/<number>/embed/", "topics/<number>/card.png")


def plain(route):
    return re.sub(r"<\w+:(\w+)>", r"<\1>", route)


def admitted(route):
    """Registered pages share one view and one check, as do the admin's, and so have one rule each."""
    pages = [*(plain(page.route) for page in all_pages().values()), "topics/<number>/card.png"]
    if route in [f"/c/<corpus>/<fit>/{page}" for page in pages]:
        return READERS
    if route in [f"/s/<secret>/{page}" for page in pages]:
        return {"link holder"}
    return ADMINISTRATOR if route.startswith("/admin/") else ADMITTED.get(route)


class World:
    """A corpus with one of everything that an address can name."""

    def __init__(self, fit):
        self.fit, corpus = fit, fit.corpus
        users = {name: account(name.split()[0], is_superuser=name in ADMINISTRATOR) for name in EDITORS}
        corpus.owner, corpus.title, corpus.shown_columns = users["owner"], "Sealed papers", ["region"]
        corpus.save()
        corpus.collaborators.add(users["collaborator"])
        fit.intrusion_secret = "taken-by-link"
        fit.save()
        self.clients = {name: signed_in(user) for name, user in users.items()}
        self.clients |= {f"{user}'s script": script(user) for user in users.values() if not user.is_superuser}
        corpus.collaborators.add(former := User.objects.create_user("former"))  # Without staff status.
        self.clients |= {"link holder": Client(), "stranger": Client(), "former editor": signed_in(former)}
        (comparison := trial.comparison(corpus, "lda", [3, 4], {})).save()
        (file := export.kept_at(fit, "npz")).parent.mkdir()
        file.write_text("arrays")
        invitation = Invitation.link(name="Someone").split("/")[-2]
        job = Job.objects.get(task="fit")
        self.parts = {**PARTS, "corpus": corpus.slug, "fit": fit.slug, "job": job.pk, "kind": "links"}
        self.parts |= {"token": "0" * 24, "id": users["owner"].pk, "url": "nothing/"}
        self.special = {
            "/comparisons/": {"number": comparison.pk},
            "/export/": {"key": "npz"},
            "/join/": {"token": invitation},
            "/setup/": {"token": setup_address().split("/")[-2]},
            "/tokens/": {"key": Token.objects.get(user=users["owner"]).pk},
            "/people/": {"key": users["other editor"].pk},
            "/auth/user/": {"object_id": users["owner"].pk},
            "/browser/corpus/": {"object_id": corpus.pk},
            "/browser/fit/": {"object_id": fit.pk},
            "/browser/topic/": {"object_id": fit.topics.first().pk},
            "/browser/job/": {"object_id": job.pk},
        }

    def address(self, route, role, **changes):
        secret = self.fit.secret if route.startswith("/s/") else self.fit.intrusion_secret
        parts = self.parts | {"secret": secret if role == "link holder" else "guessed"}
        for mark, own in self.special.items():
            parts |= own if mark in route else {}
        route = re.sub(r"\^?\(\?P<app_label>.*", "browser/", route).replace("(?P<url>.*)$", "<url>")
        return re.sub(r"<(\w+)>", lambda part: str((parts | changes).get(part[1], 1)), route)

    def ask(self, role, method, address):
        """The status, the text, and whether anything was written. Whatever was is undone."""
        client = self.clients[role]
        cookies = deepcopy(client.cookies)
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            response = client.post(address, {"sent": 1}) if method == "post" else client.get(address)
            text, statements = content(response), [query["sql"] for query in queries]
            transaction.set_rollback(True)
        client.cookies = cookies
        assert "private" in response["Cache-Control"], (role, method, address)
        wrote = any(re.match(r'INSERT|DELETE|UPDATE (?!"browser_token")', each) for each in statements)
        to_sign_in = response.get("Location", "").startswith("/login/")
        return 401 if to_sign_in else response.status_code, text, wrote


def test_every_route_has_a_rule_and_every_rule_a_route():
    known = {plain(route) for route, _ in routes()}
    assert not {route for route in known if admitted(route) is None}, "Add these to RULES"
    assert not ADMITTED.keys() - known


@pytest.mark.parametrize("visibility", ["link", "public"])
def test_every_route_as_every_visitor(fit, visibility):
    world = World(fit)
    fit.set_visibility("link")
    fit.set_visibility(visibility)
    public, opened = visibility == "public", 0
    for route, view in ((plain(route), view) for route, view in routes()):
        roles = rule = admitted(route)
        assert rule is not None, f"{route} has no rule"
        if public and not route.startswith(("/c/", "/jobs/", "/api/")):
            continue  # Publishing has no bearing on these.
        if rule is READERS:
            roles = EVERYONE if public else MEMBERS | (SCRIPTS if operation_of(view) else set())
        elif rule is PUBLIC:
            roles = EVERYONE if public else set()
        page = rule is READERS or route.startswith("/s/")  # It may be one that only another model has.
        walkers = EVERYONE - {"administrator", "collaborator's script"} if page else EVERYONE  # To save time.
        for role in sorted(walkers - roles):
            if page and re.sub("^/c/<corpus>/<fit>/|^/s/<secret>/", "", route) not in SORTS:
                status, text, _ = world.ask(role, "get", world.address(route, role))
                assert status == 404 and "Sealed" not in text, (role, route)
            else:
                refuses(world, route, role, bool(operation_of(view)), not public and role not in MEMBERS | SCRIPTS)
        statuses = {role: status_of(world, route, role) for role in walkers & roles}
        # The admin itself declines some of its routes, such as adding a topic.
        excused = {404} if page else {403, 404} if route.startswith("/admin/") and route != "/admin/" else set()
        assert set(statuses.values()) <= {200, 202, 302, 400} | excused, (route, statuses)
        assert len({statuses[role] for role in statuses.keys() & MEMBERS}) <= 1, (route, statuses)
        opened += page and set(statuses.values()) == {200}
    assert opened > (24 if public else 48)
    assert Corpus.objects.get().title == "Sealed papers"


def status_of(world, route, role):
    address = world.address(route, role)
    address = with_format(address, "json") if admitted(route) is READERS and role != "owner" else address
    status = world.ask(role, "get", address)[0]
    return world.ask(role, "post", address)[0] if status == 405 else status


def refuses(world, route, role, has_json, hidden):
    address = world.address(route, role)
    for method, asked in [("get", address), ("post", address), *[("get", with_format(address, "json"))] * has_json]:
        status, text, wrote = world.ask(role, method, asked)
        assert status in (401, 403, 404, 405) and not wrote, (role, method, asked, status)
        assert not hidden or "Sealed" not in text, (role, method, asked)
        if hidden and "<corpus>" in route and asked == address:
            assert world.ask(role, method, world.address(route, role, corpus="missing"))[0] == status, (role, address)
