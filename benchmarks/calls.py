"""The Python API's quick calls on a built graph. The long ones take what their commands take.

python -m benchmarks.calls HOME
"""

import sys
from collections.abc import Callable
from statistics import median

import numpy as np

from benchmarks.common import print_table, timed
from graphrec import Graph
from graphrec.recommend.methods import method_names

REPEATS = 40
VISITOR = "benchmarks.calls"


def calls(graph: Graph) -> dict[str, Callable[[str, str], object]]:
    """Each takes a user and a movie. Those that write come last, since they make the builds stale."""
    return {
        f"recommend, {method}": lambda user, _, method=method: graph.recommend(user, method=method)
        for method in method_names()
    } | {
        "recommend, one genre": lambda user, _: graph.recommend(user, genres="Comedy"),
        "recommend, like": lambda _, movie: graph.recommend(like=movie),
        "explain": graph.explain,
        "predict": graph.predict,
        "similar": lambda _, movie: graph.similar(movie),
        "movie": lambda _, movie: graph.movie(movie),
        "search": lambda *_: graph.search("story"),
        "history": lambda user, _: graph.history(user),
        "communities_of": lambda user, _: graph.communities_of(user),
        "status": lambda *_: graph.status(),
        "rate": lambda _, movie: graph.rate(VISITOR, movie, 4),
        "mark": lambda _, movie: graph.mark(VISITOR, movie, "wants"),
    }


def main(home: str) -> None:
    with Graph(home) as graph:
        chance = np.random.default_rng(0)
        users = graph.query("MATCH (user:User) RETURN user.userId AS id ORDER BY id")["id"].tolist()
        movies = graph.query(
            "MATCH (m:Movie) WHERE m.popularity > 0 RETURN 'id:' + m.movieId AS id ORDER BY id"
        )
        asked = [(str(chance.choice(users)), str(chance.choice(movies["id"]))) for _ in range(REPEATS)]
        rows = []
        for name, call in calls(graph).items():
            first, *later = (1000 * timed(lambda call=call, pair=pair: call(*pair))[0] for pair in asked)
            rows.append({"call": name, "first ms": first, "median ms": median(later)})
        graph.delete_user(VISITOR)
    print_table(rows)


if __name__ == "__main__":
    main(sys.argv[1])
