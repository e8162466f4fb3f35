"""Asks whether a job is running, without queueing behind it."""

from graphrec.errors import ServerError
from graphrec.store.database import Database

PATIENCE_SECONDS = 0.5


def is_job_lock_free(database: Database) -> bool:
    """Neo4j has no way to try a lock, so this asks for it in a transaction that soon times out."""
    try:
        with (
            database.session(write=True) as session,
            session.begin_transaction(timeout=PATIENCE_SECONDS) as transaction,
        ):
            transaction.run("MATCH (lock:GraphrecLock {name: 'job'}) SET lock.held = true").consume()
            transaction.rollback()
    except ServerError:
        return False
    return True
