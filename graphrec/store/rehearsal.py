"""Has Neo4j plan the queries that store a rating, so that the first real one does not wait for that."""

from collections.abc import Callable
from uuid import uuid4

from graphrec.store.database import Database, Result, Transaction
from graphrec.store.entries import Entry, put_entries, remove_entries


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


def rehearse_entries(database: Database, movie_id: str, *, adopted: bool) -> None:
    """Nothing is committed."""
    stage, nobody = _RolledBack(database), str(uuid4())
    for kind in ("RATED", "WATCHED", "WANTS", "DISMISSED"):
        put_entries(
            stage, nobody, kind, [Entry(movie_id, 0, 5.0 if kind == "RATED" else None)], adopted=adopted
        )
        remove_entries(stage, nobody, kind, [movie_id], adopted=adopted)
