"""Downloads that go wrong, a full disk, and an install that cannot be written to."""

import hashlib
import http.server
import os
import socket
import subprocess
import sys
import threading
import time

import pytest

from graphrec.errors import DownloadError, ServerError
from graphrec.server.jars import Release, discard_damaged_jars, fetch_jars
from graphrec.store import database
from graphrec_loader.download import download
from tests.faults.limited import errors_under, limits
from tests.servers import run

CONTENT = bytes(range(256)) * 400
DIGEST = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server that promises CONTENT at every path, and sends its `body` unless `busy`."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if server.busy:
                self.send_response(server.busy.pop())
                self.send_header("Retry-After", "1")
                self.end_headers()
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.busy = []
        server.body, server.url = CONTENT, f"http://me:secret@127.0.0.1:{server.server_port}"
        for name in ("GRAPHREC_MAVEN_URL", "GRAPHREC_MOVIELENS_URL"):
            monkeypatch.setenv(name, server.url)
        monkeypatch.setenv("GRAPHREC_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("body", "checksum", "message"),
    [(CONTENT[:999], None, "Could not download"), (CONTENT[::-1], f"sha256:{DIGEST}", "checksum")],
    ids=["cut off", "corrupted"],
)
def test_a_bad_download_is_not_kept_and_the_next_try_works(mirror, tmp_path, body, checksum, message):
    mirror.body, target = body, tmp_path / "file"
    with pytest.raises(DownloadError, match=message) as raised:
        download(mirror.url, target, checksum)
    assert "secret" not in str(raised.value)
    assert {path.name for path in tmp_path.iterdir()} <= {"file.lock"}
    mirror.body = CONTENT
    assert download(mirror.url, target, checksum).read_bytes() == CONTENT


def test_a_busy_host_is_asked_again_when_it_says(mirror, tmp_path):
    mirror.busy, began = [429, 403], time.monotonic()
    assert download(mirror.url, tmp_path / "file", f"sha256:{DIGEST}").read_bytes() == CONTENT
    assert time.monotonic() - began >= 2
    mirror.busy = [404]
    with pytest.raises(DownloadError, match="404"):
        download(mirror.url, tmp_path / "other", None)


def test_a_jar_that_went_bad_in_the_cache_is_fetched_again(mirror, tmp_path):
    release = Release(tmp_path / "pins")
    release.pins.write_text(f"{DIGEST}  a/b.jar\n")
    jar = fetch_jars(release).path_of("a/b.jar")
    assert not discard_damaged_jars(release)
    jar.write_bytes(b"bad")
    assert discard_damaged_jars(release)
    fetch_jars(release)
    assert jar.read_bytes() == CONTENT


def test_a_first_start_without_a_network_names_the_cure(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAPHREC_CACHE", str(tmp_path / "cache"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("GRAPHREC_MAVEN_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "needs the network" in run("db start --home", tmp_path, fails=True).stderr


def test_a_full_disk_leaves_no_partial_file_and_spares_the_earlier_one(town, mirror, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "earlier").write_text("kept")
    errors = errors_under(
        limits(FSIZE=10_000),
        town.home,
        ["db", "backup", folder / "earlier", "--overwrite"],
        ["export", "ratings", folder / "ratings.csv"],
        ["load", "movielens", "--variant", "1m"],
    )
    assert all("File too large" in error for error in errors), errors
    assert [path.read_text() for path in folder.iterdir()] == ["kept"]
    assert not list((tmp_path / "cache").glob("**/*.part"))


def test_too_old_a_server_is_named(scratch, monkeypatch):
    login = scratch.environment()
    monkeypatch.setattr(database, "OLDEST_SERVER", (2099, 1))
    with pytest.raises(ServerError, match=r"is Neo4j 2026\.08.*Upgrade it"):
        database.Database(database.Address.from_environment(login))


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    # Permissions do not bind root, but nobody can make a folder where a file stands.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    program = tmp_path / "program.py"
    program.write_text("from graphrec.algorithms.compiled import kernel\nprint(kernel(lambda x: x + 1)(1))")
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    assert subprocess.check_output([sys.executable, program], env=os.environ | nowhere).strip() == b"2"


def test_titles_are_printed_whatever_the_locale(town):
    command = [sys.executable, "-m", "graphrec", "--home", town.home, "search", "amelie", "--format", "csv"]
    assert (
        "Amélie" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}).decode()
    )
    assert "not UTF-8" in town.command("rate --user", "caf\udce9", "id:20", 3, fails=True).stderr
