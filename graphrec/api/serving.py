"""A graph behind a server, where no call may start Neo4j, or wait for a build or the job lock."""

import logging
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from graphrec.api.session import Session
from graphrec.errors import GraphrecError, NotReadyError, RefusedError, ServerError
from graphrec.jobs.job import DEFAULT_METHOD_PARTS, Job
from graphrec.server.local import Running, find_running
from graphrec.store.database import Result
from graphrec.store.groupings import network_part
from graphrec.store.ownership import is_foreign
from graphrec.store.rehearsal import rehearse_entries, rehearse_reads
from graphrec.store.state import State
from graphrec.store.visitors import claim_visitor, stored_secret_hash
from graphrec.visitors import hash_of_secret

log = logging.getLogger("graphrec")
_SERVED_PARTS = (*DEFAULT_METHOD_PARTS, "stars", "content", "similarity", "sna")


class Serving(Session):
    _is_serving = False
    _following = threading.Lock()
    _builder: threading.Thread | None = None
    _unbuildable: tuple[Hashable, str] = (None, "")

    def prepare_to_serve(self) -> None:
        """Build whatever the methods, the map and the centralities lack, and never block a later call.

        From now on this `Graph` runs no jobs and starts no server. A call that finds a part missing, as
        after a new load, raises `NotReadyError` while the part is built in the background.
        """
        state, database = self._reader.refresh(), self._reader.database
        if (state.claimed and not state.loading) or is_foreign(database):
            self._build_missing()
            rehearse_reads(database)
            # A login that may only read can still serve lists.
            with suppress(ServerError):
                for movie_id in self._reader.movies().index[:1]:
                    rehearse_entries(database, movie_id, adopted=self._reader.state.adopted)
        else:
            log.info("There is nothing to serve until `graphrec load` has finished. The page will say so.")
        self._is_serving = True

    def ping(self) -> None:
        """Raise `ServerError` unless Neo4j answers."""
        self._reader.refresh()

    def consistently(self, read: Callable[[], Result]) -> Result:
        """What `read` returns, made again if a rebuild overtook it. It must only read."""
        return self._from_one_build(read, ask=False)

    def claim_visitor(self, user: str, secret: str) -> bool:
        """Tie a visitor who has no secret to this one. False if they have another, or do not exist."""
        return claim_visitor(self._reader.database, user, hash_of_secret(secret))

    def has_claimed_visitor(self, user: str, secret: str) -> bool:
        return stored_secret_hash(self._reader.database, user) == hash_of_secret(secret)

    def follow_server(self) -> bool:
        """After a `ServerError`: let go of a local server that stopped or moved, and say if it is up."""
        if self._remote:
            return False
        with self._following:
            running, reader = find_running(self._home), self._open_reader
            if reader and reader.database.address.uri != (running and running.uri):
                self.close()
        return running is not None

    def _local_server(self) -> Running:
        if not self._is_serving:
            return super()._local_server()
        if running := find_running(self._home):
            return running
        raise ServerError("Neo4j is stopped. `graphrec db start` starts it.")

    @contextmanager
    def _job(self) -> Iterator[Job]:
        if self._is_serving:
            self._build_later()
        with super()._job() as job:
            yield job

    def _build_later(self) -> NoReturn:
        state = self._reader.refresh()
        state.require_complete()
        version, reason = self._unbuildable
        if version == _version(state):
            raise RefusedError(reason)
        with self._following:
            if not (self._builder and self._builder.is_alive()):
                self._builder = threading.Thread(target=self._build_unattended, daemon=True)
                self._builder.start()
        raise NotReadyError("Part of the graph is still being built. Try again in a moment.")

    def _build_unattended(self) -> None:
        try:
            self._build_missing()
        except GraphrecError as error:
            log.info("%s", error)

    def _build_missing(self) -> None:
        """A part that cannot be built leaves the others in service."""
        if _next_missing(self._reader.refresh(), set()) is None:
            return
        with super()._job() as job:
            tried: set[str] = set()
            failures = []
            while step := _next_missing(job.state, tried):
                kind, parameters = step
                tried.add(kind)
                try:
                    job.run(kind, **parameters)
                except ServerError:
                    raise
                except GraphrecError as error:
                    failures.append(f'The part "{kind}" could not be built. {error}')
                    log.info("%s", failures[-1])
            if failures:
                self._unbuildable = (_version(job.state), failures[0])


def _next_missing(state: State, tried: set[str]) -> tuple[str, dict[str, Any]] | None:
    missing: dict[str, dict[str, Any]] = {kind: {} for kind in _SERVED_PARTS if kind not in state.parts}
    if state.default_grouping is None:
        missing["communities"] = {}
    elif network_part(state.default_grouping) not in state.parts:
        missing["community_network"] = {"grouping": state.default_grouping}
    return next((step for step in missing.items() if step[0] not in tried), None)


def _version(state: State) -> Hashable:
    """What must change before a failed build is worth another try. One more rating is not enough."""
    return state.identity, state.sources, tuple(part.build for part in state.parts.values())
