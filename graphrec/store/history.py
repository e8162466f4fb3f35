"""Writes one person's imported history, without undoing anything that they did since."""

from collections.abc import Mapping, Sequence
from typing import Any

from graphrec.store.database import Database, Transaction
from graphrec.store.entries import COUNT_CHANGE, LOCK_USER, Entry, Kind, write_entries


def import_history(
    database: Database, user_id: str, entries: Mapping[Kind, Sequence[Entry]], *, adopted: bool
) -> set[tuple[Kind, str]]:
    """Write what is new or newer, all or nothing. Returns the kind and movie of each written entry."""

    def write(transaction: Transaction) -> set[tuple[Kind, str]]:
        transaction.run(COUNT_CHANGE, step=0)
        stored = _lock_and_read(transaction, user_id, adopted)
        written: set[tuple[Kind, str]] = set()
        for kind, incoming in entries.items():
            if new := [entry for entry in incoming if _is_news(entry, stored.get((kind, entry.movieId)))]:
                write_entries(transaction, user_id, kind, new, adopted)
                written.update((kind, entry.movieId) for entry in new)
        return written

    return database.transaction(write)


def _lock_and_read(transaction: Transaction, user_id: str, adopted: bool) -> dict[tuple[str, str], list[Any]]:
    """By kind and movie: the stars, the time, and whether no import may change it."""
    records = transaction.run(
        f"""MATCH (user:User {{userId: $userId}}) {LOCK_USER}
        WITH user UNWIND
          [id IN coalesce(user.graphrecUnrated, []) | ['RATED', id, null, null, true]]
          + [mark IN coalesce(user.graphrecUnmarked, [])
             | [split(mark, ' ')[0], substring(mark, size(split(mark, ' ')[0]) + 1), null, null, true]]
          + [(user)-[edge:RATED|WATCHED|WANTS|DISMISSED]->(movie:Movie)
             | [type(edge), movie.movieId, edge.rating, edge.timestamp,
                $adopted AND edge.graphrecEntered IS NULL]]
          AS row
        RETURN row""",
        userId=user_id,
        adopted=adopted,
    )
    return {(kind, movie_id): facts for kind, movie_id, *facts in records.value()}


def _is_news(entry: Entry, stored: list[Any] | None) -> bool:
    if stored is None:
        return True
    stars, time, fixed = stored
    if fixed or (entry.rating, entry.timestamp) == (stars, time):
        return False
    return time is None or (entry.timestamp is not None and entry.timestamp >= time)
