"""The connection that every part of the API shares."""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import Any, Self, TypeVar, cast

from filelock import FileLock

from graphrec.errors import InputError, NotReadyError, ServerError
from graphrec.jobs.job import KINDS, Job, exclusive
from graphrec.jobs.reader import Reader, empty_graph_error
from graphrec.server.home import Home
from graphrec.server.local import Running, find_running
from graphrec.store.backup import read_metadata
from graphrec.store.database import Address, Database, Result
from graphrec.store.guide import guide_html, guide_parameters
from graphrec.store.lock import noting_a_wait
from graphrec.store.ownership import is_foreign
from graphrec.store.restore import known_erasures, origin_of

log = logging.getLogger("graphrec")
FilePath = str | os.PathLike[str]
Method = TypeVar("Method", bound=Callable[..., Any])
MOST_READS = 12


class Session:
    def __init__(
        self,
        home: FilePath | None = None,
        *,
        uri: str | None = None,
        username: str = "neo4j",
        password: str = "",
        database: str | None = None,
        adopt: bool = False,
    ) -> None:
        if home is not None and uri:
            raise InputError("Give either a home or a uri, not both: each names a graph.")
        if not uri and (username, password, database) != ("neo4j", "", None):
            raise InputError("A username, password or database needs the uri that it belongs to.")
        if home == "":
            raise InputError("The name of the home folder is empty.")
        self._home = Home.at(home)
        self._remote = Address(uri, username, password, database) if uri else None
        if home is None and not uri:
            self._remote = Address.from_environment(os.environ)
        self._adopt = adopt
        self._open_reader: Reader | None = None
        self._connecting = threading.Lock()
        self._reported_stale: set[int] = set()

    def close(self) -> None:
        """Close the connections. The server keeps running, and the next call connects again."""
        reader, self._open_reader = self._open_reader, None
        if reader:
            reader.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _reader(self) -> Reader:
        with self._connecting:
            if self._open_reader is None:
                self._open_reader = Reader(Database(self._address()))
            return self._open_reader

    @property
    def _location(self) -> str:
        """Which graph this is, for a message."""
        if not self._remote:
            return f"the graph in {self._home.path}"
        name = f' "{self._remote.database}"' if self._remote.database else ""
        return f"the database{name} at {self._remote.shown}"

    def _address(self) -> Address:
        if self._remote:
            return self._remote
        running = self._local_server()
        advice = f"Delete {self._home.password_file}, and a new password is made. The graph is kept."
        return Address(running.uri, "neo4j", running.password, "neo4j", advice)

    def _local_server(self) -> Running:
        if running := find_running(self._home):
            return running
        from graphrec.server.browser import Guide
        from graphrec.server.launch import start

        return start(self._home, Guide(guide_html(), guide_parameters()))

    @contextmanager
    def _job(self) -> Iterator[Job]:
        with self._turn(), exclusive(self._reader, adopt=self._adopt) as job:
            yield job

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Local jobs also queue on a file, because the lock in the database does not outlast a restart."""
        if self._remote:
            yield
            return
        self._home.create()
        lock = FileLock(self._home.neo4j / "job.lock")
        with noting_a_wait():
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _keep_erasures(self) -> None:
        """Note a local graph's erasures in its home, for when one of its backups is restored there."""
        if self._remote:
            return
        database = self._reader.database
        if (metadata := read_metadata(database)) and (erasures := known_erasures(database)):
            self._home.keep_erasures(origin_of(metadata), erasures)

    def _job_on_data(self) -> AbstractContextManager[Job]:
        """A job that makes no sense on an empty database, and so must not claim one."""
        if not self._reader.refresh().claimed and not is_foreign(self._reader.database):
            raise empty_graph_error()
        return self._job()

    def _from_one_build(self, read: Callable[[], Result], *, ask: bool = True) -> Result:
        """Repeat a read of several queries until no rebuild has overtaken it.

        Without `ask`, a quick read costs no further query: the grace period has kept its build whole.
        """

        def replacements(look: bool) -> int:
            if (reader := self._open_reader) and look:
                _ = reader.refresh() if ask else reader.state
            return reader.replacements if reader else 0

        for _ in range(MOST_READS):
            before = replacements(look=False)
            try:
                result = read()
            except ServerError:
                raise
            except Exception:
                # A half-deleted build can fail in any way.
                if replacements(look=True) == before:
                    raise
            else:
                if replacements(look=True) == before:
                    return result
        raise NotReadyError("The graph was rebuilt again and again while this was read. Try again.")

    def _serve(self, parts: Sequence[str]) -> None:
        """Build those of these parts that are missing, and say once if one is stale."""
        state = self._reader.state
        state.require_complete()
        if missing := [name for name in parts if name not in state.parts]:
            with self._job_on_data() as job:
                job.ensure(*(name for name in missing if name in KINDS))
            return
        stale = [state.parts[name] for name in parts if state.is_stale(name)]
        if any(part.build not in self._reported_stale for part in stale):
            self._reported_stale.update(part.build for part in stale)
            names = ", ".join(part.name for part in stale)
            log.info("Built before the latest changes: %s. `graphrec build` brings them up to date.", names)


def from_one_build(method: Method) -> Method:
    """For a method of the API that only reads, and reads derived data in more than one query."""

    @wraps(method)
    def read(session: Session, *arguments: Any, **options: Any) -> Any:
        return session._from_one_build(lambda: method(session, *arguments, **options))

    return cast(Method, read)
