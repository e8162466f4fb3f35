"""What a person enters or deletes. It needs no job lock, counts at once, and outlives every reload."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from graphrec.errors import RefusedError
from graphrec.store.database import Database, Transaction

Kind = Literal["RATED", "WATCHED", "WANTS", "DISMISSED"]

# Writing to the metadata node and then the user makes writers queue in one order, and not deadlock.
COUNT_CHANGE = "MATCH (graph:Graphrec) SET graph.ratingsRevision = graph.ratingsRevision + $step"
LOCK_USER = "SET user.graphrecLocked = true REMOVE user.graphrecLocked"


@dataclass(frozen=True)
class Entry:
    movieId: str
    timestamp: int | None = None
    rating: float | None = None


def put_entries(
    database: Database, user_id: str, kind: Kind, entries: Sequence[Entry], *, adopted: bool
) -> None:
    """Create or replace a user's edges of one kind, creating the user if need be."""
    database.transaction(lambda transaction: write_entries(transaction, user_id, kind, entries, adopted))


def write_entries(
    transaction: Transaction, user_id: str, kind: Kind, entries: Sequence[Entry], adopted: bool
) -> None:
    _begin(transaction, user_id, kind, [entry.movieId for entry in entries], adopted)
    transaction.run(
        f"""MERGE (user:User {{userId: $userId}}) ON CREATE SET user.graphrecEntered = true
        {LOCK_USER}
        WITH user UNWIND $entries AS entry
        MATCH (movie:Movie {{movieId: entry.movieId}})
        MERGE (user)-[edge:{kind}]->(movie)
        SET edge = {{rating: entry.rating, timestamp: entry.timestamp, graphrecEntered: true}}""",
        userId=user_id,
        entries=[asdict(entry) for entry in entries],
    ).consume()


def remove_entries(
    database: Database, user_id: str, kind: Kind, movie_ids: Sequence[str], *, adopted: bool
) -> int:
    """Returns how many edges there were. They are remembered, so that a reload leaves them out."""
    memory, prefix = ("graphrecUnrated", "") if kind == "RATED" else ("graphrecUnmarked", f"{kind} ")

    def remove(transaction: Transaction) -> int:
        _begin(transaction, user_id, kind, movie_ids, adopted)
        result = transaction.run(
            f"""MATCH (user:User {{userId: $userId}}) {LOCK_USER}
            WITH user MATCH (user)-[edge:{kind}]->(movie:Movie) WHERE movie.movieId IN $movieIds
            DELETE edge
            WITH user, collect($prefix + movie.movieId) AS removed
            WHERE NOT $adopted OR user.graphrecEntered
            SET user.{memory} = [id IN coalesce(user.{memory}, []) WHERE NOT id IN removed] + removed""",
            userId=user_id,
            movieIds=list(movie_ids),
            prefix=prefix,
            adopted=adopted,
        )
        return result.consume().counters.relationships_deleted

    return database.transaction(remove)


def erase_user(database: Database, user_id: str, *, adopted: bool) -> None:
    """Delete a user with their ratings, lists and tags. A hash of the id stays, to keep reloads out."""

    def erase(transaction: Transaction) -> None:
        transaction.run(
            f"{COUNT_CHANGE} MERGE (:GraphrecErased {{idHash: $idHash}})", idHash=_hash(user_id), step=1
        )
        foreign = """MATCH (user:User {userId: $userId})
            WHERE user.graphrecEntered IS NULL
               OR EXISTS { (user)-[edge]-() WHERE coalesce(edge.graphrecEntered, edge.graphrecBuild) IS NULL }
            RETURN 1"""
        if adopted and transaction.run(foreign, userId=user_id).value():
            raise RefusedError(
                f'User "{user_id}" belongs to the adopted graph, so graphrec will not delete it.'
            )
        transaction.run(
            """MATCH (user:User {userId: $userId})
            CALL (user) {
              MATCH (user)-[tagged:TAGGED]->(:Movie)-[has:HAS_TAG]->(tag:Tag) WHERE tag.name IN tagged.tags
              SET has.count = has.count - 1
              WITH has, tag WHERE has.count = 0 AND has.keyword IS NULL DELETE has
              WITH DISTINCT tag WHERE NOT EXISTS { (tag)--() } DELETE tag
            }
            DETACH DELETE user""",
            userId=user_id,
        ).consume()

    database.transaction(erase)


def erased_among(database: Database, user_ids: Iterable[str]) -> list[str]:
    hashes = set(database.value("MATCH (erased:GraphrecErased) RETURN collect(erased.idHash)"))
    return [user_id for user_id in user_ids if _hash(user_id) in hashes] if hashes else []


def _begin(
    transaction: Transaction, user_id: str, kind: Kind, movie_ids: Sequence[str], adopted: bool
) -> None:
    # Only ratings are an input of the derived parts, but every writer takes the same lock.
    transaction.run(COUNT_CHANGE, step=int(kind == "RATED"))
    if adopted:
        foreign = transaction.run(
            f"""MATCH (:User {{userId: $userId}})-[edge:{kind}]->(movie:Movie)
            WHERE movie.movieId IN $movieIds AND edge.graphrecEntered IS NULL RETURN movie.title""",
            userId=user_id,
            movieIds=list(movie_ids),
        ).value()
        if foreign:
            raise RefusedError(
                f'The {kind} edge from user "{user_id}" to {foreign[0]} belongs to the adopted graph, '
                "so graphrec will not change it."
            )


def _hash(user_id: str) -> str:
    return hashlib.sha256(user_id.encode()).hexdigest()
