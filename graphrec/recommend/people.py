"""Whom lists are for: as the caller describes one person, and as the rows of matrices."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.recommend.catalogue import Catalogue
from graphrec.session import Session, unknown_user_error
from graphrec.store.database import Row
from graphrec.store.people.histories import History, read_histories
from graphrec.store.reading.export import export_edges

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from graphrec.algorithms.ratings import Ratings

_ONE_USER = pd.DataFrame(index=[""])


@dataclass(frozen=True)
class Person:
    """A stored user, stars by movieId, or both; or else a newcomer's demographics."""

    user_id: str | None = None
    ratings: Mapping[str, float] = field(default_factory=dict)
    age: int | None = None
    gender: str | None = None
    occupation: str | None = None
    times: Mapping[str, int] = field(default_factory=dict)
    """Unix seconds by movieId, for those of `ratings` that were given with a time."""

    @property
    def is_described(self) -> bool:
        return self.age is not None or self.gender is not None or self.occupation is not None

    def given_ratings(self) -> list[Row]:
        """`ratings` as the Cypher files take them."""
        return [{"movieId": movie_id, "rating": stars} for movie_id, stars in self.ratings.items()]


@dataclass(frozen=True)
class People:
    """One person, or many users. The matrices have a row for each, and the catalogue's movies as columns."""

    catalogue: Catalogue
    user_ids: Sequence[str | None]
    ratings: Ratings
    seen: csr_array
    """What they rated, watched or dismissed, each at the copy that lists show."""
    person: Person | None = None
    """How the caller described them, if they are one person."""

    @classmethod
    def everyone(cls, session: Session, among: list[str] | None = None) -> Self:
        from graphrec.algorithms.popularity import on_listed_copies

        ratings = session.ratings(among)
        catalogue, user_ids = Catalogue(ratings.movies), ratings.users.index
        marked = export_edges(
            session.database, "WATCHED|DISMISSED", None, ("User", user_ids), catalogue.nodes
        )
        seen = ratings.with_values(np.ones(ratings.stars.nnz)) + marked
        return cls(catalogue, user_ids.tolist(), ratings, on_listed_copies(seen, catalogue.listed_copies))

    @classmethod
    def one(cls, session: Session, person: Person) -> Self:
        from graphrec.algorithms.ratings import Ratings

        catalogue, history = Catalogue.stored(session), history_of(session, person)
        # A server keeps a history until it changes, and so need not make its matrices for every list.
        if history.as_matrices is None or history.as_matrices[0] != catalogue.key:
            movies, stars, times, kinds = _latest_ratings(history, catalogue)
            marked = catalogue.positions(history.marked)
            seen = np.concatenate([movies, marked[marked >= 0]])
            seen = _matrix([catalogue.listed_copies[seen]], [np.ones(len(seen), bool)], catalogue)
            history.as_matrices = catalogue.key, _matrix([movies], [stars], catalogue), times, kinds, seen
        _, stars, times, kinds, seen = history.as_matrices
        ratings = Ratings(_ONE_USER, catalogue.movies, stars, times, kinds)
        return cls(catalogue, [person.user_id], ratings, seen, person)

    def stars_of(self, session: Session, user_ids: pd.Index) -> csr_array:
        """The ratings of any users, such as these people's neighbours. An unknown user has none."""
        from graphrec.algorithms.vectors import rows_or_empty

        if self.person is None:
            return rows_or_empty(self.ratings.stars, self.ratings.users.index.get_indexer(user_ids))
        found = histories_of(session, user_ids.tolist())
        rows = [_latest_ratings(found.get(user_id) or History(), self.catalogue) for user_id in user_ids]
        return _matrix([row[0] for row in rows], [row[1] for row in rows], self.catalogue)


def histories_of(session: Session, user_ids: Sequence[str]) -> dict[str, History]:
    """An unknown user is left out."""
    if session.service:
        return session.service.histories.of(user_ids)
    return read_histories(session.database, user_ids)


def history_of(session: Session, person: Person) -> History:
    """A person's stored history, if they have one, followed by the ratings that were given."""
    if person.user_id is None:
        history = History()
    elif found := histories_of(session, [person.user_id]):
        history = found[person.user_id]
    else:
        raise unknown_user_error(person.user_id)
    if not person.ratings:
        return history
    # In milliseconds, as in the Cypher files, so that they are newer than any stored rating.
    now = int(time.time() * 1000)
    return history.with_ratings(person.ratings, [person.times.get(movie, now) for movie in person.ratings])


def _latest_ratings(history: History, catalogue: Catalogue) -> tuple[NDArray, ...]:
    """Positions in rising order, with stars, times and kinds. Of two for one movie, the later counts."""
    movies = catalogue.positions(history.rated)
    order = np.lexsort((history.stars, history.times, movies))
    movies = movies[order]
    is_last = np.append(movies[1:] != movies[:-1], True)[: len(movies)] & (movies >= 0)
    kept = order[is_last]
    return movies[is_last], history.stars[kept], history.times[kept], history.kinds[kept]


def _matrix(movies: list[NDArray], values: list[NDArray], catalogue: Catalogue) -> csr_array:
    """A row for each array of positions."""
    from scipy.sparse import csr_array

    shape = len(movies), len(catalogue.ids)
    if not movies:
        return csr_array(shape)
    starts = np.array([0, *accumulate(map(len, movies))], np.int32)
    return csr_array((np.concatenate(values), np.concatenate(movies), starts), shape=shape)
