"""Reads users' histories, and keeps them for as long as they are known to be current."""

import sys
import time
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Self

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from graphrec.store.database import Database
from graphrec.store.reading.export import RATING_KIND

CURRENT_SECONDS = 0.8
"""How long a history is used without a check, and so the longest that another program's write is missed."""
MOST_KEPT_RATINGS = 10_000_000
_RATINGS_OF_OVERHEAD = 100


@dataclass(eq=False)
class History:
    """`stars`, `times` and `kinds` are as in `Ratings`, beside the ids in `rated`.

    `marked` movies were marked as watched, or dismissed.
    """

    rated: Sequence[str] = ()
    stars: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    times: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    kinds: NDArray[np.int8] = field(default_factory=lambda: np.zeros(0, np.int8))
    marked: Sequence[str] = ()
    wanted: Sequence[str] = ()
    as_matrices: Any = None
    """For the scorer to keep its own form of this history."""

    def equals(self, other: History) -> bool:
        return (self.rated, self.marked, self.wanted) == (other.rated, other.marked, other.wanted) and all(
            getattr(self, name).tobytes() == getattr(other, name).tobytes()
            for name in ("stars", "times", "kinds")
        )

    def with_ratings(self, stars: Mapping[str, float], times: Sequence[int]) -> Self:
        return type(self)(
            [*self.rated, *stars],
            np.append(self.stars, np.array(list(stars.values()), np.float32)),
            np.append(self.times, times),
            np.append(self.kinds, np.zeros(len(stars), np.int8)),
            self.marked,
            self.wanted,
        )

    def stars_by_movie(self, *, only_given: bool = False) -> dict[str, float]:
        """Newest first. Of two ratings of one movie, the later counts."""
        latest: dict[str, float] = {}
        ratings = zip(-self.times, -self.stars, self.rated, self.kinds, strict=True)
        for _, stars, movie_id, kind in sorted(ratings):
            if not (only_given and kind):
                latest.setdefault(movie_id, -float(stars))
        return latest


def read_histories(database: Database, user_ids: Sequence[str]) -> dict[str, History]:
    """An unknown user is left out."""
    rows = database.read(
        f"""UNWIND $userIds AS userId MATCH (user:User {{userId: userId}})
        CALL (user) {{
          MATCH (user)-[rated:RATED]->(movie:Movie)
          RETURN collect(movie.movieId) AS rated, collect(coalesce(rated.rating, 5.0)) AS stars,
                 collect(coalesce(toIntegerOrNull(rated.timestamp), 0)) AS times,
                 collect({RATING_KIND}) AS kinds
        }}
        RETURN userId, rated, stars, times, kinds, [(user)-[:WATCHED|DISMISSED]->(m) | m.movieId] AS marked,
               [(user)-[:WANTS]->(m) | m.movieId] AS wanted""",
        userIds=list(user_ids),
    )
    return {
        row["userId"]: History(
            # Interned, so that kept histories share one string for each movie.
            list(map(sys.intern, row["rated"])),
            np.array(row["stars"], np.float32),
            np.array(row["times"], np.int64),
            np.array(row["kinds"], np.int8),
            row["marked"],
            row["wanted"],
        )
        for row in rows
    }


_used: ContextVar[dict[str, History] | None] = ContextVar("used", default=None)


class KeptHistories:
    """The histories that a server has read. Neo4j stays the only store: nothing is written here.

    A history is current for a moment after it was read. It stays current beyond that while `check` keeps
    finding that the database's only commits since are this server's own, whose users it knows.
    """

    def __init__(self, database: Callable[[], Database]) -> None:
        self._database = database
        self._lock = Lock()
        self._kept: LRUCache[str, tuple[float, History | None]] = LRUCache(MOST_KEPT_RATINGS, _size)
        self._turn = Lock()
        """Held by an own write and by `check`, so that a commit is never seen before it is counted."""
        self._last_write: frozenset[str] = frozenset()
        self._own_commits = 0
        self._unchanged_from = self._unchanged_to = 0.0

    def current(self, user_ids: Iterable[str]) -> dict[str, History]:
        """Those of these users' histories that need no reading."""
        now, found = time.monotonic(), {}
        with self._lock:
            is_checked = now - self._unchanged_to < CURRENT_SECONDS
            oldest = min(now - CURRENT_SECONDS, self._unchanged_from if is_checked else now)
            for user_id in user_ids:
                read_at, history = self._kept.get(user_id, (0.0, None))
                if history and read_at > oldest:
                    found[user_id] = history
        if (used := _used.get()) is not None:
            used |= found
        return found

    @contextmanager
    def noting_use(self) -> Iterator[dict[str, History]]:
        """Collects the kept histories that are given out in this context."""
        used: dict[str, History] = {}
        earlier = _used.set(used)
        try:
            yield used
        finally:
            _used.reset(earlier)

    def of(self, user_ids: Sequence[str]) -> dict[str, History]:
        """An unknown user is left out."""
        found = self.current(user_ids)
        if missing := [user_id for user_id in user_ids if user_id not in found]:
            read_at, read = time.monotonic(), read_histories(self._database(), missing)
            self._put({user_id: read.get(user_id) for user_id in missing}, read_at)
            found |= read
        return found

    @contextmanager
    def changing(self, user_ids: Iterable[str]) -> Iterator[Callable[[], None]]:
        """See `Session.changing`. A commit that is not counted only costs some reading."""

        def count_commit() -> None:
            self._own_commits += 1

        with self._turn:
            try:
                yield count_commit
            finally:
                self._put(dict.fromkeys(user_ids), time.monotonic())

    def check(self) -> None:
        # A write can wait for a backup. Histories then expire, which is safe.
        if not self._turn.acquire(timeout=CURRENT_SECONDS / 4):
            return
        try:
            asked_at, last_write = time.monotonic(), self._database().last_write()
            with self._lock:
                if not _are_commits_apart(self._last_write, last_write, self._own_commits):
                    self._unchanged_from = time.monotonic()
                self._last_write, self._own_commits, self._unchanged_to = last_write, 0, asked_at
        finally:
            self._turn.release()

    def _put(self, histories: Mapping[str, History | None], read_at: float) -> None:
        with self._lock:
            for user_id, history in histories.items():
                earlier_at, earlier = self._kept.get(user_id, (0.0, None))
                if history and earlier and history.equals(earlier):
                    history = earlier  # What was worked out from it still holds.
                # A read that began before a write ended must not bring back what that write replaced.
                if earlier_at <= read_at:
                    self._kept[user_id] = (read_at, history)


def _are_commits_apart(earlier: frozenset[str], later: frozenset[str], commits: int) -> bool:
    """Whether two bookmarks are exactly so many commits apart.

    Community Edition shows its count of commits nowhere else. It stands just before a bookmark's last
    byte. Neo4j does not promise that, but a bookmark of another form would only fail to match.
    """
    if not commits:
        return earlier == later
    try:
        (before,), (after,) = (
            [b64decode(text.partition(":")[2]) for text in each] for each in (earlier, later)
        )
    except ValueError:
        return False
    return int.from_bytes(after) - int.from_bytes(before) == commits << 8


def _size(kept: tuple[float, History | None]) -> int:
    return _RATINGS_OF_OVERHEAD + (len(kept[1].rated) if kept[1] else 0)
