"""Writes a data set's users, movies, genres and tags. Writing the same one again changes nothing."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from graphrec.store.database import Database


@dataclass
class Counts:
    added: int = 0
    changed: int = 0
    skipped: int = 0

    @property
    def written(self) -> int:
        return self.added + self.changed


def property_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows as property maps, without what is unknown or empty."""
    values = table.astype(object).where(table.notna(), None)
    columns = list(table.columns)
    return [
        {name: value for name, value in zip(columns, row, strict=True) if value is not None and value != []}
        for row in values.to_numpy().tolist()
    ]


def write_nodes(database: Database, label: str, key: str, table: pd.DataFrame) -> Counts:
    results = database.write_rows(
        f"""UNWIND $rows AS row
        WITH row, EXISTS {{ (:{label} {{{key}: row.{key}}}) }} AS known
        MERGE (node:{label} {{{key}: row.{key}}})
        WITH node, row, known
        WHERE NOT known OR any(name IN keys(row) WHERE node[name] IS NULL OR node[name] <> row[name])
        SET node += row
        RETURN count(CASE WHEN NOT known THEN 1 END) AS added,
               count(CASE WHEN known THEN 1 END) AS changed""",
        property_rows(table),
    )
    added, changed = (sum(result[name] for result in results) for name in ("added", "changed"))
    return Counts(added, changed, len(table) - added - changed)


def write_genres(database: Database, movies: pd.DataFrame) -> int:
    """Returns how many movie-genre links are new."""
    count = "RETURN COUNT { ()-[:IN_GENRE]->() }"
    before = database.value(count)
    database.write_rows(
        """UNWIND $rows AS row MATCH (movie:Movie {movieId: row.movieId})
        UNWIND row.genres AS name MERGE (genre:Genre {name: name}) MERGE (movie)-[:IN_GENRE]->(genre)""",
        property_rows(movies[["movieId", "genres"]]),
    )
    return database.value(count) - before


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


def read_conventions(database: Database) -> dict[str, Any]:
    """How earlier ratings files were read: the `likeValue` that stood for a like, and their `scale`."""
    rows = database.read("MATCH (graph:Graphrec) RETURN graph.likeValue AS likeValue, graph.scale AS scale")
    return rows[0] if rows else {"likeValue": None, "scale": None}


def write_conventions(database: Database, like_value: float | None, scale: str | None) -> None:
    database.write(
        """MATCH (graph:Graphrec)
        SET graph.likeValue = coalesce(graph.likeValue, $likeValue),
            graph.scale = coalesce($scale, graph.scale)""",
        likeValue=like_value,
        scale=scale,
    )
