"""`serve --public`, directly and behind a real nginx. Everything listens on loopback."""

import re
import secrets
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from limits import parse_many
from playwright.sync_api import expect

from graphrec.errors import InputError
from graphrec.visitors import id_of_secret
from graphrec.web import public as rules
from graphrec.web.access import Access
from tests.servers import run
from tests.web.site import body, problem, running_site

TOKEN = "a-token-for-these-tests"
KEY = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def public(town):
    with running_site(town, token=TOKEN, names=("localhost",), public=True, base_path="/films") as client:
        yield client


def new_visitor(address=None):
    """Their part of the API, and their headers."""
    secret = secrets.token_hex(16)
    forwarded = {"X-Forwarded-For": address} if address else {}
    return f"/api/users/{id_of_secret(secret)}", {"Visitor-Secret": secret} | forwarded


def test_a_visitor_reaches_only_their_own_data(public):
    (_, own), (others, _) = new_visitor(), new_visitor()
    open_to_all = set()
    for template, operations in body(public.get("/openapi.json", headers=KEY))["paths"].items():
        path = template.format(userId=3, movieId=9, kind="wants", number=1)
        for method in operations:
            if public.request(method, path, headers=own).status_code != 401:
                open_to_all.add(f"{method} {path.removeprefix('/api/')}")
            if path.startswith("/api/users/3"):
                path_of_other = path.replace("/api/users/3", others) + "?filename=a" * ("imports" in path)
                assert problem(public.request(method, path_of_other, headers=own)) == (403, "private")
    reads = "search catalogue starters home map communities communities/1 movies/9 movies/9/similar"
    reads += " people recommendations"
    assert open_to_all == {"post visitors", *(f"get {path}" for path in reads.split())}
    for path in ("/metrics", "/openapi.json", "/api/movies/9/similar?userId=3", "/films/api/users/3/history"):
        assert problem(public.get(path, headers=own)) == (401, "unauthorised")
        assert public.get(path, headers=KEY).status_code == 200


def test_the_public_sees_no_other_users_id(public):
    at, own = new_visitor()
    for movie in (9, 12, 15):
        public.put(f"{at}/ratings/{movie}", json={"rating": 5}, headers=own).raise_for_status()
    best = body(public.get(f"{at}/recommendations?method=neighbours&details=true", headers=own))[0]
    explained = body(public.get(f"{at}/movies/{best['movieId']}?method=neighbours", headers=own))
    assert not re.search(r"\d", best["because"])
    for paths in (best["reason"]["paths"], explained["paths"]):
        assert {(path["id"], path["name"]) for path in paths} == {("someone", "someone")}
    assert body(public.get("/api/communities/1"))["central"] == []
    assert body(public.get("/api/communities/1", headers=KEY))["central"]


def test_writes_uploads_and_new_visitors_are_limited_for_each_address(public, monkeypatch):
    def rate(at, headers):
        return public.put(f"{at}/ratings/9", json={"rating": 5}, headers=headers)

    rates = {"changes": "7/hour", "uploads": "1/hour", "new visitors": "2/hour"}
    monkeypatch.setattr(rules, "RATES", {what: parse_many(rate) for what, rate in rates.items()})
    first, second, third = (new_visitor(f"2001:db8::{host}") for host in (1, 2, 3))
    assert [rate(*visitor).status_code for visitor in (first, second, third)] == [204, 204, 429]
    assert public.get(f"{third[0]}/history", headers=third[1]).status_code == 404
    uploads = [public.post(f"{first[0]}/imports?filename=a.csv", headers=first[1]) for _ in range(2)]
    assert [upload.status_code for upload in uploads] == [422, 429]
    assert [rate(*first).status_code for _ in range(2)] == [204, 204]
    refused = rate(*first)
    assert problem(refused) == (429, "too_many") and 0 < int(refused.headers["retry-after"]) <= 3600
    assert body(public.get(f"{first[0]}/home", headers=first[1]))
    assert rate(first[0], first[1] | KEY).status_code == rate(*new_visitor("192.0.2.7")).status_code == 204


@contextmanager
def tls_proxy(folder, location):
    """Gives the address of an nginx with one `location`, and a client that trusts its new certificate."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("needs nginx and openssl on PATH")
    certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(["openssl", *certify.split(), *names], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    buffers = (f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        f"{' '.join(buffers)}"
        f"server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;"
        f"{location} }} }}"
    )
    trust = httpx.HTTPTransport(verify=ssl.create_default_context(cafile=folder / "cert.pem"), retries=6)
    with subprocess.Popen(["nginx", "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            with httpx.Client(transport=trust, base_url=f"https://localhost:{port}", timeout=60) as client:
                yield client
        finally:
            nginx.terminate()


def location_in_the_manual(upstream):
    manual = (Path(__file__).parents[2] / "docs/how-to/serve.md").read_text(encoding="utf-8")
    return re.search("```nginx\n(.*?)```", manual, re.DOTALL)[1].replace("http://127.0.0.1:8000", upstream)


@pytest.mark.parametrize("takes_the_path_off", [False, True])
def test_the_page_works_behind_tls_on_another_port_and_path(public, chromium, tmp_path, takes_the_path_off):
    upstream = f"http://127.0.0.1:{public.base_url.port}"
    bare = f"location /films/ {{ proxy_pass {upstream}/; }}"
    with (
        tls_proxy(tmp_path, bare if takes_the_path_off else location_in_the_manual(upstream)) as proxy,
        chromium.new_context(ignore_https_errors=True) as browser,
    ):
        assert problem(proxy.get("/films/api/users/3/history")) == (401, "unauthorised")
        assert problem(proxy.get("/films/api/home", headers={"Origin": "https://other.example"}))[0] == 403
        page, failures = browser.new_page(), []
        page.on("response", lambda answer: answer.status >= 400 and failures.append(answer.url))
        page.goto(f"https://localhost:{proxy.base_url.port}/films")
        page.get_by_role("button", name="Horror Film").first.click()
        expect(page.locator(".tray li").first).to_contain_text("Horror", timeout=30_000)
        page.get_by_role("link", name="See my list").click()
        expect(page.locator(".row h2").first).to_contain_text("Because you watched Horror", timeout=30_000)
        page.locator(".row a").first.click()
        page.locator(".audience .poster").first.wait_for()
        page.get_by_role("link", name="Communities").click()
        page.locator(".panel h2").wait_for()
        assert failures == []


def test_it_needs_a_token_and_a_plain_base_path(monkeypatch):
    monkeypatch.delenv("GRAPHREC_TOKEN", raising=False)
    assert "needs a token" in run("serve --public", fails=True).stderr
    for path in ("films", "//other.example", "/a b", "/api", "/../x"):
        with pytest.raises(InputError):
            Access(base_path=path)
