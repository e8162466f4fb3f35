"""Ratings in memory: the input of every algorithm."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from graphrec.algorithms.blocks import ranges
from graphrec.algorithms.shares import Shares
from graphrec.algorithms.vectors import row_of_entry

LIKED = 4.0
"""A rating of this many stars or more is a like."""
FEWEST_VARYING_STARS = 100
GIVEN, IMPLICIT, INFERRED = range(3)
"""The kinds of rating: stars that someone gave, a bare like or dislike, and what their viewing suggests."""
_USERS_SORTED_AT_ONCE = 1024


@dataclass(frozen=True)
class Ratings:
    """A users x movies matrix of stars, with what is known about its rows and columns.

    `users` (age, gender, occupation) and `movies` (title, year, genres, imdbId) are indexed by id in
    sorted order, so a tie broken by position is a tie broken by id, as in Cypher. `stars` has sorted
    indices, and `times` runs beside `stars.data`, in seconds, with 0 for unknown. So does `kinds`,
    which is None if all are GIVEN.
    """

    users: pd.DataFrame
    movies: pd.DataFrame
    stars: csr_array
    times: NDArray[np.int64]
    kinds: NDArray[np.int8] | None = None

    @classmethod
    def from_tables(cls, ratings: pd.DataFrame, movies: pd.DataFrame, users: pd.DataFrame) -> Self:
        """Index the tables of a `graphrec_loader.dataset.Dataset`, or of an export from the graph.

        A rating of something that is not among the movies is left out.
        """
        users = users.set_index("userId").sort_index()
        movies = movies.set_index("movieId").sort_index()
        rows = _positions(ratings["userId"], users.index)
        columns = _positions(ratings["movieId"], movies.index)
        order = np.argsort(rows.astype(np.int64) * len(movies) + columns, kind="stable")
        if (columns < 0).any():
            order, rows = order[columns[order] >= 0], rows[columns >= 0]
        stars = _matrix(
            ratings["rating"].to_numpy(np.float32)[order], rows, columns[order], (len(users), len(movies))
        )
        times = ratings["timestamp"].to_numpy(np.int64, na_value=0)[order]
        kinds = ratings["kind"].to_numpy(np.int8)[order] if "kind" in ratings else None
        return cls(users, movies, stars, times, kinds)

    @cached_property
    def inferred(self) -> NDArray[np.bool_]:
        """Beside `stars.data`: whether the rating was inferred from viewing."""
        return np.zeros(self.stars.nnz, bool) if self.kinds is None else self.kinds == INFERRED

    @cached_property
    def given(self) -> NDArray[np.bool_]:
        """Beside `stars.data`: whether someone gave these very stars. Only such ratings can be predicted."""
        return np.ones(self.stars.nnz, bool) if self.kinds is None else self.kinds == GIVEN

    @cached_property
    def has_stars(self) -> bool:
        """Whether stars can be predicted. A few among much viewing say nothing, nor do many equal ones."""
        given = self.stars.data[self.given]
        varying = len(given) - np.unique(given, return_counts=True)[1].max(initial=0)
        return bool(2 * len(given) >= self.stars.nnz or varying >= FEWEST_VARYING_STARS)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """The user position of each rating, beside `stars.data`."""
        return row_of_entry(self.stars)

    @cached_property
    def likes(self) -> csr_array:
        """1 where the user liked the movie."""
        return self.with_values(self.stars.data >= LIKED)

    def with_values(self, values: NDArray) -> csr_array:
        """A matrix with one value per rating in place of its stars. Zeros are left out."""
        matrix = csr_array(
            (values.astype(np.float32), self.stars.indices.copy(), self.stars.indptr.copy()),
            shape=self.stars.shape,
        )
        matrix.eliminate_zeros()
        return matrix

    def only(self, keep: NDArray[np.bool_]) -> Self:
        """The same users and movies with only some ratings; `keep` runs beside `stars.data`."""
        stars = _matrix(self.stars.data[keep], self.rows[keep], self.stars.indices[keep], self.stars.shape)
        kinds = None if self.kinds is None else self.kinds[keep]
        return replace(self, stars=stars, times=self.times[keep], kinds=kinds)

    def time_keys(self) -> Iterator[tuple[slice, NDArray[np.int64]]]:
        """Runs of whole histories, each with keys that sort its ratings by user and then by time.

        Sorting all ratings at once would take several times their memory.
        """
        starts = self.stars.indptr
        for users in ranges(len(starts) - 1, _USERS_SORTED_AT_ONCE):
            own = slice(starts[users.start], starts[users.stop])
            seconds = self.times[own] - self.times[own].min(initial=0)
            yield own, (self.rows[own] - users.start) * (seconds.max(initial=0) + 1) + seconds

    @property
    def shares(self) -> Shares[Ratings]:
        """All users as one share, so that what is written for `SplitRatings` works on these too."""
        return Shares(self)

    def where(self, keep: Callable[[Ratings], NDArray[np.bool_]]) -> Self:
        """`only`, in the form that `SplitRatings` has too."""
        return self.only(keep(self))


@dataclass(frozen=True)
class SplitRatings:
    """Ratings that no one process holds: each share is the `Ratings` of a run of the `users`."""

    users: pd.DataFrame
    movies: pd.DataFrame
    shares: Shares[Ratings]

    def where(self, keep: Callable[[Ratings], NDArray[np.bool_]]) -> Self:
        """The same users and movies with only some ratings, which `keep` marks in each share."""
        return replace(self, shares=self.shares.map(lambda share: share.where(keep)))


type AnyRatings = Ratings | SplitRatings


def history_lengths(ratings: AnyRatings) -> NDArray:
    """How many ratings each user has."""
    return np.concatenate(ratings.shares.each(lambda share: np.diff(share.stars.indptr)))


def user_rows(ratings: AnyRatings, rows: Callable[[Ratings], csr_array]) -> csr_array:
    """A small matrix with a row for each user, from the `rows` of each share."""
    return vstack(ratings.shares.each(rows), format="csr")


def of_users(ratings: AnyRatings, positions: NDArray) -> Ratings:
    """The stars and times of a few users. `positions` are in rising order."""
    users = ratings.users.iloc[positions]

    def own(share: Ratings) -> tuple[csr_array, NDArray]:
        is_chosen = share.users.index.isin(users.index)
        return share.stars[is_chosen], share.times[np.repeat(is_chosen, np.diff(share.stars.indptr))]

    stars, times = zip(*ratings.shares.each(own), strict=True)
    return Ratings(users, ratings.movies, vstack(stars, format="csr"), np.concatenate(times))


def latest_times(ratings: AnyRatings, count: int, until: float = np.inf) -> NDArray[np.int64]:
    """The last `count` known times up to `until`, in rising order."""

    def last(times: NDArray) -> NDArray:
        return times if len(times) <= count else np.partition(times, -count)[-count:].copy()

    found = ratings.shares.each(lambda share: last(share.times[(share.times != 0) & (share.times <= until)]))
    return np.sort(last(np.concatenate(found)))


def _positions(ids: pd.Series, index: pd.Index) -> NDArray[np.int32]:
    categories = ids.astype("category").cat
    # A missing id has the code -1, which takes the last place.
    positions = np.append(index.get_indexer(categories.categories), -1).astype(np.int32)
    return positions[categories.codes.to_numpy()]


def _matrix(values: NDArray, rows: NDArray, columns: NDArray, shape: tuple[int, int]) -> csr_array:
    starts = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=shape[0]))]).astype(np.int32)
    return csr_array((values, columns, starts), shape=shape)
