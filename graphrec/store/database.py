"""A connection to Neo4j whose failures are errors that a user can act on."""

import logging
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Self

import neo4j
from neo4j import exceptions

from graphrec.errors import LimitError, ServerError
from graphrec.store.retry import CollisionError, ConnectionLostError, retried

Row = dict[str, Any]
Transaction = neo4j.ManagedTransaction

OLDEST_SERVER = (5, 26)
BATCH_SIZE = 50_000
"""Nodes or relationships per transaction. A 512 MB heap holds this many."""

_COLLISIONS = ("Neo.TransientError.Transaction.Outdated", "Neo.TransientError.Transaction.DeadlockDetected")
_STORE_FAILURE = re.compile(
    "DatabaseUnavailable|Transaction(LogError|CommitFailed)|critical error|No space left|File too large"
)
_STORE_ADVICE = (
    "\nIts disk may be full. Make room, restart Neo4j (for graphrec's own, `graphrec db stop`), and run this "
    "again. If its files are damaged, `graphrec db restore FILE` or `graphrec db reset` replaces them."
)
_SIZE_LIMIT = re.compile(r"exceeded the logical size limit of ([0-9]+) (nodes|relationships)")
_SIZE_ADVICE = (
    "Aura's free tier is too small for ml-latest-small, and for ML-100K while a rebuild holds the old edges "
    "and the new. Move to a larger tier, load less, or unset NEO4J_URI to use graphrec's own server, which "
    "has no limit. `graphrec db backup` and `graphrec db restore` move a graph."
)
WRITE_RETRY_SECONDS, ELECTION_SECONDS = 5, 30
"""A write is retried for the first of these, or on a cluster for as long as choosing a leader can take."""
IDLE_SECONDS = 30
"""A connection that has been idle this long is tested before use, since a firewall may have dropped it."""

# The driver logs each retry and each lost connection; what matters of that reaches the user as an error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    login_advice: str = "Check NEO4J_USERNAME and NEO4J_PASSWORD."

    @classmethod
    def from_environment(cls, variables: Mapping[str, str]) -> Self | None:
        if not variables.get("NEO4J_URI"):
            return None
        return cls(
            variables["NEO4J_URI"],
            variables.get("NEO4J_USERNAME") or variables.get("NEO4J_USER") or "neo4j",
            variables.get("NEO4J_PASSWORD", ""),
            variables.get("NEO4J_DATABASE") or None,
        )

    @property
    def is_routed(self) -> bool:
        """Whether the address may stand for several servers."""
        return self.uri.startswith("neo4j")

    @property
    def aura_advice(self) -> str:
        if not (instance := re.search(r"//(\w+)\.databases\.neo4j\.io\b", self.shown)):
            return ""
        return (
            f" A new Aura instance has its id, {instance[1]}, as both NEO4J_USERNAME and NEO4J_DATABASE. "
            "Copy them from its credentials file."
        )

    @property
    def shown(self) -> str:
        """The address without any password that was written into it."""
        return re.sub(r"(^|//)[^/].*@", r"\1", self.uri)


def batches(count: int, size: int = BATCH_SIZE) -> Iterator[slice]:
    """Slices of a size that one transaction holds."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


_before_commit: ContextVar[Callable[[], None]] = ContextVar("before_commit", default=lambda: None)


@contextmanager
def before_each_commit(check: Callable[[], None]) -> Iterator[None]:
    """Call `check` before each commit in this context, whichever `Database` makes it.

    It comes after the checks of `Database.writing_only_if`, and unlike them outlasts a reconnection.
    """
    earlier = _before_commit.set(check)
    try:
        yield
    finally:
        _before_commit.reset(earlier)


class _Conditions(threading.local):
    checks: tuple[Callable[[], None], ...] = ()

    def require(self) -> None:
        for check in (*self.checks, _before_commit.get()):
            check()


class Database:
    """Safe to share between threads."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._conditions = _Conditions()
        # On a cluster, bookmarks make a read wait for this process's own writes. One server needs none,
        # and once its folder has been swapped it would wait for writes that never come.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if address.is_routed else None
        try:
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password) if address.password else None,
                connection_timeout=10,
                initial_retry_delay=0.02,
                liveness_check_timeout=IDLE_SECONDS,
                max_transaction_retry_time=ELECTION_SECONDS if address.is_routed else WRITE_RETRY_SECONDS,
                telemetry_disabled=True,
            )
        except exceptions.ConfigurationError, ValueError:
            raise ServerError(
                f'"{address.shown}" is not a usable NEO4J_URI. Write it like bolt://localhost:7687, and give '
                "the login in NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        try:
            self.version = self._checked_version()
        except ServerError:
            self.close()
            raise

    def close(self) -> None:
        self._driver.close()

    @retried
    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        return _rows(self.stream(query, **parameters))

    def value(self, query: str, /, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.read(query, **parameters)
        return next(iter(rows[0].values())) if rows else None

    def stream(self, query: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        with self.session() as session:
            yield from session.run(query, parameters)

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transaction(lambda transaction: _rows(transaction.run(query, parameters)))

    def write_rows(self, query: str, rows: Sequence[Any], /, **parameters: Any) -> list[Row]:
        """Run a query on `$rows` in batches. Returns the rows of all the runs."""
        results = []
        for batch in batches(len(rows), BATCH_SIZE // 5):
            results += self.write(query, rows=rows[batch], **parameters)
        return results

    @retried
    def write_in_transactions(self, query: str, /, **parameters: Any) -> None:
        """Run a query with `CALL {…} IN TRANSACTIONS`, which the driver cannot wrap or retry itself."""
        self._conditions.require()
        with self.session(write=True) as session:
            session.run(query, parameters).consume()

    def last_write(self) -> frozenset[str]:
        """A value that changes whenever anyone commits a change: the bookmark that a read ends with."""
        with self.session() as session:
            session.run("RETURN 1").consume()
            return session.last_bookmarks().raw_values

    def transaction[Result](self, work: Callable[[Transaction], Result]) -> Result:
        """Run `work` in one write transaction, again if it meets a deadlock."""

        def checked_work(transaction: Transaction) -> Result:
            result = work(transaction)
            self._conditions.require()
            return result

        with self.session(write=True) as session:
            return session.execute_write(checked_work)

    @contextmanager
    def writing_only_if(self, check: Callable[[], None]) -> Iterator[None]:
        """Call `check` before each of this thread's commits. If it raises, nothing is committed."""
        earlier = self._conditions.checks
        self._conditions.checks = (*earlier, check)
        try:
            yield
        finally:
            self._conditions.checks = earlier

    @contextmanager
    def session(self, *, write: bool = False) -> Iterator[neo4j.Session]:
        with (
            _interrupts_kept(),
            self._explained(),
            self._driver.session(
                database=self.address.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=self._bookmarks,
                notifications_min_severity="OFF",
            ) as session,
        ):
            yield session

    def _checked_version(self) -> str:
        where: dict[str, Any] = {"database": self.address.database, "default_access_mode": neo4j.READ_ACCESS}
        try:
            # `get_server_info` would ask for the user's home database, which need not exist.
            with self._explained(), self._driver.session(**where) as session:
                version = session.run("RETURN 1").consume().server.agent.partition("/")[2]
        except ValueError as error:
            raise ServerError(f"Cannot reach Neo4j at {self.address.shown}: {error}") from error
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_SERVER:
            raise ServerError(
                f"The server at {self.address.shown} is Neo4j {version}, and graphrec needs 5.26 or later. "
                "Upgrade it, or unset NEO4J_URI to use graphrec's own."
            )
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        where = self.address.shown
        try:
            yield
        except exceptions.AuthError as error:
            raise ServerError(
                f'Neo4j at {where} refused the login of "{self.address.username}". '
                + self.address.login_advice
                + self.address.aura_advice
            ) from error
        except exceptions.Neo4jError as error:
            if limit := _SIZE_LIMIT.search(error.message):
                raise LimitError(
                    f"The database may hold only {int(limit[1]):,} {limit[2]}. {_SIZE_ADVICE}"
                ) from error
            advice = _STORE_ADVICE if _STORE_FAILURE.search(f"{error.code} {error.message}") else ""
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                advice = f"\nCheck NEO4J_DATABASE.{self.address.aura_advice}"
            kind = CollisionError if error.code in _COLLISIONS else ServerError
            raise kind(f"Neo4j at {where} answered: {error.message}{advice}") from error
        except exceptions.IncompleteCommit as error:
            raise ServerError(
                f"The connection to Neo4j at {where} broke during a commit, so that change may or may not "
                "be stored. Run this again."
            ) from error
        except exceptions.DriverError as error:
            cause = str(error).splitlines()[0]
            is_lost = isinstance(error, exceptions.ServiceUnavailable | exceptions.SessionExpired)
            kind = ConnectionLostError if is_lost else ServerError
            raise kind(f"Cannot reach Neo4j at {where}. Is it running? ({cause})") from error


def _rows(records: Iterable[neo4j.Record]) -> list[Row]:
    # The driver's own `data()` would walk through every value, and through stored arrays byte by byte.
    return [dict(record.items()) for record in records]


@contextmanager
def _interrupts_kept() -> Iterator[None]:
    """After Ctrl-C in mid-message the driver's own clean-up can fail, which would hide the interrupt."""
    try:
        yield
    except Exception as error:
        earlier = error.__context__
        while earlier and not isinstance(earlier, KeyboardInterrupt):
            earlier = earlier.__context__
        if earlier:
            raise KeyboardInterrupt from None
        raise


def delete_matching(database: Database, pattern: str, /, **parameters: Any) -> None:
    """Delete whatever a pattern binds to `old`, in transactions of bounded size."""
    database.write_in_transactions(
        f"MATCH {pattern} CALL (old) {{ DETACH DELETE old }} IN TRANSACTIONS OF {BATCH_SIZE // 5} ROWS",
        **parameters,
    )
