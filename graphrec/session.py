"""What every feature works on: the connection to a graph, its state, and what has been read from it."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, Self

import pandas as pd

from graphrec.connection import Connection
from graphrec.errors import NotFoundError, RefusedError, ServerError
from graphrec.store.database import Database, Row
from graphrec.store.queries import shipped
from graphrec.store.reading import export, lookups
from graphrec.store.retry import ConnectionLostError, OvertakenError, retried
from graphrec.store.state import Part, State, grouping_part, read_state

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings
    from graphrec.serving import Service
    from graphrec_loader.titles.matching import TitleIndex

STATE_SECONDS = 0.25
"""How long another process's change can go unnoticed. Asking before every list would double its time."""


class Session:
    """Safe to share between threads."""

    def __init__(self, connection: Connection, *, adopt: bool = False) -> None:
        self.connection = connection
        self.adopt = adopt
        self.service: Service | None = None
        """Set while the graph is being served."""
        self.reported_stale: set[int] = set()
        """The builds that the user has already been told are stale."""
        self._state, self._state_expires = State(), 0.0
        self._is_frozen = False
        self._replacements = 0
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    @property
    def database(self) -> Database:
        return self.connection.database

    def close(self) -> None:
        self.connection.close()
        self.forget_state()

    @property
    def state(self) -> State:
        return self._state if self._is_frozen or time.monotonic() < self._state_expires else self.refresh()

    def refresh(self) -> State:
        expires, state = time.monotonic() + STATE_SECONDS, read_state(self.database)
        if state.needs_migration:
            from graphrec.migrations import migrate

            migrate(self.database)
            return self.refresh()
        if not self._is_frozen:
            self._replacements += state.replaces(self._state)
            self._state, self._state_expires = state, expires
        return state

    def forget_state(self) -> None:
        self._state_expires = 0.0

    def changing(self, user_ids: Iterable[str]) -> AbstractContextManager[Callable[[], None]]:
        """Around writes to these users' entries, so that their very next lists show them.

        It gives a function to call after each transaction that has surely changed something. A server that
        can account for every commit in this way need not read everyone else's history again.
        """
        if self.service:
            return self.service.histories.changing(user_ids)
        return self._forgetting_state()

    @contextmanager
    def _forgetting_state(self) -> Iterator[Callable[[], None]]:
        try:
            yield lambda: None
        finally:
            self.forget_state()

    def frozen(self, keeping: Self | None = None) -> Self:
        """A session that stays with the builds now in service. It starts with what `keeping` has read."""
        frozen = copy(self)
        frozen._state, frozen._is_frozen = self.state, True
        frozen._kept, frozen._locks = self._kept | (keeping._kept if keeping else {}), {}
        return frozen

    @retried
    def persistently[Value](self, work: Callable[[], Value]) -> Value:
        """Do `work` under the retry policy, following a local server that came back on another port."""
        try:
            return work()
        except ConnectionLostError:
            self.connection.drop_if_moved()
            raise

    def consistently[Value](self, read: Callable[[], Value]) -> Value:
        """What `read` returns, read again if a rebuild replaced derived data between its queries.

        A replaced build is kept for one second. A read that ends sooner cannot have lost its edges, so
        the state that the session already has is recent enough for the check.
        """

        def checked() -> Value:
            before = self._replacements
            try:
                result = read()
            except ServerError, OvertakenError:
                raise
            except Exception:
                # Reading a half-deleted build can raise any error, so any error is a reason to check.
                if self._was_overtaken(before):
                    raise OvertakenError from None
                raise
            if self._was_overtaken(before):
                raise OvertakenError
            return result

        return self.persistently(checked)

    def _was_overtaken(self, replacements: int) -> bool:
        if self.connection.is_open:
            _ = self.state
        return self._replacements != replacements

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run a shipped query. Reading the state first migrates a graph that the query would not fit."""
        _ = self.state
        return self.database.read(shipped(name).text, **parameters)

    def keep[Value](self, name: Hashable, version: Hashable, make: Callable[[], Value]) -> Value:
        """What `make` returned, for as long as `version` stays the same."""
        # After a reset, revisions and build numbers count from zero again.
        identity = self.state.identity
        if identity and (kept := self._kept.get(name)) and kept[0] == (identity, version):
            return kept[1]
        # On a server's event loop this raises WouldWaitError, before the lock below could block it.
        _ = self.database
        with self._locks.setdefault(name, threading.Lock()):
            if not identity or self._kept.get(name, (None,))[0] != (identity, version):
                self._kept[name] = ((identity, version), make())
            return self._kept[name][1]

    def keep_from[Value](
        self, part: Part, name: str, make: Callable[[], Value], version: Hashable = None
    ) -> Value:
        """Like `keep`, for what `make` reads from one build. A build that was read too late is not kept."""

        def whole() -> Value:
            value = make()
            if self.refresh().stamps.get(part.name) != part.build:
                raise OvertakenError
            return value

        return self.keep((part.name, name), (part.build, version), whole)

    def ratings(self, user_ids: list[str] | None = None, movies: pd.DataFrame | None = None) -> Ratings:
        """Every rating, or those of some users, read afresh."""
        from graphrec.algorithms.ratings import Ratings

        state = self.refresh()
        state.require_complete()
        ratings, users = export.export_ratings(self.database, user_ids)
        if state.adopted:
            ratings = export.latest_of_each_pair(ratings)
        movies = export.export_movies(self.database) if movies is None else movies
        if movies.empty:
            raise empty_graph_error()
        return Ratings.from_tables(ratings, movies, users)

    def movies(self) -> pd.DataFrame:
        """The catalogue by movieId, without genres."""

        def read() -> pd.DataFrame:
            return export.export_movies(self.database, genres=False).set_index("movieId", drop=False)

        return self.keep("movies", self.catalogue_version, read)

    def titles(self) -> TitleIndex:
        from graphrec_loader.titles.matching import TitleIndex

        return self.keep(
            "titles", self.catalogue_version, lambda: TitleIndex(self.movies().reset_index(drop=True))
        )

    @property
    def catalogue_version(self) -> Hashable:
        stamps = self.state.stamps
        return stamps.get("catalogue"), stamps.get("popularity")

    def require_user(self, user_id: str) -> None:
        if not lookups.user_exists(self.database, user_id):
            raise unknown_user_error(user_id)

    def grouping(self, name: str | None) -> Part:
        """The part that holds a grouping; by default, that of the latest `communities` run."""
        state = self.state
        part = state.parts.get(grouping_part(name or state.default_grouping or ""))
        if part is None:
            stored = ", ".join(state.groupings) or "none yet; `graphrec communities` makes one"
            raise NotFoundError(f"There is no grouping{f' {name!r}' if name else ''}. Stored: {stored}.")
        return part


def from_one_build[**Arguments, Value](
    read: Callable[Concatenate[Session, Arguments], Value],
) -> Callable[Concatenate[Session, Arguments], Value]:
    """For a function that only reads, and reads derived data in more than one query."""

    @wraps(read)
    def consistent(session: Session, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Value:
        return session.consistently(lambda: read(session, *arguments, **options))

    return consistent


def unknown_user_error(user_id: str) -> NotFoundError:
    return NotFoundError(f'There is no user "{user_id}". A first `graphrec rate` creates one.')


def empty_graph_error() -> RefusedError:
    return RefusedError(
        "The graph has no movies yet. Load some first, for example with `graphrec load movielens`."
    )
