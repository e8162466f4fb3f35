"""A real `graphrec serve` on ML-1M, with every part built, for the benchmarks that call it over HTTP."""

import argparse
import http.client
import json
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from benchmarks.common import DATA
from benchmarks.released import Version
from graphrec import Graph


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--home", help="a graph's folder; by default a temporary one")
    return parser


@contextmanager
def ml_1m(kept: str | None) -> Iterator[str]:
    """The home of a graph that holds ML-1M."""
    with tempfile.TemporaryDirectory() as temporary, Graph(kept or temporary) as graph:
        try:
            graph.start()
            if not dict(graph.status().to_numpy())["ratings"]:
                graph.load_movielens(DATA / "ml-1m")
            with Graph(kept or temporary) as building:
                building.prepare_to_serve()
            yield kept or temporary
        finally:
            if not kept:
                graph.stop()


def ask(port: int, path: str, method: str = "GET", body: Any = None) -> tuple[int, bytes]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def says_it_is_ready(port: int) -> bool:
    return ask(port, "/api/health/ready")[0] == 200


@contextmanager
def served(
    version: Version, *options: str, is_ready: Callable[[int], bool] = says_it_is_ready
) -> Iterator[tuple[int, psutil.Process]]:
    """The port and the process of a server, once it is ready."""
    with (
        tempfile.NamedTemporaryFile("a+") as log,
        version.start("serve", "--port", 0, *options, stderr=log) as process,
    ):
        try:
            port = None
            while port is None or not is_ready(port):
                time.sleep(0.2)
                log.seek(0)
                said = log.read()
                if process.poll() is not None:
                    raise SystemExit(said)
                if found := re.search(r"Serving on http://127.0.0.1:(\d+)", said):
                    port = int(found[1])
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()
