"""Guesses which movies a newcomer who rates a lot will rate, whether they like them or not.

That is what the k-clique paper's measure rewards. These methods are told how active their newcomers are,
which a real service never knows, so they are experiments and no part of `recommend`.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from scipy.special import expit, logit

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.popularity import rating_counts
from graphrec.algorithms.ratings import Ratings

CANDIDATES = 250
_NEWTON_STEPS = 6
_SCALES = np.array([1.0, 12.0, 0.5])
"""About one standard deviation of ln(activity), age and gender."""


def weighted_count(train: Ratings, people: int, power: float) -> Hops:
    """A movie scores the sum over its raters of their number of ratings to the `power`."""
    activity = np.diff(train.stars.indptr)
    scores = train.with_values(((activity / activity.max()) ** power)[train.rows]).sum(axis=0)
    return same_for_all(scores, people)


def same_for_all(scores: NDArray, people: int) -> Hops:
    return Hops(csr_array(np.ones((people, 1))), csr_array(scores[None]), 0.0)


@dataclass(frozen=True)
class Setting:
    """Newcomers are taken to have `multiple` times the fewest ratings that they can have."""

    slope_ridge: float
    trait_ridge: float
    multiple: float

    def __str__(self) -> str:
        return f"slope ridge {self.slope_ridge}, trait ridge {self.trait_ridge}, multiple {self.multiple}"


SETTINGS = [Setting(*values) for values in product((1, 10), (5, 30, 1000), (1, 1.5, 2, 3))]


class ActivityModel:
    """For each much-rated movie, a logistic regression of "rated it" on ln(activity), age and gender.

    Unlike a weighted count, it carries the trend past the most active user that it has seen.
    """

    def __init__(self, train: Ratings) -> None:
        activity = np.diff(train.stars.indptr)
        users, counts = np.flatnonzero(activity), rating_counts(train)
        self._width = len(counts)
        self._movies = np.sort(np.argsort(-counts, kind="stable")[:CANDIDATES])
        self._rated = (train.stars[users][:, self._movies].toarray() > 0).astype(np.float32)
        traits = train.users.assign(activity=np.log(np.maximum(activity, 1)))
        traits = traits.assign(gender=traits["gender"].map({"F": 1, "M": 0}))[["activity", "age", "gender"]]
        traits = traits.astype(float)
        self._usual_activity = traits["activity"].iloc[users].mean()
        standard = ((traits - traits.iloc[users].mean()) / _SCALES).fillna(0)
        self._inputs = np.column_stack([np.ones(len(standard)), standard]).astype(np.float32)
        self._features = self._inputs[users]
        self._fitted: dict[tuple[float, float], NDArray] = {}

    def hops(self, people: NDArray, least_ratings: int, setting: Setting) -> Hops:
        """From each person, a position among the users, to their chance of rating each movie."""
        ridges = (setting.slope_ridge, setting.trait_ridge)
        if ridges not in self._fitted:
            self._fitted[ridges] = self._fit(*ridges)
        asked = self._inputs[people]
        asked[:, 1] = np.log(setting.multiple * least_ratings) - self._usual_activity
        chances = expit(asked @ self._fitted[ridges].T)
        starts = np.arange(len(people) + 1) * len(self._movies)
        second = csr_array(
            (chances.ravel(), np.tile(self._movies, len(people)), starts), (len(people), self._width)
        )
        return Hops(eye_array(len(people), format="csr"), second, 0.0)

    def _fit(self, slope_ridge: float, trait_ridge: float) -> NDArray:
        """Newton's method for all movies at once. Slopes are drawn to 1: twice as active, twice the odds."""
        features, size = self._features, self._features.shape[1]
        ridges, usual = np.array([0.01, slope_ridge, trait_ridge, trait_ridge]), np.array([0, 1, 0, 0])
        outer = (features[:, :, None] * features[:, None, :]).reshape(len(features), -1)
        weights = np.zeros((len(self._movies), size), np.float32)
        weights[:, 0] = logit(self._rated.mean(axis=0).clip(0.01, 0.99))
        for _ in range(_NEWTON_STEPS):
            chances = 0.5 + 0.5 * np.tanh(features @ weights.T / 2)
            curvature = ((chances * (1 - chances)).T @ outer).reshape(-1, size, size) + np.diag(ridges)
            gradient = (self._rated - chances).T @ features - ridges * (weights - usual)
            weights += np.linalg.solve(curvature, gradient[..., None])[..., 0]
        return weights
