"""Reads the graph out whole, for people to take elsewhere."""

from collections.abc import Iterator

import pandas as pd

from graphrec.store.database import Database
from graphrec.store.export import typed_table
from graphrec.store.state import Part

RATING_TYPES = {
    "userId": "str",
    "movieId": "str",
    "rating": "float64",
    "timestamp": "Int64",
    "originalRating": "float64",
}
_ROWS_AT_ONCE = 500_000


def rating_parts(database: Database) -> Iterator[pd.DataFrame]:
    """Every rating, by user and movie, in one or more parts of bounded size."""
    records = database.stream(
        """MATCH (user:User) WITH user ORDER BY user.userId
        RETURN user.userId, COLLECT {
          MATCH (user)-[rated:RATED]->(movie:Movie)
          RETURN [movie.movieId, coalesce(rated.rating, 5.0), toIntegerOrNull(rated.timestamp),
                  toFloatOrNull(rated.originalRating)]
          ORDER BY movie.movieId, rated.rating
        }"""
    )
    rows: list[tuple] = []
    for user_id, ratings in records:
        rows += [(user_id, *rating) for rating in ratings]
        if len(rows) >= _ROWS_AT_ONCE:
            yield typed_table(rows, **RATING_TYPES)
            rows = []
    yield typed_table(rows, **RATING_TYPES)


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
