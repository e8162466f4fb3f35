"""Lists and exports on a loaded graph, beside the usual Cypher for each.

python -m benchmarks.queries HOME [--alone]      --alone leaves out the rivals, for very large graphs
"""

import argparse
from collections.abc import Callable
from statistics import median

import numpy as np

from benchmarks.common import print_table, timed
from benchmarks.rivals import PEARSON_NEIGHBOURS, RECORD_PER_RATING
from graphrec import Graph
from graphrec.store.database import Address, Database
from graphrec.store.reading.export import export_ratings

WARM_UP, MEASURED, RIVAL_MEASURED = 1000, 500, 15


def median_ms(ask: Callable[[str], object], users: list[str], warm_up: int) -> float:
    """Each user is asked once, and the measured users are not the ones that warmed the server."""
    for user in users[len(users) - warm_up :]:
        ask(user)
    return 1000 * median(timed(lambda user=user: ask(user))[0] for user in users[: len(users) - warm_up])


def main(home: str, alone: bool) -> None:
    graph = Graph(home)
    database = Database(Address(*graph.environment().values()))
    everyone = graph.query("MATCH (user:User) RETURN user.userId AS id ORDER BY id")["id"]
    users = np.random.default_rng(0).choice(everyone.tolist(), MEASURED + WARM_UP).tolist()
    cypher = graph.query_text("recommend_items")
    top = median_ms(lambda user: database.read(cypher, userId=user, n=10, options={}), users, WARM_UP)
    python = median_ms(graph.recommend, users[: MEASURED + 50], 50)
    rows = [{"work": "top 10, Cypher", "graphrec ms": top}, {"work": "top 10, Python", "graphrec ms": python}]
    if not alone:
        few = users[: RIVAL_MEASURED + 3]
        same_users = median_ms(lambda user: database.read(cypher, userId=user, n=10, options={}), few, 3)
        pearson = median_ms(lambda user: database.read(PEARSON_NEIGHBOURS, userId=user), few, 3)
        export = 1000 * timed(lambda: export_ratings(database), 3)[0]
        by_record = 1000 * timed(lambda: list(database.stream(RECORD_PER_RATING)))[0]
        for work, ours, theirs in (
            (f"top 10 for {RIVAL_MEASURED} users, beside Pearson neighbours", same_users, pearson),
            ("export, beside a record per rating", export, by_record),
        ):
            rows.append({"work": work, "graphrec ms": ours, "rival ms": theirs, "ratio": theirs / ours})
    print_table(rows)
    database.close()
    graph.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("--alone", action="store_true")
    main(**vars(parser.parse_args()))
