import functools
import http.server
import threading
from pathlib import Path

import pytest

from graphrec_loader.formats.movielens import read_movielens


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Saves text or bytes in a folder of its own, and gives the path."""

    def save(content, name="table.csv"):
        path = tmp_path_factory.mktemp("file") / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def movielens(real_data):
    return functools.cache(lambda name: read_movielens(real_data(name)))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server for all downloads, and an empty cache. It has a `folder` and logs what is `asked`."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.asked.append(self.path)

        def log_message(self, *_):
            pass

    folder = tmp_path / "mirror"
    folder.mkdir()
    with http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        server.folder, server.asked = folder, []
        for name in ("GRAPHREC_MOVIELENS_URL", "GRAPHREC_IMDB_URL", "PIP_INDEX_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GRAPHREC_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
