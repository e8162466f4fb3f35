"""One job writes at a time."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from graphrec.store.database import Database

log = logging.getLogger("graphrec")


@contextmanager
def job_lock(database: Database) -> Iterator[None]:
    """Hold a write lock in a transaction that is never committed.

    Neo4j drops the lock with the connection, so a killed job does not block the next, on any machine.
    """
    with database.session(write=True) as session:
        transaction = session.begin_transaction(timeout=0)
        with noting_a_wait():
            transaction.run("MERGE (lock:GraphrecLock {name: 'job'}) SET lock.held = true").consume()
        yield


@contextmanager
def noting_a_wait() -> Iterator[None]:
    notice = threading.Timer(3, log.info, ["Waiting for another graphrec job on this graph to finish."])
    notice.daemon = True
    notice.start()
    try:
        yield
    finally:
        notice.cancel()
