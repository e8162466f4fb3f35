"""The real server, in a thread of the test's process."""

import threading
import time
from contextlib import contextmanager

import httpx

from graphrec import Graph
from graphrec.web.access import Access
from graphrec.web.server import bind, make_server, url_of


@contextmanager
def running_site(served, **access):
    """Gives a client for it. The server has a `Graph` of its own on the same home."""
    with Graph(served.home) as graph, bind("127.0.0.1", 0) as bound:
        server = make_server(graph, Access(**access))
        bound.listen()
        with httpx.Client(base_url=url_of(bound), timeout=60, trust_env=False) as client:
            thread = threading.Thread(target=server.run, args=[[bound]])
            thread.start()
            try:
                yield client
            finally:
                server.should_exit = True
                thread.join()


def body(response):
    assert response.status_code == 200, response.text
    return response.json()


def problem(response):
    return response.status_code, response.json()["type"]


def ids(response):
    return [row["movieId"] for row in body(response)]


def until(request, is_met, seconds=60):
    """Another process's change reaches the server within a moment, and a build within a few."""
    deadline = time.monotonic() + seconds
    while not is_met(response := request()):
        assert time.monotonic() < deadline, getattr(response, "text", response)
        time.sleep(0.05)
    return response


def eventually(request, status=200):
    return until(request, lambda response: response.status_code == status)
