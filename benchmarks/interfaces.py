"""Each quick feature through Python, Cypher and HTTP. The long ones take what their commands take.

python -m benchmarks.interfaces HOME      a graph that `benchmarks.commands` has filled and built

Each figure is the median in milliseconds over random users and movies, none of whom is asked for twice.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import median

import numpy as np

from benchmarks.clients import Client
from benchmarks.common import print_table, timed
from benchmarks.released import this_version
from benchmarks.served import served
from graphrec import Graph
from graphrec.recommend.methods import method_names

WARM_UP, MEASURED = 10, 30
WRITER = "benchmarks.interfaces"


@dataclass(frozen=True)
class Feature:
    """`python` takes a user's id and a movie's. `cypher` names a shipped query, and `http` a request."""

    name: str
    python: Callable[[str, str], object] | None
    cypher: str | None
    http: str | None


def features(graph: Graph) -> list[Feature]:
    """Those that write come last, since they make the builds stale."""
    listed = "GET /api/users/{user}/recommendations"
    return [
        *(
            Feature(
                f"top 10 by `{method}`",
                lambda user, _, method=method: graph.recommend(user, method=method),
                f"recommend_{method}",
                f"{listed}?method={method}",
            )
            for method in method_names()
        ),
        Feature(
            "top 10 in a genre",
            lambda user, _: graph.recommend(user, genres="Comedy"),
            None,
            f"{listed}?genre=Comedy",
        ),
        Feature("top 10 for two", lambda user, _: graph.recommend([user, "1"]), None, f"{listed}?with=1"),
        Feature("home page", None, None, "GET /api/users/{user}/home"),
        Feature(
            "explain",
            lambda user, movie: graph.explain(user, f"id:{movie}"),
            "explain",
            "GET /api/users/{user}/movies/{movie}",
        ),
        Feature("predict", lambda user, movie: graph.predict(user, f"id:{movie}"), None, None),
        Feature(
            "similar",
            lambda _, movie: graph.similar(f"id:{movie}"),
            "similar_by_content",
            "GET /api/movies/{movie}/similar",
        ),
        Feature("movie", lambda _, movie: graph.movie(f"id:{movie}"), "movie", "GET /api/movies/{movie}"),
        Feature(
            "search",
            lambda _, movie: graph.search(f"story {movie}"),
            "find_movies",
            "GET /api/search?q=story+{movie}",
        ),
        Feature("history", lambda user, _: graph.history(user), "history", "GET /api/users/{user}/history"),
        Feature(
            "one's communities",
            lambda user, _: graph.communities_of(user),
            "my_communities",
            "GET /api/users/{user}/communities",
        ),
        Feature(
            "rate",
            lambda _, movie: graph.rate(WRITER, f"id:{movie}", 4),
            None,
            f"PUT /api/users/{WRITER}/ratings/{{movie}}",
        ),
    ]


def median_ms(call: Callable[[str, str], object], asked: list[tuple[str, str]]) -> float:
    return 1000 * median([timed(partial(call, *pair))[0] for pair in asked][WARM_UP:])


def by_cypher(graph: Graph, name: str, user: str, movie: str) -> object:
    values = {"userId": user, "movieId": movie, "text": f"story {movie}", "n": 10, "options": {}}
    return graph.session.database.read(graph.query_text(name), **values)


def by_http(client: Client, line: str, user: str, movie: str) -> object:
    method, path = line.format(user=user, movie=movie).split()
    return client.milliseconds(path, method, {"rating": 3} if method == "PUT" else None, may_be_empty=True)


def main(home: str) -> None:
    with Graph(home) as graph, served(this_version(home), "--no-rebuild") as (port, _):
        ids = (
            graph.query("MATCH (user:User) WHERE user.userId <> '1' RETURN user.userId AS id ORDER BY id"),
            graph.query("MATCH (m:Movie) WHERE m.popularity > 0 RETURN m.movieId AS id ORDER BY id"),
        )
        chance, rows = np.random.default_rng(0), []
        for feature in features(graph):
            picked = (
                chance.choice(table["id"].tolist(), WARM_UP + MEASURED, replace=False).tolist()
                for table in ids
            )
            asked = list(zip(*picked, strict=True))
            calls = {
                "Python": feature.python,
                "Cypher": feature.cypher and partial(by_cypher, graph, feature.cypher),
                "HTTP": feature.http and partial(by_http, Client(port), feature.http),
            }
            rows.append(
                {"feature": feature.name}
                | {way: median_ms(call, asked) for way, call in calls.items() if call}
            )
            print(rows[-1], file=sys.stderr, flush=True)
        graph.delete_user(WRITER)
    print_table(rows)


if __name__ == "__main__":
    main(sys.argv[1])
