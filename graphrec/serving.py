"""A graph behind a server. Lists come from memory, and no call starts Neo4j or waits for a job."""

import logging
import threading
from collections.abc import Hashable, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, NoReturn

from graphrec.errors import GraphrecError, NotReadyError, RefusedError, ServerError
from graphrec.job import DEFAULT_METHOD_PARTS, start_job
from graphrec.recommend.catalogue import Catalogue
from graphrec.recommend.methods import method_named, method_names
from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.ownership import is_foreign
from graphrec.store.people.histories import KeptHistories
from graphrec.store.reading.groupings import network_part
from graphrec.store.state import State

log = logging.getLogger("graphrec")
WATCH_SECONDS = 0.15
_SERVED_PARTS = (*DEFAULT_METHOD_PARTS, "stars", "content", "similarity", "sna")


def prepare_to_serve(session: Session) -> None:
    """Build whatever the methods, the map and the centralities lack, and read their edges into memory."""
    state, service = session.refresh(), Service(session)
    if (state.claimed and not state.loading) or is_foreign(session.database):
        service.build_missing()
    else:
        log.info("There is nothing to serve until `graphrec load` has finished. The page will say so.")
    session.service, session.connection.may_start_server = service, False
    service.start()


class Service:
    """Holds the matrices in service, and swaps them in the background when a build changes."""

    def __init__(self, session: Session) -> None:
        self._session, self._for_jobs = session, copy(session)
        self.histories = KeptHistories(lambda: session.database)
        self._in_memory = session.frozen()
        self._background: dict[str, threading.Thread] = {}
        self._starting = threading.Lock()
        self._stopped = threading.Event()
        self._unbuildable: tuple[Hashable, str] = (None, "")

    def start(self) -> None:
        self._swap()
        self.histories.check()
        self._in_background(self._watch)

    def stop(self) -> None:
        self._stopped.set()

    def in_memory(self, parts: Sequence[str]) -> Session:
        """The session to score from. While a new build is being read, that is still the earlier one."""
        kept = self._in_memory.state
        if kept.identity != self._session.state.identity or not all(name in kept.parts for name in parts):
            self._in_memory = self._session.frozen(self._in_memory)
        return self._in_memory

    def _watch(self) -> None:
        while not self._stopped.wait(WATCH_SECONDS):
            # Requests report what is wrong with Neo4j. This thread only has to outlive it.
            with suppress(GraphrecError):
                state = self._session.persistently(self._session.refresh)
                self.histories.check()
                if not state.loading and _builds(state) != _builds(self._in_memory.state):
                    self._in_background(self._swap)

    def _swap(self) -> None:
        """Read every method's edges beside those in service, and only then let requests have them."""
        with suppress(GraphrecError):
            session = self._session.frozen(self._in_memory)
            if "popularity" in session.state.parts:
                someone = People.one(
                    session, Person(ratings=dict.fromkeys(Catalogue.stored(session).ids[:1], 5.0))
                )
                for method in (method_named(name)() for name in method_names()):
                    if all(name in session.state.parts for name in method.parts(session)):
                        method.paths(session, someone)
            self._in_memory = session

    def _in_background(self, work: Any) -> None:
        """Start a thread for some work, unless one is at it already."""
        with self._starting:
            thread = self._background.get(work.__name__)
            if not (thread and thread.is_alive()):
                thread = self._background[work.__name__] = threading.Thread(target=work, daemon=True)
                thread.start()

    def build_later(self) -> NoReturn:
        state = self._session.refresh()
        state.require_complete()
        version, reason = self._unbuildable
        if version == _builds(state):
            raise RefusedError(reason)
        self._in_background(self._build_unattended)
        raise NotReadyError("Part of the graph is still being built. Try again in a moment.")

    def _build_unattended(self) -> None:
        try:
            self.build_missing()
        except GraphrecError as error:
            log.info("%s", error)

    def build_missing(self) -> None:
        """A part that cannot be built leaves the others in service."""
        if _next_missing(self._for_jobs.refresh(), set()) is None:
            return
        with start_job(self._for_jobs) as job:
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
                self._unbuildable = (_builds(job.state), failures[0])
        self._session.forget_state()


def _next_missing(state: State, tried: set[str]) -> tuple[str, dict[str, Any]] | None:
    missing: dict[str, dict[str, Any]] = {kind: {} for kind in _SERVED_PARTS if kind not in state.parts}
    if state.default_grouping is None:
        missing["communities"] = {}
    elif network_part(state.default_grouping) not in state.parts:
        missing["community_network"] = {"grouping": state.default_grouping}
    return next((step for step in missing.items() if step[0] not in tried), None)


def _builds(state: State) -> Hashable:
    """Changes with everything that the matrices are read from, but not with each new rating."""
    builds = tuple(part.build for part in state.parts.values())
    return state.identity, state.sources, state.revisions.get("catalogue"), state.default_grouping, builds
