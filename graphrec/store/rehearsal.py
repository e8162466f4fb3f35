"""Has Neo4j plan the queries that a warm-up cannot reach, so that no first request waits for a plan."""

from collections.abc import Callable
from uuid import uuid4

from graphrec.store.database import Database, Result, Transaction
from graphrec.store.entries import Entry, put_entries, remove_entries
from graphrec.store.queries import shipped

_METHODS = ("items", "content", "neighbours", "community", "popular")
_PERSONAL = (*(f"recommend_{method}" for method in _METHODS), "history", "explain", "my_communities")


class _RolledBack(Database):
    def __init__(self, database: Database) -> None:
        vars(self).update(vars(database))

    def transaction(self, work: Callable[[Transaction], Result]) -> Result:
        with self.session(write=True) as session:
            transaction = session.begin_transaction()
            try:
                return work(transaction)  # type: ignore[arg-type]
            finally:
                transaction.close()


def rehearse_reads(database: Database) -> None:
    """Neo4j plans a query apart for ids of 1 character, of 2 to 10, and of 11 to 100 (a visitor's)."""
    for name, user_id in [("recommend_items", "?"), *((name, str(uuid4())) for name in _PERSONAL)]:
        query = shipped(name)
        database.read(query.text, **query.examples | {"userId": user_id})


def rehearse_entries(database: Database, movie_id: str, *, adopted: bool) -> None:
    """Nothing is committed."""
    stage, nobody = _RolledBack(database), str(uuid4())
    for kind in ("RATED", "WATCHED", "WANTS", "DISMISSED"):
        put_entries(
            stage, nobody, kind, [Entry(movie_id, 0, 5.0 if kind == "RATED" else None)], adopted=adopted
        )
        remove_entries(stage, nobody, kind, [movie_id], adopted=adopted)
