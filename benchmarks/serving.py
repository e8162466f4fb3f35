"""`graphrec serve` on ML-1M: latency beside the bare query, throughput, and failures while jobs run.

    python -m benchmarks.serving [--home FOLDER]

A `--home` that already holds ML-1M is used as it is, and its Neo4j is left running. The last step rebuilds
its derived parts and finds its communities at k = 11 again.
"""

import argparse
import http.client
import json
import os
import random
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median, quantiles

import neo4j
import psutil

from benchmarks.common import DATA, print_table, timed
from graphrec import Graph
from graphrec.store.queries import shipped

USERS = [str(user) for user in random.Random(0).sample(range(1, 6041), 500)]
TITLES = (
    "the godfather",
    "star wars",
    "shawshenk redemtion",
    "being john malkovich",
    "amelie",
    "sabrina 1954",
)
CLIENTS, LOAD_SECONDS, LONGEST_JOB_SECONDS = 8, 10, 900
VISITOR = f"/api/users/benchmark-{secrets.token_hex(8)}"


class Client:
    """One kept-alive connection. It is a light one, because the clients share the server's cores."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def milliseconds(self, path: str, method: str = "GET", body: object = None) -> float:
        start = time.perf_counter()
        self._connection.request(
            method, path, body and json.dumps(body), {"Content-Type": "application/json"}
        )
        response = self._connection.getresponse()
        text = response.read()
        if response.status >= 300 or (text == b"[]" and "search" not in path):
            raise http.client.HTTPException(f"{method} {path}: {response.status} {text!r}")
        return 1000 * (time.perf_counter() - start)


def list_of(user: str) -> str:
    return f"/api/users/{user}/recommendations"


def command(home: str, *words: str) -> list[str]:
    return [sys.executable, "-m", "graphrec", "--home", home, *words]


@contextmanager
def served(home: str) -> Iterator[tuple[int, psutil.Process]]:
    with tempfile.NamedTemporaryFile("r") as log:
        variables = {name: value for name, value in os.environ.items() if name != "GRAPHREC_TOKEN"}
        process = subprocess.Popen(command(home, "serve", "--port", "0"), stderr=log, env=variables)
        try:
            while not (found := re.search(r"Serving on http://127.0.0.1:(\d+)", said := _read(log))):
                if process.poll() is not None:
                    raise SystemExit(said)
                time.sleep(0.2)
            yield int(found[1]), psutil.Process(process.pid)
        except http.client.HTTPException as error:
            raise SystemExit(f"{error}\nThe server's log:\n{_read(log)}") from None
        finally:
            process.terminate()
            process.wait()


def _read(file) -> str:
    file.seek(0)
    return file.read()


def row(measure: str, value: float, target: str = "") -> dict[str, object]:
    return {"measure": measure, "value": value, "target": target}


def first_requests(port: int) -> list[dict[str, object]]:
    client = Client(port)
    return [
        row("first list, ms", client.milliseconds(list_of(USERS[0]))),
        row("first search, ms", client.milliseconds("/api/search?q=godfater")),
        row("first rating, ms", client.milliseconds(f"{VISITOR}/ratings/1", "PUT", {"rating": 5})),
        row(
            "a new visitor's first list, with stars, ms",
            client.milliseconds(f"{VISITOR}/recommendations?details=1"),
        ),
    ]


def one_client(port: int, server: psutil.Process, login: dict[str, str]) -> list[dict[str, object]]:
    """Each user's list over HTTP and through the bare driver, taking turns to go first."""
    client, query = Client(port), shipped("recommend_items").text
    with (
        neo4j.GraphDatabase.driver(
            login["NEO4J_URI"], auth=(login["NEO4J_USERNAME"], login["NEO4J_PASSWORD"])
        ) as driver,
        driver.session(database=login["NEO4J_DATABASE"], notifications_min_severity="OFF") as session,
    ):

        def bare_query(user: str) -> float:
            return 1000 * timed(lambda: session.run(query, userId=user, n=10, options={}).values())[0]

        http_times, bare_times, cpu = [], [], sum(server.cpu_times()[:2])
        ways = [(http_times, lambda user: client.milliseconds(list_of(user))), (bare_times, bare_query)]
        for user in USERS:
            ways.reverse()
            for times, measure in ways:
                times.append(measure(user))
        cpu = sum(server.cpu_times()[:2]) - cpu
    typed = [title[:length].replace(" ", "+") for title in TITLES for length in range(1, len(title) + 1)]
    searches = [client.milliseconds(f"/api/search?q={text}") for text in typed]
    return [
        row("list, median ms", median(http_times), "under 10"),
        row("list, 95th percentile ms", quantiles(http_times, n=20)[-1]),
        row("bare Cypher query, median ms", median(bare_times)),
        row("list over bare query", median(http_times) / median(bare_times), "2 at most"),
        row("server's CPU for a list, with the driver's, ms", 1000 * cpu / len(USERS)),
        row("search as you type, median ms", median(searches), "under 20"),
        row("search as you type, slowest ms", max(searches), "under 20"),
    ]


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


def many_clients(port: int) -> list[dict[str, object]]:
    stop = time.monotonic() + LOAD_SECONDS
    lists = list(map(list_of, USERS))
    seconds, (done, failed) = timed(lambda: hammer(port, lists, CLIENTS, lambda: time.monotonic() < stop))
    return [
        row(f"lists a second, {CLIENTS} clients", done / seconds, "250 or more"),
        row("of those, failed", failed, "0"),
    ]


def during_jobs(port: int, home: str) -> list[dict[str, object]]:
    """The visitor's rating has made every part stale, so `build` replaces them all."""
    methods = ("items", "content", "neighbours", "community", "popular")
    paths = [f"{list_of(user)}?method={method}&details=1" for user in USERS[:3] for method in methods]
    paths += [f"{VISITOR}/{end}" for end in ("ratings/2", "recommendations?method=community", "communities")]
    paths += [
        "/api/search?q=star",
        "/api/map",
        "/api/centralities/communities",
        "/api/communities",
        "/api/communities/1",
        "/api/movies/1/similar",
    ]

    def run_jobs() -> None:
        for words in (["build"], ["communities", "--k", "11"]):
            subprocess.run(
                command(home, *words), check=True, stdout=subprocess.DEVNULL, timeout=LONGEST_JOB_SECONDS
            )

    with ThreadPoolExecutor(1) as pool:
        jobs = pool.submit(run_jobs)
        done, failed = hammer(port, paths, 2, lambda: not jobs.done())
        jobs.result()
    return [
        row("requests while `build` and `communities` run", done + failed),
        row("of those, failed", failed, "0"),
    ]


def measure(graph: Graph, home: str) -> None:
    if not dict(graph.status().to_numpy())["ratings"]:
        graph.load_movielens(DATA / "ml-1m")
    with served(home) as (port, server):
        print_table(first_requests(port) + one_client(port, server, graph.environment()) + many_clients(port))
        print_table(during_jobs(port, home))
        Client(port).milliseconds(VISITOR, "DELETE")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--home", help="a graph's folder; by default a temporary one")
    kept = parser.parse_args().home
    with tempfile.TemporaryDirectory() as temporary, Graph(kept or temporary) as graph:
        try:
            graph.start()
            measure(graph, kept or temporary)
        finally:
            if not kept:
                graph.stop()


if __name__ == "__main__":
    main()
