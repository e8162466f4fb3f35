"""Reads the graph out whole, for people to take elsewhere."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from tqdm import tqdm

from graphrec.store.database import Database
from graphrec.store.reading.export import RATING_KIND, typed_table
from graphrec.store.state import Part
from graphrec_loader.dataset import RATING_KINDS

RATING_TYPES = {
    "userId": "str",
    "movieId": "str",
    "rating": "float64",
    "timestamp": "Int64",
    "originalRating": "float64",
}
_ROWS_AT_ONCE = 500_000


def rating_parts(database: Database) -> Iterator[pd.DataFrame]:
    """Every rating, by user and movie, in one or more parts of bounded size.

    Where some are not stars that a person gave, the column `ratingKind` says what each is.
    """
    has_kinds = database.value("RETURN EXISTS { ()-[:RATED {implicit: true}]->() }")
    types = RATING_TYPES | ({"ratingKind": "str"} if has_kinds else {})
    records = database.stream(
        f"""MATCH (user:User) WITH user ORDER BY user.userId
        CALL (user) {{
          MATCH (user)-[rated:RATED]->(movie:Movie)
          WITH rated, movie.movieId AS movieId ORDER BY movieId, rated.rating
          RETURN collect(movieId) AS movieIds, collect(rated) AS edges
        }}
        RETURN user.userId, movieIds, [rated IN edges | coalesce(rated.rating, 5.0)],
               [rated IN edges | toIntegerOrNull(rated.timestamp)],
               [rated IN edges | toFloatOrNull(rated.originalRating)],
               [rated IN edges WHERE $hasKinds | $kinds[{RATING_KIND}]]""",
        hasKinds=has_kinds,
        kinds=list(RATING_KINDS),
    )
    columns: list[list[Any]] = [[] for _ in types]
    for user_id, *ratings in tqdm(records, "Reading", unit=" users", delay=2, disable=None):
        for column, more in zip(columns, [[user_id] * len(ratings[0]), *ratings], strict=False):
            column += more
        if len(columns[0]) >= _ROWS_AT_ONCE:
            yield _rating_table(types, columns)
            columns = [[] for _ in types]
    yield _rating_table(types, columns)


def _rating_table(types: dict[str, str], columns: list[list[Any]]) -> pd.DataFrame:
    typed = zip(types.items(), columns, strict=True)
    return pd.DataFrame({name: pd.Series(column, dtype=kind) for (name, kind), column in typed})


def user_table(database: Database) -> pd.DataFrame:
    rows = database.value(
        """MATCH (user:User) WITH user ORDER BY user.userId
        RETURN collect([user.userId, user.name, toIntegerOrNull(user.age), user.gender, user.occupation])"""
    )
    return typed_table(rows, userId="str", name="str", age="Int64", gender="str", occupation="str")


def membership_table(database: Database, parts: list[Part]) -> pd.DataFrame:
    records = database.stream(
        """MATCH (community:Community) WHERE community.graphrecBuild IN $builds
        RETURN community.grouping AS grouping, community.community AS number, community.label, COLLECT {
          MATCH (community)<-[edge:MEMBER_OF|CLOSEST_TO]-(user)
          RETURN [user.userId, CASE WHEN edge:MEMBER_OF THEN 'member' ELSE 'closest' END] ORDER BY user.userId
        } ORDER BY grouping, number""",
        builds=[part.build for part in parts],
    )
    rows = [(*community, *user) for *community, users in records for user in users]
    types = {"grouping": "str", "community": "int64", "label": "str", "userId": "str", "membership": "str"}
    return typed_table(rows, **types)
