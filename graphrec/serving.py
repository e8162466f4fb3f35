"""A graph behind a server. Lists come from memory, and no call starts Neo4j or waits for a job."""

import logging
import threading
from collections.abc import Hashable, Sequence
from copy import copy
from typing import NoReturn

from graphrec.errors import NotReadyError, RefusedError
from graphrec.job import start_job
from graphrec.rebuilding.process import bring_up_to_date
from graphrec.rebuilding.rebuilder import Rebuilder, outliving_errors, wait_for
from graphrec.rebuilding.schedule import missing_parts
from graphrec.recommend.catalogue import Catalogue
from graphrec.recommend.methods import DEFAULT, method_named, method_names
from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.listing import settle_if_due
from graphrec.store.ownership import claim, is_foreign
from graphrec.store.people.histories import KeptHistories
from graphrec.store.state import State

log = logging.getLogger("graphrec")
WATCH_SECONDS = 0.15


def prepare_to_serve(session: Session) -> None:
    """Build whatever the methods, the map and the centralities lack, and read their edges into memory."""
    Service(session).start(wait=True)


def open_for_serving(session: Session) -> State:
    """Start the local Neo4j if need be, for the last time. Someone else's graph is adopted or refused."""
    if is_foreign(session.database):
        claim(session.database, adopt=session.adopt)
    session.connection.may_start_server = False
    state = session.refresh()
    if not state.claimed or state.loading:
        log.info("There is nothing to serve until `graphrec load` has finished. The page will say so.")
    return state


class Service:
    """Holds the matrices in service, and swaps them in the background when a build changes.

    Making one asks nothing of Neo4j. With `rebuild`, stale parts are rebuilt when they are due.
    """

    def __init__(self, session: Session, *, rebuild: bool = False) -> None:
        self._session, self._for_jobs = session, copy(session)
        self.histories = KeptHistories(lambda: session.database)
        self._rebuilder = Rebuilder(session, refreshes=rebuild)
        # Until the first swap, a request reads what it needs for itself.
        self._in_memory = session
        self._half_read: Session | None = None
        self._swaps = 0
        self._stored: Hashable = None
        self._watchers = [
            threading.Thread(target=work, daemon=True) for work in (self._watch, self._follow_dates)
        ]
        self._swapping = threading.Thread()
        self._stopped = threading.Event()
        session.service = self

    def start(self, *, wait: bool = False) -> None:
        """Reach Neo4j and read the edges. What is missing is built later or, with `wait`, first."""
        state = open_for_serving(self._session)
        if wait and state.claimed and not state.loading and missing_parts(state):
            with start_job(self._for_jobs) as job:
                self._rebuilder.note(bring_up_to_date(job, {}))
        self._swap()
        self.histories.check()
        for watcher in self._watchers:
            watcher.start()
        self._rebuilder.start()

    def stop(self) -> None:
        """Wait for the threads, because the driver must not be closed while they use it."""
        self._stopped.set()
        self._rebuilder.stop()
        for watcher in self._watchers:
            wait_for(watcher)
        wait_for(self._swapping)

    @property
    def edition(self) -> Hashable:
        """Changes with everything that a list is scored from, except people's histories."""
        return self._swaps, self._stored

    def in_memory(self, parts: Sequence[str]) -> Session:
        """The session to score from. While a new build is being read, that is still the earlier one."""
        kept = self._in_memory.state
        if kept.identity != self._session.state.identity or not all(name in kept.parts for name in parts):
            self._score_from(self._session.frozen(self._in_memory))
        return self._in_memory

    def _score_from(self, session: Session) -> None:
        self._in_memory = session
        self._swaps += 1

    def _watch(self) -> None:
        while not self._stopped.wait(WATCH_SECONDS):
            with outliving_errors():
                state = self._session.persistently(self._session.refresh)
                self._stored = _builds(state), state.loading
                self.histories.check()
                kept = self._in_memory
                is_behind = kept is self._session or _builds(state) != _builds(kept.state)
                if is_behind and not state.loading and not self._swapping.is_alive():
                    self._swapping = threading.Thread(target=self._swap, daemon=True)
                    self._swapping.start()

    def _follow_dates(self) -> None:
        """On a thread of its own, because this write waits for a backup and the watcher must not."""
        while not self._stopped.wait(WATCH_SECONDS):
            with outliving_errors():
                settle_if_due(self._session.database, self._session.state)

    def _swap(self) -> None:
        """Read every method's edges beside those in service, and only then let requests have them."""
        with outliving_errors():
            # Trends can be replaced faster than a large graph's edges are read. A try that this cuts short
            # hands on what it has read, so that the next is quick enough to finish.
            session = self._half_read = self._session.frozen(self._half_read or self._in_memory)
            if "popularity" in session.state.parts:
                someone = People.one(
                    session, Person(ratings=dict.fromkeys(Catalogue.stored(session).ids[:1], 5.0))
                )
                for method in (method_named(name)() for name in method_names()):
                    if all(name in session.state.parts for name in method.parts(session)):
                        method.paths(session, someone)
                if "audiences" in session.state.parts:
                    newcomer = Person(age=0)
                    method_named(DEFAULT)().for_person(newcomer).paths(session, People.one(session, newcomer))
            self._half_read = None
            self._score_from(session)
            if "about" in session.state.parts:
                from graphrec.recommend.about.matching import read_ahead

                read_ahead(self._session)

    def build_later(self, *wanted: str) -> NoReturn:
        """The answer to a call that needs a missing part. Those in `wanted` are built only on request."""
        self._rebuilder.wanted |= set(wanted)
        state = self._session.refresh()
        state.require_complete()
        failures = self._rebuilder.failures(state)
        needed = wanted or tuple(missing_parts(state))
        if needed and failures.keys() >= set(needed):
            raise RefusedError(failures[needed[0]])
        raise NotReadyError("Part of the graph is still being built. Try again in a moment.")


def _builds(state: State) -> Hashable:
    """Changes with everything that the matrices are read from, but not with each new rating."""
    builds = tuple(part.build for part in state.parts.values())
    return state.identity, state.sources, state.revisions.get("catalogue"), state.default_grouping, builds
