"""Writes a data set's users, movies, genres and tags. Writing the same one again changes nothing."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from graphrec.frames import rows_of
from graphrec.store.database import Database
from graphrec_loader.dataset import STARS


@dataclass
class Counts:
    added: int = 0
    changed: int = 0
    skipped: int = 0

    @property
    def written(self) -> int:
        return self.added + self.changed

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.added + other.added, self.changed + other.changed, self.skipped + other.skipped)


def property_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows as property maps, without what is unknown or empty."""
    return [
        {name: value for name, value in row.items() if value is not None and value != []}
        for row in rows_of(table)
    ]


def write_users(database: Database, users: pd.DataFrame) -> Counts:
    return _counted(len(users), *_write_nodes(database, "User", "userId", users))


def write_movies(database: Database, movies: pd.DataFrame) -> Counts:
    added, changed = _write_nodes(database, "Movie", "movieId", movies.drop(columns="genres"))
    return _counted(len(movies), added, changed | (write_genres(database, movies) - added))


def write_genres(database: Database, movies: pd.DataFrame) -> set[str]:
    """Give each movie exactly its listed genres; an empty list says nothing. Returns the ids that changed."""
    results = database.write_rows(
        """UNWIND $rows AS row MATCH (movie:Movie {movieId: row.movieId})
        WITH movie, row.genres AS names, [(movie)-[:IN_GENRE]->(genre) | genre.name] AS stored
        WHERE size(names) <> size(stored) OR any(name IN names WHERE NOT name IN stored)
        CALL (movie, names) {
          MATCH (movie)-[link:IN_GENRE]->(genre) WHERE NOT genre.name IN names DELETE link
        }
        FOREACH (name IN names | MERGE (genre:Genre {name: name}) MERGE (movie)-[:IN_GENRE]->(genre))
        RETURN collect(movie.movieId) AS ids""",
        [row for row in property_rows(movies[["movieId", "genres"]]) if "genres" in row],
    )
    if results:
        database.write("MATCH (genre:Genre) WHERE NOT EXISTS { (genre)--() } DELETE genre")
    return {movie_id for result in results for movie_id in result["ids"]}


def _write_nodes(database: Database, label: str, key: str, table: pd.DataFrame) -> tuple[set[str], set[str]]:
    """Returns the ids that were added, and those that were changed."""
    results = database.write_rows(
        f"""UNWIND $rows AS row
        WITH row, EXISTS {{ (:{label} {{{key}: row.{key}}}) }} AS known
        MERGE (node:{label} {{{key}: row.{key}}})
        WITH node, row, known
        WHERE NOT known OR any(name IN keys(row) WHERE node[name] IS NULL OR node[name] <> row[name])
        SET node += row
        RETURN collect(CASE WHEN NOT known THEN row.{key} END) AS added,
               collect(CASE WHEN known THEN row.{key} END) AS changed""",
        property_rows(table),
    )
    added, changed = ({id for result in results for id in result[name]} for name in ("added", "changed"))
    return added, changed


def _counted(rows: int, added: set[str], changed: set[str]) -> Counts:
    return Counts(len(added), len(changed), rows - len(added) - len(changed))


def write_tags(database: Database, tags: pd.DataFrame) -> Counts:
    if tags.empty:
        return Counts()
    tags = tags[["userId", "movieId", "tag"]].astype(object)
    by_pair: dict[tuple[str, str], list[str]] = {}
    for user_id, movie_id, tag in tags.to_numpy().tolist():
        by_pair.setdefault((user_id, movie_id), []).append(tag)
    # A movie's count rises only with a tag that is new for its user, in the same transaction.
    results = database.write_rows(
        """UNWIND $rows AS row
        MATCH (user:User {userId: row[0]}), (movie:Movie {movieId: row[1]})
        MERGE (user)-[tagged:TAGGED]->(movie) ON CREATE SET tagged.tags = []
        WITH movie, tagged, [name IN row[2] WHERE NOT name IN tagged.tags] AS names WHERE names <> []
        SET tagged.tags = tagged.tags + names
        WITH movie, names UNWIND names AS name
        WITH movie, name, count(*) AS uses
        MERGE (tag:Tag {name: name})
        MERGE (movie)-[has:HAS_TAG]->(tag) SET has.count = coalesce(has.count, 0) + uses
        RETURN sum(uses) AS added""",
        [[*pair, names] for pair, names in by_pair.items()],
    )
    added = sum(result["added"] for result in results)
    return Counts(added, 0, len(tags) - added)


def count_ratings_of(database: Database, movie_ids: list[str]) -> tuple[int, int]:
    """How many ratings these movies have, and how many there are in all."""
    (row,) = database.read(
        """MATCH (movie:Movie) WHERE movie.movieId IN $movieIds
        WITH sum(COUNT { (movie)<-[:RATED]-() }) AS theirs RETURN theirs, COUNT { ()-[:RATED]->() } AS all""",
        movieIds=movie_ids,
    )
    return row["theirs"], row["all"]


def read_scale(database: Database) -> str | None:
    """The scale of the files so far: the latest that was not stars, else stars, or None if none had any."""
    return database.value("MATCH (graph:Graphrec) RETURN graph.scale")


def write_scale(database: Database, scale: str) -> None:
    database.write(
        "MATCH (graph:Graphrec) WHERE graph.scale IS NULL OR $scale <> $stars SET graph.scale = $scale",
        scale=scale,
        stars=STARS,
    )
