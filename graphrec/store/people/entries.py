"""What a person enters or deletes. It needs no job lock, counts at once, and outlives every reload."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Literal

from graphrec.errors import RefusedError
from graphrec.store.database import Database, Transaction
from graphrec.store.latest_likes import Pair, journal
from graphrec.store.loading.strength import STARS_OF_SEEN
from graphrec.store.state import RESETTING

Kind = Literal["RATED", "WATCHED", "WANTS", "DISMISSED"]

# Writing to the metadata node and then the user makes writers queue in one order, and not deadlock.
COUNT_CHANGE = "MATCH (graph:Graphrec) SET graph.ratingsRevision = graph.ratingsRevision + $step"
LOCK_USER = "SET user.graphrecLocked = true REMOVE user.graphrecLocked"


@dataclass(frozen=True)
class Entry:
    movieId: str
    timestamp: int | None = None
    rating: float | None = None
    implicit: bool | None = None
    """True for a like or dislike, whose stars nobody gave."""


def put_entries(
    database: Database, user_id: str, kind: Kind, entries: Sequence[Entry], *, adopted: bool
) -> None:
    """Create or replace a user's edges of one kind, creating the user if need be."""
    database.transaction(lambda transaction: write_entries(transaction, user_id, kind, entries, adopted))


def write_entries(
    transaction: Transaction, user_id: str, kind: Kind, entries: Sequence[Entry], adopted: bool
) -> None:
    with _changing(transaction, user_id, kind, [entry.movieId for entry in entries], adopted):
        transaction.run(
            f"""MERGE (user:User {{userId: $userId}}) ON CREATE SET user.graphrecEntered = true
            {LOCK_USER}
            WITH user UNWIND $entries AS entry
            MATCH (movie:Movie {{movieId: entry.movieId}})
            MERGE (user)-[edge:{kind}]->(movie)
            SET edge = {{rating: entry.rating, timestamp: entry.timestamp, implicit: entry.implicit,
                        graphrecEntered: true}}""",
            userId=user_id,
            entries=[asdict(entry) for entry in entries],
        ).consume()
        if kind == "WATCHED" and not adopted:
            _infer_ratings(transaction, user_id, entries)


def _infer_ratings(transaction: Transaction, user_id: str, watched: Sequence[Entry]) -> None:
    """Every method reads taste from RATED edges, so a watched film that has none gets a weak one."""
    result = transaction.run(
        """MATCH (user:User {userId: $userId}) UNWIND $entries AS entry
        MATCH (movie:Movie {movieId: entry.movieId})
        WHERE NOT movie.movieId IN coalesce(user.graphrecUnrated, [])
        MERGE (user)-[rated:RATED]->(movie)
        ON CREATE SET rated = {rating: $stars, timestamp: entry.timestamp, implicit: true, inferred: true}""",
        userId=user_id,
        entries=[asdict(entry) for entry in watched],
        stars=STARS_OF_SEEN,
    )
    transaction.run(COUNT_CHANGE, step=result.consume().counters.relationships_created).consume()


def remove_entries(
    database: Database, user_id: str, kind: Kind, movie_ids: Sequence[str], *, adopted: bool
) -> int:
    """Returns how many edges there were. They are remembered, so that a reload leaves them out."""
    memory, prefix = ("graphrecUnrated", "") if kind == "RATED" else ("graphrecUnmarked", f"{kind} ")

    def remove(transaction: Transaction) -> int:
        with _changing(transaction, user_id, kind, movie_ids, adopted):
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
            removed = result.consume().counters.relationships_deleted
            if kind == "WATCHED" and not adopted:
                removed += _remove_viewing(transaction, user_id, movie_ids)
            return removed

    return database.transaction(remove)


def _remove_viewing(transaction: Transaction, user_id: str, movie_ids: Sequence[str]) -> int:
    """A history shows an inferred rating as "watched". If events made it, they must not make it again."""
    result = transaction.run(
        """MATCH (user:User {userId: $userId})-[rated:RATED {inferred: true}]->(movie:Movie)
        WHERE movie.movieId IN $movieIds
        WITH user, rated, movie, coalesce(rated.progress, rated.plays) IS NOT NULL AS isFromEvents
        DELETE rated
        WITH user, movie WHERE isFromEvents
        WITH user, collect(movie.movieId) AS removed
        SET user.graphrecUnrated = coalesce(user.graphrecUnrated, []) + removed""",
        userId=user_id,
        movieIds=list(movie_ids),
    )
    removed = result.consume().counters.relationships_deleted
    transaction.run(COUNT_CHANGE, step=removed).consume()
    return removed


def lock_for_entries(transaction: Transaction, step: int = 0) -> tuple[int, int] | None:
    """Queue behind every other writer that holds no job lock, and count `step` changes to the ratings.

    If the graph keeps a journal, this returns the ratings' revision and count as they were before.
    """
    transaction.run(COUNT_CHANGE, step=step)
    # Asked once the lock is held: a reset may have deleted the metadata while this waited for it.
    graph = transaction.run(
        """MATCH (graph:Graphrec) RETURN graph.loading AS loading, graph.ratingsRevision AS revision,
        graph.journalUntil AS until, COUNT { ()-[:RATED]->() } AS count"""
    ).single()
    if not graph or graph["loading"] == RESETTING:
        raise RefusedError("The graph is being reset, so nothing was stored.")
    return (graph["revision"] - step, graph["count"]) if graph["until"] else None


@contextmanager
def journalled(transaction: Transaction, pairs: Sequence[Pair], step: int = 0) -> Iterator[None]:
    """`lock_for_entries`, for a writer that changes the ratings of no pairs but these."""
    before = lock_for_entries(transaction, step)
    yield
    if before:
        journal(transaction, pairs, *before)


@contextmanager
def _changing(
    transaction: Transaction, user_id: str, kind: Kind, movie_ids: Sequence[str], adopted: bool
) -> Iterator[None]:
    # Only ratings are an input of the derived parts, but every writer takes the same lock.
    with journalled(transaction, [(user_id, movie_id) for movie_id in movie_ids], step=int(kind == "RATED")):
        if adopted:
            _refuse_foreign_edges(transaction, user_id, kind, movie_ids)
        yield


def _refuse_foreign_edges(
    transaction: Transaction, user_id: str, kind: Kind, movie_ids: Sequence[str]
) -> None:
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
