"""One job writes at a time, and a replaced build waits for its readers."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from neo4j import exceptions

from graphrec.errors import ServerError
from graphrec.store.backups.staged import discard_staged
from graphrec.store.database import Database

log = logging.getLogger("graphrec")
LONGEST_READ_SECONDS = 60
UNSEEN_READ_SECONDS = 10


@contextmanager
def job_lock(database: Database) -> Iterator[None]:
    with _holding(database, "MERGE (lock:GraphrecLock {name: 'job'}) SET lock.held = true"):
        # No job may mistake what a killed restore had staged for a part of the graph.
        discard_staged(database)
        yield


def entries_paused(database: Database) -> AbstractContextManager[None]:
    """Whoever rates or marks a movie writes to the metadata first, and so waits."""
    return _holding(database, "MATCH (graph:Graphrec) SET graph.paused = true")


@contextmanager
def _holding(database: Database, write: str) -> Iterator[None]:
    """Hold a write lock in a transaction that is never committed.

    Neo4j drops the lock with the connection, so a killed job does not block the next, on any machine.
    A job that outlives the connection must stop, so each of its writes first asks if the lock still stands.
    """
    with database.session(write=True) as session:
        transaction = session.begin_transaction(timeout=0)
        with noting_a_wait():
            transaction.run(write).consume()

        def require_lock() -> None:
            try:
                transaction.run("RETURN 1").consume()
            except exceptions.Neo4jError, exceptions.DriverError:
                raise ServerError(
                    "This job lost its lock, because Neo4j stopped or the connection broke. Run it again."
                ) from None

        with database.writing_only_if(require_lock):
            yield


def require_locks(database: Database) -> None:
    """Raise if this thread has lost a lock that it took. Every write checks that, even an empty one."""
    database.write("RETURN 1")


def wait_for_readers(database: Database) -> None:
    """Wait until the queries on derived data that are running now have ended, whoever sent them.

    SHOW TRANSACTIONS lists those of one server, so the readers on a cluster's others get a fixed time.
    """
    if database.address.is_routed and count_members(database) > 1:
        time.sleep(UNSEEN_READ_SECONDS)
    running = """SHOW TRANSACTIONS YIELD currentQuery, currentQueryId
        WHERE currentQuery CONTAINS $mark AND ($earlier IS NULL OR currentQueryId IN $earlier)
        RETURN collect(currentQueryId)"""
    deadline, earlier = time.monotonic() + LONGEST_READ_SECONDS, None
    while earlier := database.value(running, mark="graphrecBuild", earlier=earlier):
        if time.monotonic() > deadline:
            return
        time.sleep(0.05)


def count_members(database: Database) -> int:
    """How many servers hold a copy of the database."""
    return database.value(
        "SHOW DATABASES YIELD name WHERE name = $name RETURN count(*)",
        name=database.value("CALL db.info() YIELD name RETURN name"),
    )


@contextmanager
def noting_a_wait() -> Iterator[None]:
    notice = threading.Timer(3, log.info, ["Waiting for another graphrec job on this graph to finish."])
    notice.daemon = True
    notice.start()
    try:
        yield
    finally:
        notice.cancel()
