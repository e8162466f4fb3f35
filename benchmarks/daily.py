"""A day's file of 0.1% more ratings, loaded with the trends refreshed, as a whole command.

python -m benchmarks.daily HOME      HOME holds a large graph that is built; it keeps the new ratings

The files take turns as ratings and as events. Their users and films are drawn in proportion to the ratings
that they have, so some rows correct an old rating. A tenth are by new users, and a few films are new.
Before each file, some people rate a film themselves, as they would in a running service.
"""

import argparse
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.common import print_table, timed
from benchmarks.released import this_version
from graphrec import Graph

SHARE, DAYS, DAY, SINGLE_RATINGS = 0.001, 4, 86_400, 200
COUNTS = "MATCH (n:{0}) RETURN n.{1}Id AS id, COUNT {{ (n)-[:RATED]-() }} AS ratings"


def days_ratings(graph: Graph, seed: int) -> pd.DataFrame:
    rng, now = np.random.default_rng(seed), int(time.time())
    known = {key: graph.query(COUNTS.format(key.title(), key)) for key in ("user", "movie")}
    size = int(SHARE * known["user"]["ratings"].sum())
    table = pd.DataFrame(
        {
            f"{key}Id": rng.choice(nodes["id"], size, p=nodes["ratings"] / nodes["ratings"].sum())
            for key, nodes in known.items()
        }
    )
    table.loc[: size // 10, "userId"] = [f"{now}-{row // 5}" for row in range(size // 10 + 1)]
    table.loc[::500, "movieId"] = [f"{now}-{row % 3}" for row in range(len(table[::500]))]
    return table.assign(rating=rng.integers(2, 11, size) / 2, timestamp=now - rng.integers(DAY, size=size))


def main(home: str) -> None:
    rows = []
    with Graph(home) as graph, TemporaryDirectory() as scratch:
        for day in range(DAYS):
            kind, path = ("ratings", "events")[day % 2], Path(scratch, "today.csv")
            table, before = days_ratings(graph, day), graph.session.refresh().stamps
            table.to_csv(path, index=False)
            users, movies = (table[key][-SINGLE_RATINGS:].tolist() for key in ("userId", "movieId"))
            for user, movie in zip(users, reversed(movies), strict=True):
                if movie in graph.session.movies().index:
                    graph.rate(user, f"id:{movie}", 5)
            seconds, _ = timed(partial(this_version(home).run, "load", kind, path, "--merge"))
            state = graph.session.refresh()
            built = [name for name, part in state.parts.items() if part.build != before.get(name)]
            rows.append({"load": kind, "rows": len(table), "seconds": seconds, "built": ", ".join(built)})
    print_table(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=lambda folder: str(Path(folder).resolve()))
    main(parser.parse_args().home)
