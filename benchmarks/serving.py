"""`graphrec serve` on ML-1M: first requests, search, and failures while jobs run.

    python -m benchmarks.serving [--home FOLDER]

A `--home` that already holds ML-1M is used as it is, and its Neo4j is left running. The last step rebuilds
its derived parts and finds its communities at k = 11 again.
"""

import secrets
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.clients import USERS, Client, hammer, list_of
from benchmarks.common import print_table, row
from benchmarks.released import this_version
from benchmarks.served import arguments, ml_1m, served

TITLES = (
    "the godfather",
    "star wars",
    "shawshenk redemtion",
    "being john malkovich",
    "amelie",
    "sabrina 1954",
)
VISITOR = f"/api/users/benchmark-{secrets.token_hex(8)}"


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


def one_client(port: int) -> list[dict[str, object]]:
    client = Client(port)
    first_lists = [client.milliseconds(list_of(user)) for user in USERS]
    typed = [title[:length].replace(" ", "+") for title in TITLES for length in range(1, len(title) + 1)]
    searches = [client.milliseconds(f"/api/search?q={text}") for text in typed]
    return [
        row("a user's first list, median ms", median(first_lists)),
        row("search as you type, median ms", median(searches), "under 20"),
        row("search as you type, slowest ms", max(searches), "under 20"),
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
            this_version(home).run(*words)

    with ThreadPoolExecutor(1) as pool:
        jobs = pool.submit(run_jobs)
        done, failed = hammer(port, paths, 2, lambda: not jobs.done())
        jobs.result()
    return [
        row("requests while `build` and `communities` run", done + failed),
        row("of those, failed", failed, "0"),
    ]


if __name__ == "__main__":
    with (
        ml_1m(arguments(__doc__).parse_args().home) as home,
        served(this_version(home), "--no-rebuild") as (port, _),
    ):
        print_table(first_requests(port) + one_client(port))
        print_table(during_jobs(port, home))
        Client(port).milliseconds(VISITOR, "DELETE")
