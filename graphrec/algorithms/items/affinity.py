"""Which of the leading movies suit a person: by genre, by how new they are, and by who likes them.

A movie that has just caught on has few edges yet, but all of these are known from its first days.
This module loads no compiler.

    profile(user) = sum of sign(stars - 2) * profile(rated movie) / (count + 8)
    affinity(user, movie) = exp(profile(user) . profile(movie)), or 1 if the movie is not a leader

What someone chooses to watch says more about their next choice than their stars do, so every rating
above 2 stars counts the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.hops import Affinities
from graphrec.algorithms.items.trends import Likes
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import main_directions, with_data

LEADERS = 200
"""Only so many of the movies with the highest trend have an affinity, so a query need not read the others."""
MOST_GENRES = 50
ASPECTS = {"genres": 8, "releases": 1, "arrivals": 1, "audiences": 4}
"""The parts of a profile, in order, and how many numbers each has."""
PROFILE_SIZE = sum(ASPECTS.values())
UNSEEN_RATINGS = 8
"""Added to a history's length, so that a few ratings make only a faint profile."""


@dataclass(frozen=True)
class Profiles:
    """`movies` has a profile in each row. A leader is a movie whose trend is above `leading_trend`."""

    movies: NDArray[np.float64]
    leading_trend: float

    @classmethod
    def of(cls, features: NDArray, weights: Sequence[float], trend: NDArray) -> Self:
        """From `movie_features`, scaled so that a product of two profiles holds each aspect's weight once."""
        leading_trend = float(np.sort(trend)[-LEADERS - 1]) if len(trend) > LEADERS else 0.0
        return cls(features * np.sqrt(np.repeat(weights, list(ASPECTS.values()))), leading_trend)

    def affinities(self, ratings: Ratings, trend: NDArray) -> Affinities:
        stars = ratings.stars
        sums = with_data(stars, np.sign(stars.data.astype(float) - 2)) @ self.movies
        people = sums / (np.diff(stars.indptr)[:, None] + UNSEEN_RATINGS)
        return Affinities(people, self.movies, np.flatnonzero(trend > self.leading_trend))


def genre_vectors(movies: pd.DataFrame) -> NDArray[np.float64]:
    """Movies x the commonest genres. A movie with any has a row of length 1."""
    marks = Traits.from_tables(movies.filter(["genres"]).reset_index(names="movieId")).marks
    vectors = marks[:, np.argsort(-marks.sum(axis=0), kind="stable")[:MOST_GENRES]].toarray().astype(float)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)


def movie_features(genres: NDArray, likes: Likes) -> NDArray[np.float64]:
    """Movies x `PROFILE_SIZE`: how each movie differs from the average like, in each of the `ASPECTS`.

    The factors bring the learned weights near 1, as those of the trend's signals are.
    """
    shares = likes.counts / np.maximum(likes.counts.sum(), 1)
    features = np.column_stack(
        [2.2 * _genre_axes(genres, shares), 3.5 * likes.newness, 2 * likes.arrival, _audience_axes(likes)]
    )
    return features - shares @ features


def _genre_axes(genres: NDArray, shares: NDArray) -> NDArray[np.float64]:
    """The principal components of the genres of the liked movies."""
    centred = _at_least(ASPECTS["genres"], genres - shares @ genres)
    return centred @ np.linalg.eigh((centred.T * shares) @ centred)[1][:, -ASPECTS["genres"] :]


def _audience_axes(likes: Likes) -> NDArray[np.float64]:
    """A correspondence analysis of the likes, which puts movies that the same people like close together."""
    users = np.unique(likes.users, return_inverse=True)[1]
    # Three imagined likes for everyone keep a pair of strangers from making an axis of their own.
    by_user, by_movie = (np.bincount(users) + 3) ** -0.5, (likes.counts + 3) ** -0.5
    cells = by_user[users] * by_movie[likes.movies], (users, likes.movies)
    matrix = csr_array(cells, shape=(len(by_user), len(by_movie)))
    strengths, directions = main_directions(matrix, ASPECTS["audiences"] + 1)
    # The first direction only says how much each movie is liked.
    axes = (directions * strengths * by_movie[:, None])[:, 1:] * len(users) ** 0.5
    return _at_least(ASPECTS["audiences"], axes.clip(-1, 1))


def _at_least(width: int, table: NDArray) -> NDArray:
    return np.pad(table, ((0, 0), (0, max(width - table.shape[1], 0))))
