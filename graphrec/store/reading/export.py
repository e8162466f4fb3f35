"""Reads the graph out as tables and matrices."""

from array import array
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from graphrec.store.database import Database
from graphrec.store.ownership import KEYS
from graphrec.store.retry import retried
from graphrec.store.state import Part

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Ends = tuple[str, pd.Index]
"""The label of the nodes at one end of some edges, and their ids."""
NODE_KEYS = KEYS | {"Community": "community", "Audience": "label"}
RATING_KIND = "CASE WHEN rated.implicit THEN CASE WHEN rated.inferred THEN 2 ELSE 1 END ELSE 0 END"
"""Cypher for the kind of the edge `rated`, as algorithms/ratings.py numbers them. Only an implicit rating
can be inferred, so most ratings cost one look-up."""


@retried
def export_ratings(
    database: Database, user_ids: list[str] | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ratings and the users, in the columns of a loaded `Dataset`, and each rating's `kind`.

    The movieId is missing where someone else's graph has a rating of something other than a movie.
    """
    # A record per user, not per rating: the driver's cost is per record. id() is deprecated, but it is on the
    # edge, whereas reading the movieId of each rating takes as long as all the rest.
    records = database.stream(
        f"""MATCH (user:User) WHERE $userIds IS NULL OR user.userId IN $userIds
        CALL (user) {{
          MATCH (user)-[rated:RATED]->(movie)
          RETURN collect(id(movie)) AS movies, collect(coalesce(rated.rating, 5.0)) AS stars,
                 collect(coalesce(toIntegerOrNull(rated.timestamp), 0)) AS times,
                 collect({RATING_KIND}) AS kinds
        }}
        RETURN user.userId, toIntegerOrNull(user.age), user.gender, user.occupation,
               movies, stars, times, kinds""",
        userIds=user_ids,
    )
    users, lengths, movies, stars, times, kinds = [], [], array("q"), array("f"), array("q"), array("b")
    for *user, user_movies, user_stars, user_times, user_kinds in tqdm(
        records, "Reading", unit=" users", delay=2, disable=None
    ):
        users.append(user)
        lengths.append(len(user_movies))
        movies.fromlist(user_movies)
        stars.fromlist(user_stars)
        times.fromlist(user_times)
        kinds.fromlist(user_kinds)
    user_table = typed_table(users, userId="str", age="Int64", gender="str", occupation="str")
    known = database.value("MATCH (movie:Movie) RETURN collect([id(movie), movie.movieId])")
    movie_table = typed_table(known, node="int64", movieId="str")
    places = pd.Index(movie_table["node"]).get_indexer(np.asarray(movies))
    seconds = np.asarray(times)
    ratings = {
        "userId": pd.Categorical.from_codes(np.repeat(np.arange(len(users)), lengths), user_table["userId"]),
        "movieId": pd.Categorical(movie_table["movieId"]).take(places, allow_fill=True),
        "rating": np.asarray(stars),
        "timestamp": pd.arrays.IntegerArray(seconds, seconds == 0),
        "kind": np.asarray(kinds),
    }
    return pd.DataFrame(ratings, copy=False), user_table


def count_ratings_by_user(database: Database) -> pd.Series:
    """Indexed by userId, in sorted order."""
    rows = database.value("MATCH (user:User) RETURN collect([user.userId, COUNT { (user)-[:RATED]->() }])")
    return typed_table(rows, userId="str", count="int64").set_index("userId")["count"].sort_index()


def latest_of_each_pair(ratings: pd.DataFrame) -> pd.DataFrame:
    """Someone else's graph may hold a rating twice. The later one counts, or else the higher."""
    pair = ["userId", "movieId"]
    repeated = ratings[ratings.duplicated(pair, keep=False)]
    repeated = repeated.sort_values(["timestamp", "rating"], na_position="first")
    return ratings.drop(repeated.index[repeated.duplicated(pair, keep="last")])


def export_users(database: Database) -> pd.DataFrame:
    """The users who have some demographics."""
    rows = database.value(
        """MATCH (user:User) WHERE coalesce(user.age, user.gender, user.occupation) IS NOT NULL
        WITH user ORDER BY user.userId
        RETURN collect([user.userId, toIntegerOrNull(user.age), user.gender, user.occupation])"""
    )
    return typed_table(rows, userId="str", age="Int64", gender="str", occupation="str")


def export_movies(database: Database, *, genres: bool = True) -> pd.DataFrame:
    rows = database.value(
        """MATCH (movie:Movie)
        RETURN collect([
          movie.movieId, toStringOrNull(movie.title), toIntegerOrNull(movie.year),
          coalesce(movie.otherTitles, []), toStringOrNull(movie.imdbId), toStringOrNull(movie.tmdbId),
          movie.graphrecPrior, movie.graphrecSameAs, movie.graphrecStanding,
          toIntegerOrNull(movie.availableFrom),
          CASE WHEN $genres THEN [(movie)-[:IN_GENRE]->(genre:Genre) | genre.name] ELSE [] END])""",
        genres=genres,
    )
    for row in rows:
        row[-1].sort()
    return typed_table(
        rows,
        **{"movieId": "str", "title": "str", "year": "Int64", "otherTitles": "object", "imdbId": "str"},
        **{"tmdbId": "str", "popularity": "float64", "sameAs": "str", "standing": "str"},
        **{"availableFrom": "float64", "genres": "object"},
    )


def export_edges(
    database: Database, kind: str, part: Part | None, sources: Ends, targets: Ends, value: str | None = None
) -> csr_array:
    """A part's edges (or without a part, all) between two labels, as a matrix over the given ids."""
    return export_edges_with(database, kind, part, sources, targets, value)[0]


@retried
def export_edges_with(
    database: Database,
    kind: str,
    part: Part | None,
    sources: Ends,
    targets: Ends,
    value: str | None,
    **more: Any,
) -> tuple[csr_array, dict[str, NDArray]]:
    """`export_edges`, and `more` properties beside its entries. Each comes with its value if missing."""
    (source_label, source_ids), (target_label, target_ids) = sources, targets
    properties = [f"coalesce(edge.{value}, 0.0)" if value else "1.0"]
    properties += [f"coalesce(edge.{name}, $missing.{name})" for name in more]
    records = database.stream(
        f"""MATCH (source:{source_label})
        CALL (source) {{
          MATCH (source)-[edge:{kind}]->(target:{target_label})
          WHERE $build IS NULL OR edge.graphrecBuild = $build
          RETURN collect(target.{NODE_KEYS[target_label]}) AS targets,
                 [{", ".join(f"collect({property})" for property in properties)}] AS properties
        }}
        WITH * WHERE targets <> []
        RETURN source.{NODE_KEYS[source_label]}, targets, properties""",
        build=part and part.build,
        missing=more,
    )
    column_of = {target: column for column, target in enumerate(target_ids.tolist())}
    found_sources, lengths, columns, values = [], [], array("i"), [array("d") for _ in properties]
    for source, row_targets, row_values in records:
        found_sources.append(source)
        lengths.append(len(row_targets))
        columns.fromlist([column_of.get(target, -1) for target in row_targets])
        for all_values, some in zip(values, row_values, strict=True):
            all_values.fromlist(some)
    rows = np.repeat(source_ids.get_indexer(found_sources), lengths)
    shape = len(source_ids), len(target_ids)
    matrix, order = edge_matrix(rows, np.asarray(columns), np.asarray(values[0]), shape)
    others = zip(more.items(), values[1:], strict=True)
    return matrix, {name: np.asarray(found)[order].astype(type(missing)) for (name, missing), found in others}


def edge_matrix(
    rows: NDArray, columns: NDArray, values: NDArray, shape: tuple[int, int]
) -> tuple[csr_array, NDArray]:
    """The matrix of those edges that have no end at -1, and for each of its entries the edge's position."""
    from scipy.sparse import csr_array

    known = np.flatnonzero((rows >= 0) & (columns >= 0))
    order = known[np.argsort(rows[known].astype(np.int64) * shape[1] + columns[known], kind="stable")]
    starts = np.searchsorted(rows[order], np.arange(shape[0] + 1)).astype(np.int32)
    return csr_array((values[order], columns[order].astype(np.int32), starts), shape=shape), order


def typed_table(rows: list, **types: str) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(types), dtype=object).astype(types)
