"""A home page: several short lists for one person, with no film on it twice."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from graphrec.algorithms.vectors import with_data
from graphrec.checks import check_count
from graphrec.recommend.catalogue import Catalogue
from graphrec.recommend.filters import Filters, Limits
from graphrec.recommend.franchises import franchises
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.methods.community import Community
from graphrec.recommend.methods.items import Items
from graphrec.recommend.methods.trending import Trending
from graphrec.recommend.people import People, Person, histories_of
from graphrec.recommend.rows import finished, ready_session
from graphrec.recommend.scoring import scored_rows
from graphrec.session import Session
from graphrec.store.database import Row

KINDS = ("for_you", "because", "trending", "new", "community", "watchlist")
"""The kinds of row, in the order that they are shown."""
FEWEST_IN_A_ROW = 3
NEW_FOR_SECONDS = 30 * 86_400
NEW_RELEASE_YEARS = 2
_SOURCES_TRIED = 3
"""How many of someone's latest liked films are tried for "Because you watched"."""


def home(
    session: Session, user_id: str | None, *, n: int = 10, reasons: bool = False, **filters: Unpack[Filters]
) -> list[Row]:
    """Rows of `kind`, `title`, `fallback` and up to `n` `movies`.

    Someone unknown, or without ratings, gets the rows that need no history, marked as `fallback`.
    """
    check_count(n)
    session = ready_session(session, Items())
    history = histories_of(session, [user_id]).get(user_id) if user_id is not None else None
    people = People.one(session, Person(user_id if history else None))
    page = _Page(session, people, Limits.of(session, filters), n, reasons)
    is_fallback = not people.ratings.stars.nnz
    # Nothing in the trends' paths depends on the person.
    version = session.catalogue_version, session.state.stamps["trending"]
    trending = session.keep(
        "trending row", version, lambda: _Prepared(ready=Trending().paths(session, people))
    )
    by_taste = trending if is_fallback else _Prepared(ready=Items().paths(session, people))

    # A row takes its films from those that the rows before it left. The watchlist has no others to take.
    if history and history.wanted:
        wanted = people.catalogue.positions(history.wanted)
        among = np.zeros(len(people.catalogue.ids), bool)
        among[people.catalogue.listed_copies[wanted[wanted >= 0]]] = True
        page.add("watchlist", "Your watchlist", by_taste, among)
    if not is_fallback:
        page.add("for_you", "For you", by_taste)
        _add_because(page, people, by_taste.ready)
    is_live = session.state.parts["trending"].for_queries["live"]
    page.add("trending", "Trending now" if is_live else "Most liked", trending)
    page.add("new", "New here" if is_fallback else "New for you", by_taste, _new_movies(session))
    if not is_fallback and all(name in session.state.parts for name in Community().parts(session)):
        page.add("community", "Your community's favourites", Community(), needs_path=True)
    return [page.rows[kind] | {"fallback": is_fallback} for kind in KINDS if kind in page.rows]


@dataclass(frozen=True)
class _Prepared(Items):
    """A method whose paths are worked out already, since several rows or pages rank the same ones."""

    ready: Any = None

    def paths(self, session: Session, people: People) -> Paths:
        return self.ready


@dataclass(frozen=True)
class _Among(Limits):
    """Limits that are already a flag for each movie."""

    flags: Any = None

    def allowed(self, catalogue: Catalogue) -> NDArray[np.bool_]:
        return self.flags


class _Page:
    """Collects rows, and keeps track of the films that are still free."""

    def __init__(self, session: Session, people: People, limits: Limits, n: int, reasons: bool) -> None:
        self._session, self._people, self._limits, self._n = session, people, limits, n
        self._reasons = reasons
        catalogue = people.catalogue
        self._free = limits.allowed(catalogue).copy()
        self._franchise = session.keep(
            "franchises",
            (catalogue.key, session.state.stamps["catalogue"]),
            lambda: franchises(catalogue.names),
        )
        self.rows: dict[str, Row] = {}

    def add(
        self, kind: str, title: str, method: Method, among: NDArray | None = None, *, needs_path: bool = False
    ) -> bool:
        """Add the row unless it is thin. With `needs_path`, it has no film that only the prior puts there."""
        allowed = self._free.copy() if among is None else self._free & among
        movies, places = self._varied(method, allowed, needs_path)
        if len(movies) < min(FEWEST_IN_A_ROW, self._n):
            return False
        self._free[places] = False
        for rank, movie in enumerate(movies, 1):
            movie["rank"] = rank
        movies = finished(movies, method, self._limits, self._reasons)
        self.rows[kind] = {"kind": kind, "title": title, "movies": movies}
        return True

    def _varied(self, method: Method, allowed: NDArray, needs_path: bool) -> tuple[list[Row], list[int]]:
        """The best allowed movies and their positions, with few enough of any one franchise."""
        # Fewer than the shortest row holds, so that no row can be all one franchise.
        most = max(1, min(FEWEST_IN_A_ROW, self._n) - 1)
        limits = _Among(obscurity=self._limits.obscurity, flags=allowed)
        position, movies, places = self._people.catalogue.position, list[Row](), list[int]()
        counts: Counter[int] = Counter()
        while wanted := self._n - len(movies):
            found = list(scored_rows(self._session, method, self._people, wanted, limits, method.named_paths))
            found = [movie for movie in found if movie["paths"]] if needs_path else found
            positions = [position[movie["movieId"]] for movie in found]
            for movie, place, series in zip(
                found, positions, self._franchise[positions].tolist(), strict=True
            ):
                counts[series] += 1
                if counts[series] <= most:
                    movies.append(movie)
                    places.append(place)
                else:
                    allowed &= self._franchise != series
            if len(found) < wanted:
                break
            allowed[positions] = False
        return movies, places


def _add_because(page: _Page, people: People, paths: Paths) -> None:
    """The paths that lead through just one film: the latest that the person liked."""
    first = paths.hops.first
    liked = np.flatnonzero(np.asarray(paths.first_is_reason))
    for hop in liked[np.argsort(people.ratings.times[liked], kind="stable")[::-1][:_SOURCES_TRIED]]:
        weights = np.zeros(len(first.data))
        weights[hop] = 1
        hops = replace(paths.hops, first=with_data(first, weights), prior_weight=0.0, affinities=None)
        title = f"Because you watched {paths.names[first.indices[hop]]}"
        if page.add("because", title, _Prepared(ready=replace(paths, hops=hops)), needs_path=True):
            return


def _new_movies(session: Session) -> NDArray[np.bool_]:
    """Those that became available lately, and those of the catalogue's latest years."""
    catalogue, hour = Catalogue.stored(session), int(time.time() // 3600)

    def find() -> NDArray[np.bool_]:
        movies = catalogue.movies
        years = movies["year"].to_numpy(float, na_value=np.nan)
        latest = np.nanmax(years[catalogue.is_listed], initial=0)
        since = movies.reindex(columns=["availableFrom"])["availableFrom"].to_numpy(float, na_value=np.nan)
        return (years > latest - NEW_RELEASE_YEARS) | (since > time.time() - NEW_FOR_SECONDS)

    return session.keep("new movies", (session.catalogue_version, hour), find)
