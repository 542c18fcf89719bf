"""The site behind a real nginx, with TLS and a sub-path, configured as docs/deployment.md says."""

import http.client
import re
import shutil
import socket
import ssl
import string
import subprocess
from contextlib import closing
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import pytest

from browser.hosting import public_address
from tests.browser.serving import MANAGE, PASSWORD, environment, eventually, serving
from tests.browser.test_uploading import table
from tests.browser.workers import query

MANUAL = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text()
FACTOR = 0.02


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    folder = tmp_path_factory.mktemp("deployed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -out library.pem"
    certify = ["openssl", *request.split(), "-keyout", "library.key", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(certify, cwd=folder, check=True, capture_output=True)
    url = f"https://127.0.0.1:{port}/topics"
    settings = {"TOPICARIUM_URL": url, "TOPICARIUM_RATE_FACTOR": str(FACTOR)}

    def run(*command):
        env = environment(folder / "data", **settings)
        return subprocess.run([*MANAGE, *command], env=env, check=True, capture_output=True, text=True).stdout

    with serving(folder / "data", "--no-sample", **settings) as site:
        block = re.search(r"```nginx\n(.*?)```", MANUAL, re.S)[1].replace("/etc/ssl", str(folder))
        block = block.replace("127.0.0.1:8000", urlsplit(site.url).netloc).replace(" 443 ", f" 127.0.0.1:{port} ")
        scratch = "".join(f"{each}_temp_path {each};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        around = "daemon off; master_process off; pid pid; events {} http { access_log off; %s %s }"
        (folder / "nginx.conf").write_text(around % (scratch, block))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                assert eventually(lambda: (folder / "pid").exists() or proxy.poll() is not None) and not proxy.poll()
                tls = ssl.create_default_context(cafile=folder / "library.pem")
                origin = url.removesuffix("/topics")
                yield SimpleNamespace(url=url, origin=origin, port=port, run=run, tls=tls, data=site.data)
            finally:
                proxy.terminate()


def connect(deployed, source="127.0.0.1"):
    return closing(
        http.client.HTTPSConnection("127.0.0.1", deployed.port, source_address=(source, 0), context=deployed.tls)
    )


def fetch(connection, method, path, **headers):
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    return response


def ask(deployed, path, source="127.0.0.1", **headers):
    with connect(deployed, source) as connection:
        return fetch(connection, "GET", path, **headers)


def test_the_deployment_check_is_clean(deployed):
    assert "no issues (2 silenced)" in deployed.run("check", "--deploy", "--fail-level", "WARNING")


def test_headers(deployed):
    response = ask(deployed, "/topics/login/")
    assert response.headers["Strict-Transport-Security"] == "max-age=86400"
    assert response.headers["Referrer-Policy"] == "same-origin"
    policy = response.headers["Content-Security-Policy"].split("; ")
    assert {"default-src 'self'", "object-src 'none'"} <= set(policy)
    assert [each.split()[0] for each in policy if "unsafe" in each] == ["style-src"]
    style = re.search(r'"(/topics/static/[^"]+)', response.text)[1]
    assert "private" in response.headers["Cache-Control"] and "public" in ask(deployed, style).headers["Cache-Control"]
    assert ask(deployed, "/topics/login").headers["Location"] == "/topics/login/"
    assert ask(deployed, "/topics/", Host="elsewhere.example").status == 400


def test_limits_go_by_the_readers_own_address(deployed):
    def limited(source, claimed):
        return ask(deployed, "/topics/join/guess/", source, **{"X-Forwarded-For": claimed}).status == 429

    assert any(limited("127.0.0.2", f"192.0.2.{number}") for number in range(200))
    assert not any(limited("127.0.0.3", "127.0.0.2") for _ in range(5))


UPLOADS = ["upload/", "import-model/", "api/corpora/", "c/post/-/add/", "c/post/-/tables/links/"]


@pytest.mark.parametrize("path", [*UPLOADS, "login/", "c/post/fit/paste/"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer guess"}])
def test_a_stranger_s_large_body_is_refused_before_it_is_sent(deployed, path, headers):
    with connect(deployed) as connection:
        assert fetch(connection, "POST", f"/topics/{path}", **{"Content-Length": 11 * 2**20}, **headers).status == 413


def test_a_stranger_s_body_of_unknown_length_is_cut_short(deployed):
    with connect(deployed) as connection:
        connection.putrequest("POST", "/topics/upload/")
        connection.putheader("Transfer-Encoding", "chunked")
        connection.endheaders(b"%x\r\nThe first of" % (11 * 2**20))
        assert connection.getresponse().status == 413


def test_a_stranger_s_small_request_gets_the_site_s_own_answer(deployed):
    assert ask(deployed, "/topics/upload/").headers["Location"] == "/topics/login/?next=/topics/upload/"
    with connect(deployed) as connection:
        assert "Send an API token" in fetch(connection, "POST", "/topics/api/corpora/").text


def test_from_an_invitation_to_a_published_fit(deployed, chromium):
    context, faults = chromium.new_context(ignore_https_errors=True), []
    context.set_default_timeout(60_000)
    page, inside = context.new_page(), (f"{deployed.url}/", "data:", "blob:")
    page.on("console", lambda message: message.type == "error" and faults.append((message.text, message.location)))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(inside) or faults.append(request.url))

    page.goto(deployed.run("invite", "--administrator").strip())
    page.get_by_label("Username").fill("keeper")
    for box in page.locator("[type=password]").all():
        box.fill(PASSWORD)
    page.get_by_role("button", name="Make the account").click()
    page.get_by_role("link", name="Add a corpus").click()
    assert {(cookie["secure"], cookie["path"]) for cookie in context.cookies()} == {(True, "/topics/")}
    page.wait_for_load_state()
    file = {"name": "post.csv", "mimeType": "text/csv", "buffer": table().encode()}
    page.locator("[type=file]").first.set_input_files(file)
    page.get_by_label("Number of topics").fill("4")
    page.locator("button.primary").click()
    first_fit_ends(deployed)
    page.wait_for_url(base := f"{deployed.url}/c/post/4-topics/")
    page.goto(f"{base}-/publish/")
    page.locator("[name=visibility][value=link]").check()
    page.get_by_role("button", name="Continue").click()
    page.locator("[name=confirm]").click()
    secret = page.locator("#address").inner_text()
    page.goto(f"{secret}topics/1/")
    page.locator(".plot svg").first.wait_for()
    page.get_by_label("Search", exact=True).fill("shi")
    page.get_by_role("option").first.click()
    page.wait_for_url(lambda address: address.startswith(secret) and not address.endswith("topics/1/"))

    cookies = "; ".join(f"{each['name']}={each['value']}" for each in context.cookies())
    with connect(deployed) as connection:
        assert crawl(connection, deployed, cookies, [f"{deployed.url}/", f"{deployed.url}/jobs/1/", secret]) > 50

    page.goto(f"{deployed.url}/account/")
    page.get_by_label("What is the new token for?").fill("test")
    page.get_by_role("button", name="Make a token").click()
    bearer = {"Authorization": f"Bearer {page.locator('#secret').inner_text()}"}
    queued = context.request.post(
        f"{deployed.url}/api/corpora/", headers=bearer, multipart={"files": file, "name": "B"}
    )
    assert context.request.get(deployed.origin + queued.json()["job_url"]).json()["title"] == "Reading B"
    with connect(deployed) as connection:
        for path, headers in product(UPLOADS, [bearer, {"Cookie": cookies}]):
            connection.request("POST", f"/topics/{path}", bytes(11 * 2**20), headers)
            (response := connection.getresponse()).read()
            assert response.status in (302, 400, 401, 403, 404), path  # The site's own refusals of such rubbish.
    assert context.request.get(f"{deployed.url}/api/account/", headers=bearer).json()["username"] == "keeper"
    assert context.request.get(f"{deployed.url}/api/openapi.json").json()["servers"] == [{"url": deployed.url}]
    context.close()
    assert not faults


def first_fit_ends(deployed):
    """It may have to compile, on a busy machine. The page's own wait is then only for following it."""
    ended = "SELECT state, error FROM browser_job WHERE state = 'failed' OR (task = 'fit' AND state = 'done')"
    assert eventually(lambda: query(deployed.data, ended), seconds=600) == [{"state": "done", "error": ""}]


def crawl(connection, deployed, cookies, waiting):
    """Open one address of each shape that anything leads to. All must work, and none may leave the sub-path."""
    shapes = set()
    while waiting:
        path = quote((address := waiting.pop()).removeprefix(deployed.origin), safe=string.punctuation)
        response = fetch(connection, "HEAD" if "/static/" in path else "GET", path, Cookie=cookies)
        assert response.status in (200, 302), address
        text = response.text if re.search("html|json", response.headers["Content-Type"]) else ""
        if response.status == 302:
            assert "/login/" not in response.headers["Location"], address
            text = f'location="{response.headers["Location"]}"'
        text = text.replace('aria-keyshortcuts="/"', "")
        for attribute, link in re.findall(r'(\w+)"?[=:] ?\[?"((?:/|https://127)[^"#]*)', text):
            link = (deployed.origin + link if link.startswith("/") else link).replace("&amp;", "&")
            assert link.startswith(f"{deployed.url}/"), (address, link)
            shape = re.sub(r"\d+|(?<=/words/)[^/]+|(?<=/authors/)[^/]+|\?.*", "", link)
            if shape not in shapes and attribute != "action" and not re.search("/s/|openapi|/add/$", link):
                shapes.add(shape)
                waiting.append(link)
    return len(shapes)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("", ("", "")),
        ("HTTPS://Example.org:443/", ("https://example.org", "")),
        (" http://example.org:8080/a/Topics/ ", ("http://example.org:8080", "/a/Topics")),
    ],
)
def test_the_public_address_is_read_as_people_type_it(given, meant):
    assert public_address(given) == meant


@pytest.mark.parametrize("given", ["example.org", "https://example.org/?a=1", "https://example.org/a b", "/topics"])
def test_a_public_address_that_cannot_work_is_refused(given):
    with pytest.raises(SystemExit, match="must look like"):
        public_address(given)
