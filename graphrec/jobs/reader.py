"""The read side of a graph: its state, and exports that are kept until what they came from changes."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from graphrec.errors import NotFoundError, RefusedError
from graphrec.store import export, lookups
from graphrec.store.database import Database, Row
from graphrec.store.queries import shipped
from graphrec.store.state import Part, State, grouping_part, read_state

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings
    from graphrec_loader.matching import TitleIndex

Value = TypeVar("Value")
STATE_SECONDS = 0.25
"""How long another process's change can go unnoticed. Asking before every list would double its time."""


class Reader:
    """Safe to share between threads."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.forget_state()
        self.replacements = 0
        """How often a part that had been seen in service was found replaced."""
        self._last_seen = State()
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    @property
    def state(self) -> State:
        read_at, state = self._state
        return state if time.monotonic() - read_at < STATE_SECONDS else self.refresh()

    def refresh(self) -> State:
        read_at, state = time.monotonic(), read_state(self.database)
        self._state = (read_at, state)
        earlier, self._last_seen = self._last_seen, state
        self.replacements += state.replaces(earlier)
        return state

    def forget_state(self) -> None:
        self._state = (-float("inf"), State())

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run a shipped query."""
        return self.database.read(shipped(name).text, **parameters)

    def keep(self, name: Hashable, version: Hashable, make: Callable[[], Value]) -> Value:
        """What `make` returned, for as long as `version` stays the same."""
        # After a reset, revisions and build numbers count from zero again.
        version = (self.state.identity, version)
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._kept or self._kept[name][0] != version or not self.state.claimed:
                self._kept[name] = (version, make())
            return self._kept[name][1]

    def ratings(self) -> "Ratings":
        """Every rating, read afresh."""
        from graphrec.algorithms.ratings import Ratings

        state = self.refresh()
        state.require_complete()
        ratings, users = export.export_ratings(self.database)
        if state.adopted:
            ratings = export.latest_of_each_pair(ratings)
        movies = export.export_movies(self.database)
        if movies.empty:
            raise empty_graph_error()
        return Ratings.from_tables(ratings, movies, users)

    def movies(self) -> pd.DataFrame:
        """The catalogue by movieId, without genres."""

        def read() -> pd.DataFrame:
            return export.export_movies(self.database, genres=False).set_index("movieId", drop=False)

        return self.keep("movies", self.catalogue_version, read)

    def titles(self) -> "TitleIndex":
        from graphrec_loader.matching import TitleIndex

        return self.keep(
            "titles", self.catalogue_version, lambda: TitleIndex(self.movies().reset_index(drop=True))
        )

    def history(self, user_id: str) -> dict[str, float]:
        """A stored user's stars by movieId."""
        rows = self.run("history", userId=user_id)
        if not rows:
            self.require_user(user_id)
        return {row["movieId"]: row["rating"] for row in rows if row["kind"] == "rated"}

    def require_user(self, user_id: str) -> None:
        if not lookups.user_exists(self.database, user_id):
            raise NotFoundError(f'There is no user "{user_id}". A first `graphrec rate` creates one.')

    def grouping(self, name: str | None) -> Part:
        """The part that holds a grouping; by default, that of the latest `communities` run."""
        state = self.state
        part = state.parts.get(grouping_part(name or state.default_grouping or ""))
        if part is None:
            stored = ", ".join(state.groupings) or "none yet; `graphrec communities` makes one"
            raise NotFoundError(f"There is no grouping{f' {name!r}' if name else ''}. Stored: {stored}.")
        return part

    @property
    def catalogue_version(self) -> Hashable:
        stamps = self.state.stamps
        return stamps.get("catalogue"), stamps.get("popularity")


def empty_graph_error() -> RefusedError:
    return RefusedError(
        "The graph has no movies yet. Load some first, for example with `graphrec load movielens`."
    )
