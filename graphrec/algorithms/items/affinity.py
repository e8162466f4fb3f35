"""Which of the leading movies suit a person, by genre and by how new they are. Loads no compiler.

A movie that has just caught on has few edges yet, but its genres and its year are known from the start.

    profile(user) = sum of (stars - 2) / 3 * profile(rated movie) / (count + 8)
    affinity(user, movie) = exp(profile(user) . profile(movie)), or 1 if the movie is not a leader
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.hops import Affinities
from graphrec.algorithms.items.trends import Likes
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import with_data

LEADERS = 200
"""Only so many of the movies with the highest trend have an affinity, so a query need not read the others."""
MOST_GENRES = 50
GENRE_AXES = 8
PROFILE_SIZE = GENRE_AXES + 1
UNSEEN_RATINGS = 8
"""Added to a history's length, so that a few ratings make only a faint profile."""


@dataclass(frozen=True)
class Profiles:
    """`movies` has a profile in each row. A leader is a movie whose trend is above `leading_trend`."""

    movies: NDArray[np.float64]
    leading_trend: float

    @classmethod
    def of(cls, features: NDArray, genres: float, releases: float, trend: NDArray) -> Self:
        """From `movie_features`, scaled so that a product of two profiles holds each weight once."""
        leading_trend = float(np.sort(trend)[-LEADERS - 1]) if len(trend) > LEADERS else 0.0
        return cls(features * np.sqrt([genres] * GENRE_AXES + [releases]), leading_trend)

    def affinities(self, ratings: Ratings, trend: NDArray) -> Affinities:
        stars = ratings.stars
        sums = with_data(stars, (stars.data.astype(float) - 2) / 3) @ self.movies
        people = sums / (np.diff(stars.indptr)[:, None] + UNSEEN_RATINGS)
        return Affinities(people, self.movies, np.flatnonzero(trend > self.leading_trend))


def genre_vectors(movies: pd.DataFrame) -> NDArray[np.float64]:
    """Movies x the commonest genres. A movie with any has a row of length 1."""
    marks = Traits.from_tables(movies.filter(["genres"]).reset_index(names="movieId")).marks
    vectors = marks[:, np.argsort(-marks.sum(axis=0), kind="stable")[:MOST_GENRES]].toarray().astype(float)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)


def movie_features(genres: NDArray, likes: Likes) -> NDArray[np.float64]:
    """How each movie differs from the average like: along the genres' principal axes, and in newness.

    The two factors bring the learned weights near 1, as those of the trend's signals are.
    """
    shares = likes.counts / np.maximum(likes.counts.sum(), 1)
    centred = np.pad(genres - shares @ genres, ((0, 0), (0, max(GENRE_AXES - genres.shape[1], 0))))
    axes = np.linalg.eigh((centred.T * shares) @ centred)[1][:, -GENRE_AXES:]
    return np.column_stack([2.2 * centred @ axes, 3.5 * (likes.newness - shares @ likes.newness)])
