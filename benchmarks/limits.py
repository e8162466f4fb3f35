"""Tries the limits that the manual states, with an input just past each one and, where cheap, just within it.

python -m benchmarks.limits [PATTERN]      only the limits whose name matches

Each command runs in a new process, under a cap on memory and time. Neo4j is not capped. Linux only.
"""

import gzip
import json
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from zipfile import ZipFile

import numpy as np
import pandas as pd
import psutil
import requests

from benchmarks.common import DATA, print_table
from benchmarks.released import ROOT, Version, this_version
from benchmarks.served import served

MEMORY_BYTES, CPU_SECONDS, WALL_SECONDS = 4_000_000_000, 90, 600
"""The cap counts memory that is only reserved too, which can be 2 GB more than the peak in use."""
RATINGS = "user,item,rating,note\n"
LOAD = "load ratings {file} --merge --no-build"
EDGES = "communities --edges {file} --k"
USERS = 70_000
"""In the wide graph, where few ratings make a large table of users times movies."""
PROGRAM = """import numpy, scipy.sparse
from graphrec.algorithms.groups.centres import Grouping, by_community
from graphrec.algorithms.network.between_groups import community_graph
from graphrec.algorithms.network.louvain import louvain_members
from graphrec.errors import LimitError
def ones(*shape): return scipy.sparse.csr_array(numpy.ones(shape, "float32"))
try: {call}
except LimitError as error: raise SystemExit(error)"""
"""Calls an algorithm directly, where a command reaches its limit only on a graph that takes long to make."""
Result = tuple[dict, bool, str]
"""The figures of one try, whether it succeeded, and what was said."""


@dataclass
class Limit:
    """`line` may hold {n}, a {text} of n letters, n {users}, or a {file} that holds `content(n)`."""

    name: str
    stated: int
    line: str
    content: Callable[[int], str | bytes] = lambda n: ""
    file: str = "input.csv"
    sizes: tuple[float | None, float] | None = None
    """An n within the limit and one past it, if those are not the stated number and the next."""

    def trials(self) -> Iterator[tuple[str, float]]:
        within, past = self.sizes or (self.stated, self.stated + 1)
        yield "past", past
        if within is not None:
            yield "within", within


def edge_list(pairs: Iterable) -> str:
    return "".join(f"{one} {other}\n" for one, other in pairs)


def multipartite(parts: list[int]) -> str:
    """Each way to pick a node from every part is a maximal clique."""
    nodes = [[f"{part}-{node}" for node in range(size)] for part, size in enumerate(parts)]
    return edge_list(pair for one, other in combinations(nodes, 2) for pair in product(one, other))


def nearly_complete(nodes: int) -> str:
    pairs = np.array(list(combinations(range(nodes), 2)))
    return edge_list(pairs[np.random.default_rng(0).random(len(pairs)) < 0.9])


def movielens_zip(ratings: int) -> bytes:
    lines = (f"{row // 1000 + 1},{row % 1000 + 1},4,1000000000\n" for row in range(ratings))
    with ZipFile(packed := BytesIO(), "w") as files:
        files.writestr("ratings.csv", "userId,movieId,rating,timestamp\n" + "".join(lines))
        titles = (f"{movie + 1},Film {movie} (1990),Drama\n" for movie in range(1000))
        files.writestr("movies.csv", "movieId,title,genres\n" + "".join(titles))
    return packed.getvalue()


def repeated_rows(size: int) -> bytes:
    return gzip.compress((RATINGS + "1,1,5,\n" * ((size - len(RATINGS)) // 7)).encode())


def repeated_parquet(rows: int) -> bytes:
    return pd.DataFrame({"user": np.ones(rows, int), "item": 1, "rating": 5}).to_parquet()


def repeated_text(rows: int) -> bytes:
    users = pd.Categorical.from_codes(np.zeros(rows, int), ["u" + " " * 100_000])
    return pd.DataFrame({"user": users, "item": 1, "rating": 5}).to_parquet()


def letterboxd(rows: int) -> str:
    lines = (f"2020-01-01,The Long Night {row},1990,https://boxd.it/{row},4\n" for row in range(rows))
    return "Date,Name,Year,Letterboxd URI,Rating\n" + "".join(lines)


def trakt(size: int) -> str:
    film = {
        "rated_at": "2020-01-01",
        "rating": 8,
        "movie": {"title": "Fargo", "year": 1996, "overview": "x" * 1000},
    }
    return json.dumps([film] * (size // 1200)).ljust(size)


def posted_ratings(n: int) -> str:
    return json.dumps({"ratings": [{"movieId": str(row % 1600 + 1), "rating": 4} for row in range(n)]})


def wide_ratings() -> str:
    """One user likes each of 65,600 movies, two like 4,400 of them, and three like the same 1,010."""
    likes = [*((user, user % 65_600) for user in range(USERS)), *product(range(3), range(1010))]
    return "user,item,rating\n" + "".join(f"{user},{movie},5\n" for user, movie in likes)


# fmt: off
WITHOUT_A_GRAPH = [
    Limit("--k", 1000, EDGES + " {n}", lambda n: "a b\n"),
    Limit("Cliques listed", 2_000_000, EDGES + " 13", lambda n: multipartite([2] * 7 + [5] * 5 + [n]),
          sizes=(5, 6)),
    Limit("Nodes in all cliques", 80_000_000, EDGES + " 70", lambda n: multipartite([2] * 20 + [1] * n),
          sizes=(56, 57)),
    Limit("Steps to list cliques", 2_020_000_000, EDGES + " 60", nearly_complete, sizes=(None, 400)),
    Limit("networkx: nodes in all cliques", 5_000_000, EDGES + " 3 --engine networkx",
          lambda n: multipartite([2] * 18 + [1] * n), sizes=(None, 2)),
    Limit("networkx: pairs of cliques", 1_000_000_000, EDGES + " 3 --engine networkx",
          lambda n: multipartite([2] * n), sizes=(None, 14)),
    Limit("reproduce: runs", 100, "reproduce k-clique --runs {n}", sizes=(None, 101)),
    Limit("reproduce: ratings", 2_000_000, "reproduce k-clique --data {file} --out {file.parent}",
          movielens_zip, "input.zip", sizes=(None, 2_000_001)),
]
IN_PYTHON = [
    Limit("Louvain's edges", 3_000_000, "louvain_members(ones({n}, {n}))", sizes=(None, 2450)),
    Limit("Communities stored", 250_000, "by_community(Grouping('', ones(2, {n})))"),
    Limit("Linked communities", 15_000_000, "community_graph(Grouping('', ones(2, {n})), ones(2, 2))",
          sizes=(5477, 5478)),
]
ON_ML_100K = [
    Limit("recommend -n", 100_000, "recommend --user 1 -n {n}"),
    Limit("similar -n", 100_000, "similar Fargo -n {n}"),
    Limit("search -n", 100_000, "search star -n {n}"),
    Limit("A description", 500, "recommend --about {text}", sizes=(None, 501)),
    Limit("People together", 10, "recommend {users}"),
    Limit("Clusters", 500, "clusters --count {n}"),
    Limit("A grouping's name", 200, "communities --k 11 --name {text}"),
    Limit("A deny list", 1_000_000, "recommend --user 1 --deny {file}",
          lambda n: "".join(f"{row % 1000 + 1}\n" for row in range(n))),
    Limit("An export's rows", 100_000, "load history {file} --user me", letterboxd, "ratings.csv"),
    Limit("An export's JSON", 100, "load history {file} --user me", trakt, "ratings.json",
          sizes=(10**8, 10**8 + 1)),
    Limit("An id", 1000, LOAD, lambda n: f"{RATINGS}{'u' * n},1,5,\n"),
    Limit("A genre", 1000, "load movies {file} --merge", lambda n: f"id,genres\n1,{'g' * n}\n"),
    Limit("A line", 1_000_000, LOAD, lambda n: RATINGS + "1,1,5,".ljust(n, "x") + "\n",
          sizes=(999_999, 1_000_001)),
    Limit("A quoted cell", 1_000_000, LOAD, lambda n: RATINGS + '1,1,5,"' + "x\n" * (n // 2) + '"\n',
          sizes=(999_900, 1_000_002)),
    Limit("Expansion of gzip", 100, LOAD, repeated_rows, "input.csv.gz", sizes=(49_000_000, 53_000_000)),
    Limit("Expansion of Parquet", 100, LOAD, repeated_parquet, "input.parquet", sizes=(2_000_000, 2_300_000)),
    Limit("Expansion of Parquet's texts", 100, LOAD, repeated_text, "input.parquet", sizes=(450, 500_000)),
    Limit("A line of a backup", 64_000_000, "db restore {file} --yes",
          lambda n: gzip.compress(b'{"graphrecBackup":'.ljust(n)), sizes=(None, 64_000_001)),
]
OVER_HTTP = [
    Limit("HTTP: n", 1000, "GET /api/users/1/recommendations?n={n}"),
    Limit("HTTP: offset", 1000, "GET /api/users/1/recommendations?offset={n}"),
    Limit("HTTP: listed ids", 100_000, "POST /api/recommendations",
          lambda n: json.dumps({"userId": "1", "exclude": [str(movie + 100) for movie in range(n)]})),
    Limit("HTTP: posted ratings", 10_000, "POST /api/recommendations", posted_ratings),
    Limit("HTTP: a JSON body", 1, "POST /api/recommendations", lambda n: "{}".ljust(n),
          sizes=(10**6, 10**6 + 1)),
    Limit("HTTP: an upload", 50, "POST /api/users/me/imports?filename=ratings.json", trakt,
          sizes=(5 * 10**7, 5 * 10**7 + 1)),
]
ON_THE_WIDE_GRAPH = [
    Limit("recommend --all", 25_000_000, "recommend --all -n {n}", sizes=(None, 358)),
    Limit("Similarity's edges", 25_000_000, "build similarity --neighbours {n}", sizes=(None, 358)),
    Limit("rules: users times movies", 4_000_000_000, "rules --support {n}", sizes=(None, 1 / USERS)),
    Limit("rules: words compared", 10_000_000_000, "rules --support {n}", sizes=(None, 2 / USERS)),
    Limit("rules: frequent sets", 500_000, "rules --support {n}", sizes=(None, 3 / USERS)),
]
# fmt: on


def cap(process: psutil.Process, cpu_seconds: int = CPU_SECONDS) -> None:
    process.rlimit(psutil.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    process.rlimit(psutil.RLIMIT_CPU, (cpu_seconds, cpu_seconds))


def watched(process: psutil.Process, is_done: Callable[[], bool]) -> dict[str, float]:
    """The time that a process takes from now on, and its sampled peak of memory."""
    start, before = time.perf_counter(), sum(process.cpu_times()[:2])
    cpu, peak = before, 0
    while not is_done():
        with suppress(psutil.NoSuchProcess):
            cpu, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
            if time.perf_counter() - start > WALL_SECONDS:
                process.kill()
        time.sleep(0.01)
    return {"seconds": round(time.perf_counter() - start, 1), "CPU": round(cpu - before, 1), "MB": peak >> 20}


def finished(start: Callable[..., subprocess.Popen]) -> Result:
    with TemporaryFile("w+") as said:
        child = start(stdout=subprocess.DEVNULL, stderr=said)
        cap(process := psutil.Process(child.pid))
        figures = watched(process, lambda: child.poll() is not None)
        said.seek(0)
        return figures, not child.returncode, said.read() or f"Exit code {child.returncode}."


def command(version: Version, limit: Limit, n: float) -> Result:
    with TemporaryDirectory() as scratch:
        file, content = Path(scratch, limit.file), limit.content(n)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        few = min(int(n), 1000)
        users = " ".join(f"--user {user + 1}" for user in range(few))
        line = limit.line.format(n=n, file=file, text="x" * few, users=users)
        return finished(partial(version.start, *shlex.split(line)))


def call(limit: Limit, n: float) -> Result:
    program = PROGRAM.format(call=limit.line.format(n=n))
    return finished(partial(subprocess.Popen, [sys.executable, "-c", program], cwd=ROOT))


def request(port: int, server: psutil.Process, limit: Limit, n: float) -> Result:
    method, path = limit.line.format(n=n).split()
    with ThreadPoolExecutor(1) as thread:
        sent = thread.submit(
            requests.request,
            method,
            f"http://127.0.0.1:{port}{path}",
            data=limit.content(n),
            headers={"Content-Type": "application/json"},
            timeout=WALL_SECONDS,
        )
        figures = watched(server, sent.done)
    return figures, sent.result().ok, sent.result().text


def tried(limits: list[Limit], run: Callable[[Limit, float], Result]) -> Iterator[dict]:
    for limit in limits:
        for side, n in limit.trials():
            figures, succeeded, said = run(limit, n)
            numbers = re.findall(r"\d+", said.replace(",", ""))
            is_named = not succeeded and str(limit.stated) in numbers and "Traceback" not in said
            is_right = is_named if side == "past" else succeeded
            outcome = "refused, naming the limit" if side == "past" else "done"
            row = {"limit": limit.name, "input": side} | figures
            row["outcome"] = outcome if is_right else f"WRONG: {' '.join(said.split())[-200:]}"
            print(*row.values(), sep="  ", file=sys.stderr)
            yield row


@contextmanager
def graph_of(*load: object) -> Iterator[Version]:
    with TemporaryDirectory() as home:
        version = this_version(home)
        try:
            version.run("load", *load)
            yield version
        finally:
            version.run("db", "stop")


def main(pattern: str = "") -> None:
    alone, direct, small, http, wide = (
        [limit for limit in limits if re.search(pattern, limit.name)]
        for limits in (WITHOUT_A_GRAPH, IN_PYTHON, ON_ML_100K, OVER_HTTP, ON_THE_WIDE_GRAPH)
    )
    rows = list(tried(alone, partial(command, Version("this", ROOT, home=None))))
    rows += tried(direct, call)
    if small or http:
        with graph_of("movielens", DATA / "ml-100k") as version:
            rows += tried(small, partial(command, version))
            if http:
                with served(version, "--no-rebuild") as (port, server):
                    cap(server, CPU_SECONDS * len(http))
                    rows += tried(http, partial(request, port, server))
    if wide:
        with TemporaryDirectory() as scratch:
            (file := Path(scratch, "wide.csv")).write_text(wide_ratings())
            with graph_of("ratings", file, "--no-build") as version:
                rows += tried(wide, partial(command, version))
    print_table(rows)
    sys.exit(any(row["outcome"].startswith("WRONG") for row in rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
