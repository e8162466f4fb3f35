"""Reads the likes that trends are made from, and stores each movie's trend and profile."""

from typing import Any

from graphrec.store.builds import Build
from graphrec.store.database import Database
from graphrec.store.edges import Nodes
from graphrec.store.listing import settled_at_switch
from graphrec.visitors import PREFIX


def latest_likes(database: Database, since: int, until: int, most: int) -> list[list[Any]]:
    """Lists of the user ids, movie ids and times of the latest likes, other than visitors'."""
    return database.value(
        """MATCH (user:User)-[rated:RATED]->(movie:Movie)
        WITH user, rated, movie, coalesce(toIntegerOrNull(rated.timestamp), 0) AS time
        WHERE $since <= time <= $until AND coalesce(rated.rating, 5.0) >= 4
          AND NOT user.userId STARTS WITH $visitor
        WITH user, movie, time ORDER BY time DESC LIMIT $most
        RETURN [collect(user.userId), collect(movie.movieId), collect(time)]""",
        since=since,
        until=until,
        most=most,
        visitor=PREFIX,
    )


def rated_only_after(database: Database, moment: int) -> list[str]:
    """The movies that have ratings, and had none at some moment."""
    return database.value(
        """MATCH (movie:Movie) WHERE EXISTS { (movie)<-[:RATED]-() } AND NOT EXISTS {
          (movie)<-[rated:RATED]-() WHERE coalesce(toIntegerOrNull(rated.timestamp), 0) <= $moment
        }
        RETURN collect(movie.movieId)""",
        moment=moment,
    )


def read_trends(database: Database) -> list[list[Any]]:
    """Lists of the movies' ids, their trends (NaN if not listed), whether each is called trending, and
    their profiles (empty if there is none).
    """
    # With no WHERE, this does not use the index, which can repeat or skip a movie just after new trends.
    return database.value(
        """MATCH (movie:Movie)
        RETURN [collect(movie.movieId), collect(coalesce(movie.graphrecTrend, NaN)),
                collect(coalesce(movie.graphrecTrending, false)),
                collect(coalesce(movie.graphrecProfile, []))]"""
    )


def write_trends(
    database: Database,
    build: Build,
    movies: Nodes,
    trends: list[float] | None,
    trending: list[str],
    profiles: list[list[float]] | None = None,
) -> None:
    """Without `trends`, as in an archive, each movie's trend is its prior. Only a listed movie has one."""
    database.write(
        "CREATE INDEX graphrec_Movie_graphrecTrend IF NOT EXISTS FOR (n:Movie) ON (n.graphrecTrend)"
    )
    database.read("CALL db.awaitIndex('graphrec_Movie_graphrecTrend', 600)")
    with settled_at_switch(build):
        build.at_switch(
            f"""UNWIND range(0, size($ids) - 1) AS i WITH i, $ids[i] AS id MATCH {movies.pattern}
            SET node.graphrecTrend = CASE WHEN node.graphrecPrior >= 0
                                          THEN coalesce($trends[i], node.graphrecPrior) END,
                node.graphrecTrending = CASE WHEN id IN $trending THEN true END,
                node.graphrecProfile = $profiles[i]""",
            ids=movies.ids.tolist(),
            trends=trends,
            trending=trending,
            profiles=profiles,
        )
