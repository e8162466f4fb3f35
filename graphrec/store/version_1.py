"""The steps from format 1 to format 2. `graphrec.migrations` runs them."""

import time
from functools import partial

import numpy as np
from numpy.typing import NDArray

from graphrec.store.builds import Build, delete_matching
from graphrec.store.database import Database, Transaction
from graphrec.store.edges import Nodes
from graphrec.store.state import State
from graphrec.store.trends import write_trends

_CONTENT_WEIGHT = 10.0
"""Format 1's queries counted a RESEMBLES edge as this many times the weight of the prior."""


def read_popularity(database: Database, state: State) -> tuple[list[str], NDArray, NDArray]:
    """The listed movies' ids, priors and likes. An adopted graph may have a `popularity` of its own."""
    rows = database.value(
        """MATCH (movie:Movie) WHERE movie.graphrecPrior IS NOT NULL
        RETURN collect([movie.movieId, movie.graphrecPrior,
          CASE WHEN $isOurs THEN coalesce(movie.popularity, 0)
               ELSE COUNT { (movie)<-[rated:RATED]-() WHERE coalesce(rated.rating, 5.0) >= 4 } END])""",
        isOurs="Movie.popularity" not in state.foreign_properties,
    )
    return [row[0] for row in rows], np.array([row[1] for row in rows]), np.array([row[2] for row in rows])


def write_standings(database: Database, movie_ids: list[str], standings: list[str]) -> None:
    database.write_rows(
        "UNWIND $rows AS row MATCH (movie:Movie {movieId: row[0]}) SET movie.graphrecStanding = row[1]",
        list(zip(movie_ids, standings, strict=True)),
    )


def add_trends(database: Database, state: State, movie_ids: list[str]) -> None:
    """Those of an archive, so that lists stay as they were. They are marked stale, for `build`."""
    if "items" in state.parts:
        build = Build(database, state.foreign_properties)
        write_trends(database, build, Nodes.movies(movie_ids), None, [])
        build.for_queries["live"] = False
        build.switch("trending", "trending", {"as_of": None}, {"ratings": -1})


def store_content_fallback(database: Database, state: State) -> None:
    """Format 1 followed RESEMBLES edges from a movie that nobody else had rated. Copy them to SUGGESTS."""
    if not {"items", "content"} <= state.parts.keys():
        return
    items = state.parts["items"]
    database.write_in_transactions(
        """MATCH (source:Movie) WHERE COUNT { (source)<-[:RATED]-() } <= 1
        CALL (source) {
          CALL (source) { MATCH (source)-[old:SUGGESTS {graphrecBuild: $items}]->() DELETE old }
          MATCH (source)-[edge:RESEMBLES {graphrecBuild: $content}]->(movie)
          CREATE (source)-[:SUGGESTS {graphrecBuild: $items, weight: $scale * edge.score,
                                      byContent: true}]->(movie)
        } IN TRANSACTIONS OF 500 ROWS""",
        items=items.build,
        content=state.parts["content"].build,
        scale=_CONTENT_WEIGHT * items.for_queries["mix"],
    )


def repair_loaded_data(database: Database, state: State) -> None:
    """Format 1 let in times in the future and spaces around a user's id, and left a scale of stars unsaid."""
    if state.adopted:
        return
    database.write(
        """MATCH (graph:Graphrec)
        SET graph.scale = coalesce(graph.scale, CASE WHEN any(source IN graph.sources WHERE
          source STARTS WITH 'ml-' OR (source = 'ratings' AND graph.likeValue IS NULL)) THEN '0.5:5' END)
        REMOVE graph.likeValue"""
    )
    database.write_in_transactions(
        """MATCH ()-[entry:RATED|WATCHED|WANTS|DISMISSED]->() WHERE entry.timestamp > $tomorrow
        CALL (entry) { REMOVE entry.timestamp } IN TRANSACTIONS""",
        tomorrow=int(time.time()) + 86_400,
    )
    padded = "MATCH (user:User) WHERE user.userId <> trim(user.userId) RETURN collect(user.userId)"
    for user_id in sorted(database.value(padded)):
        database.transaction(partial(_move_entries, old_id=user_id))


def _move_entries(transaction: Transaction, old_id: str) -> None:
    """Give a user's entries to the id without spaces. Where both have one for a movie, the later stays."""
    transaction.run(
        """MATCH (old:User {userId: $oldId})
        MERGE (user:User {userId: $newId}) ON CREATE SET user += old {.*, userId: $newId}
        WITH old, user
        CALL (old, user) {
          MATCH (old)-[entry:RATED|WATCHED|WANTS|DISMISSED|TAGGED]->(movie)
          OPTIONAL MATCH (user)-[rival]->(movie) WHERE type(rival) = type(entry)
          WITH * WHERE rival IS NULL OR coalesce(rival.timestamp, 0) < entry.timestamp
          DELETE rival
          CREATE (user)-[moved:$(type(entry))]->(movie) SET moved = properties(entry)
        }
        DETACH DELETE old""",
        oldId=old_id,
        newId=old_id.strip(),
    ).consume()


def remove_packed_edges(database: Database) -> None:
    delete_matching(database, "()-[old:GRAPHREC_ROW]->()")
    database.write("DROP INDEX graphrec_row IF EXISTS")
