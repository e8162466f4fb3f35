"""Clients of a served ML-1M, for the benchmarks that call it over HTTP."""

import http.client
import json
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

USERS = [str(user) for user in random.Random(0).sample(range(1, 6041), 500)]


class Client:
    """One kept-alive connection. It is a light one, because the clients share the server's cores."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def milliseconds(
        self, path: str, method: str = "GET", body: object = None, may_be_empty: bool = False
    ) -> float:
        start = time.perf_counter()
        self._connection.request(
            method, path, body and json.dumps(body), {"Content-Type": "application/json"}
        )
        response = self._connection.getresponse()
        text = response.read()
        if response.status >= 300 or (text == b"[]" and "search" not in path and not may_be_empty):
            raise http.client.HTTPException(f"{method} {path}: {response.status} {text!r}")
        return 1000 * (time.perf_counter() - start)


def list_of(user: str) -> str:
    return f"/api/users/{user}/recommendations"


def hammer(port: int, paths: list[str], clients: int, goes_on: Callable[[], bool]) -> tuple[int, int]:
    """How many requests succeeded, and how many failed."""

    def visit(seed: int) -> tuple[int, int]:
        client, chooser, done, failed = Client(port), random.Random(seed), 0, 0
        while goes_on():
            path = chooser.choice(paths)
            try:
                client.milliseconds(path, *(("PUT", {"rating": 4}) if "/ratings/" in path else ()))
                done += 1
            except (http.client.HTTPException, OSError) as error:
                print(error, file=sys.stderr)
                client, failed = Client(port), failed + 1
        return done, failed

    with ThreadPoolExecutor(clients) as pool:
        done, failed = map(sum, zip(*pool.map(visit, range(clients)), strict=True))
    return done, failed
