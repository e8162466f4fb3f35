"""Lists, events, daily loads and automatic rebuilds together, on ML-1M.

    python -m benchmarks.soak [--home FOLDER] [--seconds 600]

A `--home` that already holds ML-1M is used as it is. It keeps the made-up users, whose ids start with
"soak-", and so is no longer plain ML-1M afterwards: run this last.
"""

import json
import random
import secrets
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import psutil

from benchmarks.clients import USERS, hammer, list_of
from benchmarks.common import print_table, row
from benchmarks.released import this_version
from benchmarks.served import arguments, ask, ml_1m, served
from graphrec import Graph

EVENTS_A_SECOND, ROWS_A_DAY, SECONDS_A_DAY, VIEWERS, PERIODS = 200, 3000, 60, 3000, 10
Pair = tuple[str, str]


class Viewers:
    """Made-up users who finish well-known films. `sent` has each pair that graphrec acknowledged."""

    def __init__(self, movie_ids: list[str]) -> None:
        self.prefix, self.sent = f"soak-{secrets.token_hex(4)}-", set[Pair]()
        self._movie_ids, self._chance = movie_ids, random.Random(0)

    def _pairs(self, count: int) -> list[Pair]:
        movies = self._chance.choices(self._movie_ids, k=count)
        return [(f"{self.prefix}{self._chance.randrange(VIEWERS)}", movie) for movie in movies]

    def post(self, port: int, goes_on: Callable[[], bool]) -> int:
        """Returns how many batches were not accepted whole."""
        refused = 0
        while goes_on():
            began, pairs = time.monotonic(), self._pairs(EVENTS_A_SECOND)
            batch = [{"userId": user, "movieId": movie, "event": "finish"} for user, movie in pairs]
            status, receipt = ask(port, "/api/events", "POST", batch)
            if status == 200 and json.loads(receipt)["accepted"] == len(batch):
                self.sent.update(pairs)
            else:
                refused += 1
            time.sleep(max(0, began + 1 - time.monotonic()))
        return refused

    def load_daily(self, home: str, goes_on: Callable[[], bool]) -> int:
        """Returns how many files were loaded. The server is left to do the building."""
        loads = 0
        with tempfile.TemporaryDirectory() as folder:
            while goes_on():
                next_day, pairs, file = (
                    time.monotonic() + SECONDS_A_DAY,
                    self._pairs(ROWS_A_DAY),
                    Path(folder, "day.csv"),
                )
                lines = (f"{user},{movie},{int(time.time())},finish\n" for user, movie in pairs)
                file.write_text("user,item,time,event\n" + "".join(lines))
                this_version(home).run("load", "events", file, "--merge", "--no-build")
                self.sent.update(pairs)
                loads += 1
                while goes_on() and time.monotonic() < next_day:
                    time.sleep(0.5)
        return loads

    def lost(self, graph: Graph) -> int:
        stored = graph.query(
            """MATCH (user:User)-[:RATED]->(movie) WHERE user.userId STARTS WITH $prefix
            RETURN user.userId, movie.movieId""",
            {"prefix": self.prefix},
        )
        return len(self.sent - set(stored.itertuples(index=False, name=None)))


def watch(
    graph: Graph, server: psutil.Process, goes_on: Callable[[], bool]
) -> tuple[list[float], dict[str, int]]:
    """The server's megabytes at each second, and how often each part was rebuilt."""
    megabytes, builds = [], dict[str, set[int]]()
    while goes_on():
        megabytes.append(server.memory_info().rss / 1e6)
        for name, part in graph.session.refresh().parts.items():
            builds.setdefault(name, set()).add(part.build)
        time.sleep(1)
    return megabytes, {name: len(numbers) - 1 for name, numbers in builds.items()}


def soak(home: str, seconds: float) -> None:
    paths = [path for user in USERS for path in (list_of(user), f"/api/users/{user}/home")]
    with Graph(home) as graph, served(this_version(home)) as (port, server), ThreadPoolExecutor(3) as pool:
        viewers = Viewers(graph.recommend(age=30, n=1000)["movieId"].tolist())
        stop = time.monotonic() + seconds

        def goes_on() -> bool:
            return time.monotonic() < stop

        posting, loading = (
            pool.submit(viewers.post, port, goes_on),
            pool.submit(viewers.load_daily, home, goes_on),
        )
        watching = pool.submit(watch, graph, server, goes_on)
        done, failed = hammer(port, paths, 2, goes_on)
        megabytes, rebuilds = watching.result()
        print_table(
            [
                row("lists and home pages", done + failed),
                row("of those, failed", failed, "0"),
                row("batches of events not accepted", posting.result(), "0"),
                row("daily loads", loading.result()),
                row("acknowledged pairs of user and film", len(viewers.sent)),
                row("of those, lost", viewers.lost(graph), "0"),
                *(
                    row(f"automatic rebuilds of {name}", rebuilds[name])
                    for name in ("trending", "items", "similarity")
                ),
            ]
        )
    step = max(1, len(megabytes) // PERIODS)
    print_table(
        [
            {"from second": start, "server's median MB": median(megabytes[start : start + step])}
            for start in range(0, len(megabytes), step)
        ]
    )


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    given = parser.parse_args()
    with ml_1m(given.home) as ml_1m_home:
        soak(ml_1m_home, given.seconds)
