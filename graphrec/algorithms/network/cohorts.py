"""Takes out of users' vectors what they share only because they were active at the same time.

People mostly rate what was current, so the strongest likeness between two histories is often their date.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import sets_from_labels, unit_rows, with_data

TASTES = 16
"""The directions that are kept. On validation splits, more of them let the date back in."""

_COHORTS = 50
_SPREAD, _FEWEST_CONTEMPORARIES = 0.05, 30
"""A user's contemporaries are a Gaussian over the users by date, with this share of them as its spread."""


@dataclass(frozen=True)
class Cohorts:
    """The users by date, cut into equal runs at `ends`, with the mean `directions` of those around each.

    `tastes` projects what is left of a vector onto its main directions.
    """

    ends: NDArray[np.int64]
    directions: NDArray[np.float32]
    tastes: NDArray[np.float32]

    @classmethod
    def fit(cls, vectors: NDArray, dates: NDArray) -> Self:
        ends = np.quantile(dates, np.arange(1, _COHORTS) / _COHORTS, method="lower")
        cohort = np.searchsorted(ends, dates)
        sums = sets_from_labels(cohort).astype(np.float32) @ vectors
        spread = _COHORTS * max(_SPREAD, _FEWEST_CONTEMPORARIES / len(dates))
        nearness = np.exp(-(((np.arange(_COHORTS)[:, None] - np.arange(len(sums))) / spread) ** 2) / 2)
        directions = unit_rows(nearness @ sums)
        rest = unit_rows(_without(vectors, directions[cohort])).astype(np.float64)
        strongest_first = np.linalg.eigh(rest.T @ rest)[1][:, ::-1]
        return cls(ends, directions, strongest_first[:, :TASTES].astype(np.float32))

    def removed(self, vectors: NDArray, dates: NDArray) -> NDArray:
        """Unit rows with no part along their cohort's direction. A later date is in the last cohort."""
        return unit_rows(_without(vectors, self.directions[np.searchsorted(self.ends, dates)]) @ self.tastes)


def _without(vectors: NDArray, directions: NDArray) -> NDArray:
    # A trace stays, so that users who are exactly like their cohort are still like each other.
    return vectors - 0.999 * (vectors * directions).sum(axis=1, keepdims=True) * directions


def median_dates(ratings: Ratings) -> NDArray[np.int64]:
    """When each user was active: the median time of their dated ratings, or 0 if they have none."""
    dates = np.zeros(ratings.stars.shape[0], np.int64)
    for own, keys in ratings.time_keys():
        dated = np.flatnonzero(ratings.times[own] > 0)
        in_order = own.start + dated[np.argsort(keys[dated])]
        users, firsts, counts = np.unique(ratings.rows[in_order], return_index=True, return_counts=True)
        dates[users] = ratings.times[in_order[firsts + counts // 2]]
    return dates


def timelessness(ratings: Ratings, dates: NDArray) -> NDArray[np.float32]:
    """For each movie, how widely its raters are spread over time, from near 0 to 1 for as widely as all."""
    places = np.searchsorted(np.sort(dates), dates) / len(dates)
    usual, movies = places.var(), len(ratings.movies)
    if not usual:
        return np.ones(movies, np.float32)
    raters = with_data(ratings.stars, np.ones(ratings.stars.nnz)).T
    count, total, squares = (raters @ places**power for power in range(3))
    count = np.maximum(count, 1)
    # Adding the usual variance once corrects the bias of a small sample, and gives a lone rater 1.
    variance = (squares - total**2 / count + usual) / count
    return np.sqrt(np.clip(variance / usual, 0, 1)).astype(np.float32)
