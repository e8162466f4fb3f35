"""`POST /api/events` on ML-1M: events a second, each on disk when acknowledged, and the CPU time they take.

    python -m benchmarks.events

The first 800,000 ratings are loaded, and the rest are posted as viewing. No rebuild runs meanwhile.
"""

import http.client
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import psutil

from benchmarks.common import DATA, print_table
from benchmarks.released import this_version
from benchmarks.served import ask, served
from graphrec import Graph
from graphrec.job import start_job
from graphrec.server.home import Home
from graphrec.store.state import count_contents
from graphrec_loader.formats.movielens import read_movielens

LOADED, BATCH, WARM_UP, CLIENTS = 800_000, 10_000, 4, 2


def bodies(ratings: pd.DataFrame) -> list[bytes]:
    """A liked film is finished, and any other is played part of the way."""
    rows = [
        {"userId": user, "movieId": movie, "timestamp": int(moment)}
        | ({"event": "finish"} if stars >= 4 else {"event": "play", "progress": stars / 5})
        for user, movie, stars, moment in ratings[["userId", "movieId", "rating", "timestamp"]].to_numpy()
    ]
    return [
        json.dumps(rows[start : start + BATCH], separators=(",", ":")).encode()
        for start in range(0, len(rows), BATCH)
    ]


def post(port: int, body: bytes) -> dict:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("POST", "/api/events", body, {"Content-Type": "application/json"})
    answer = connection.getresponse().read()
    if json.loads(answer).get("rejected") != []:
        raise http.client.HTTPException(answer[:500])
    return json.loads(answer)


def measure(name: str, port: int, batches: list[bytes], processes: dict[str, psutil.Process]) -> dict:
    def cpu_seconds() -> np.ndarray:
        return np.array([sum(process.cpu_times()[:2]) for process in processes.values()])

    used, start = cpu_seconds(), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        receipts = list(clients.map(partial(post, port), batches))
    seconds, used = time.perf_counter() - start, cpu_seconds() - used
    events, changed = (sum(receipt[key] for receipt in receipts) for key in ("accepted", "changed"))
    return {"batches": name, "events": events, "changed": changed, "events a second": events / seconds} | {
        f"{process}, CPU µs an event": 1e6 * cpu / events
        for process, cpu in zip(processes, used.tolist(), strict=True)
    }


def is_up(port: int) -> bool:
    """With no edges built, the server takes events but never says that it is ready for lists."""
    return ask(port, "/api/health")[0] == 200


def run(graph: Graph, home: str, later: pd.DataFrame) -> None:
    in_order = bodies(later)
    # ML-1M's users rate in bursts. A service's batch holds a few events each from thousands of people.
    users = np.random.default_rng(0).integers(1, 6041, len(later) // 2).astype(str)
    scattered = bodies(later[: len(users)].assign(userId=users))
    before = count_contents(graph.session.database)["ratings"]
    with start_job(graph.session), served(this_version(home), is_ready=is_up) as (port, server):
        processes = {"serve": server, "Neo4j": psutil.Process(Home.at(home).last_start().pid)}
        steps = {
            "the first few": in_order[:WARM_UP],
            "in ML-1M's order": in_order[WARM_UP:],
            "the same again": in_order[WARM_UP:],
        }
        rows = [measure(name, port, batches, processes) for name, batches in steps.items()]
        assert count_contents(graph.session.database)["ratings"] == before + len(later)
        print_table([*rows, measure("scattered over all users", port, scattered, processes)])


def main() -> None:
    dataset = read_movielens(DATA / "ml-1m")
    ratings = dataset.ratings.sort_values("timestamp", kind="stable", na_position="first")
    with tempfile.TemporaryDirectory() as home, Graph(home) as graph:
        try:
            graph.load_ratings(ratings[:LOADED], movies=dataset.movies[["movieId", "title"]], build=False)
            run(graph, home, ratings[LOADED:])
        finally:
            graph.stop()


if __name__ == "__main__":
    main()
