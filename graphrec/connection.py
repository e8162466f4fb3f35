"""Which graph is meant, and the way to it: a home with its own server, or someone else's address."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from filelock import FileLock

from graphrec.checks import FilePath
from graphrec.errors import InputError, RefusedError, ServerError
from graphrec.server.home import Home
from graphrec.server.local import Running, find_running
from graphrec.server.swap import swap_in
from graphrec.store.database import Address, Database
from graphrec.store.guide import guide_html, guide_parameters
from graphrec.store.lock import noting_a_wait
from graphrec.store.reading.lookups import holds_data

FEWEST_IMPORTED, FEWEST_WORTH_A_RESTART = 250_000, 1_000_000
"""Nodes and edges. The importer takes some seconds to start, and a server that was running must restart."""

may_wait = ContextVar("may_wait", default=True)
"""False on a server's event loop, where waiting for Neo4j would hold up every other request."""


class WouldWaitError(Exception):
    """The answer is not in memory, and `may_wait` is false. The caller asks again on a thread."""


class Connection:
    """Opens on first use. Safe to share between threads."""

    def __init__(
        self,
        home: FilePath | None = None,
        uri: str | None = None,
        username: str = "neo4j",
        password: str = "",
        database: str | None = None,
    ) -> None:
        if home is not None and uri:
            raise InputError("Give either a home or a uri, not both: each names a graph.")
        if not uri and (username, password, database) != ("neo4j", "", None):
            raise InputError("A username, password or database needs the uri that it belongs to.")
        if home == "":
            raise InputError("The name of the home folder is empty.")
        self.home = Home.at(home)
        self.remote = Address(uri, username, password, database) if uri else None
        if home is None and not uri:
            self.remote = Address.from_environment(os.environ)
        self.may_start_server = True
        self._database: Database | None = None
        self._opening = threading.RLock()

    @property
    def is_open(self) -> bool:
        return self._database is not None

    @property
    def database(self) -> Database:
        if not may_wait.get():
            raise WouldWaitError
        with self._opening:
            if self._database is None:
                self._database = Database(self._address())
            return self._database

    def close(self) -> None:
        database, self._database = self._database, None
        if database:
            database.close()

    def drop_if_moved(self) -> None:
        """Let go of a local server that stopped, or came back on another port."""
        with self._opening:
            running = None if self.remote else find_running(self.home)
            if not self.remote and self._database and self._database.address.uri != (running and running.uri):
                self.close()

    @property
    def location(self) -> str:
        """Which graph this is, for a message."""
        if not self.remote:
            return f"the graph in {self.home.path}"
        name = f' "{self.remote.database}"' if self.remote.database else ""
        return f"the database{name} at {self.remote.shown}"

    def local_server(self) -> Running:
        if running := find_running(self.home):
            return running
        if not self.may_start_server:
            raise ServerError("Neo4j is stopped. `graphrec db start` starts it.")
        from graphrec.server.browser import Guide
        from graphrec.server.launch import start

        return start(self.home, Guide(guide_html(), guide_parameters()))

    @property
    def is_new(self) -> bool:
        """Whether this is a local home that has no database yet. That is known without a server."""
        return not self.remote and self.home.is_new()

    def is_empty(self) -> bool:
        return self.is_new or not holds_data(self.database)

    def repays_import(self, elements: int) -> bool:
        """Whether the offline importer is the quicker way to write so many nodes and edges."""
        return not self.remote and elements >= (FEWEST_IMPORTED if self.is_new else FEWEST_WORTH_A_RESTART)

    def fill_from(self, staging: Home) -> None:
        """Give an empty local graph the database that was prepared beside it. Its server stops."""
        if not self.is_empty():
            raise RefusedError("Another program wrote to the graph meanwhile, so it was left as it is.")
        self.close()
        swap_in(self.home, staging)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for a local graph's other jobs, on a file: a lock in the database ends with a restart."""
        if self.remote:
            yield
            return
        self.home.create()
        lock = FileLock(self.home.neo4j / "job.lock")
        with noting_a_wait():
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _address(self) -> Address:
        if self.remote:
            return self.remote
        running = self.local_server()
        advice = f"Delete {self.home.password_file}, and a new password is made. The graph is kept."
        return Address(running.uri, "neo4j", running.password, "neo4j", advice)
