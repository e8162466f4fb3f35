"""Expected stars, from movie biases and taste factors. Predicting needs only numpy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphrec.algorithms.blocks import map_blocks, ranges

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from graphrec.algorithms.ratings import Ratings

FACTORS = 12
ROUNDS = 8
NOISE = 0.6
"""The variance of a rating around its expectation."""
BIAS_RIDGE = 3.0
FACTOR_RIDGE = 9.0
ROWS_PER_BLOCK = 1024


@dataclass(frozen=True)
class StarsModel:
    """stars = mean + movie bias + person bias + person factors . movie factors

    Only the movies' side is kept, as rows of [bias, factors...] with the variance of each. A person's
    side is solved from their history on each call, so new people and new ratings count at once.
    Movies are positions in the fitted `Ratings`; -1 stands for a movie that the model does not know.
    """

    scale: NDArray[np.float64]
    """The lowest, mean and highest stars."""
    movies: NDArray[np.float32]
    variances: NDArray[np.float32]

    def predict(
        self, history_movies: ArrayLike, history_stars: ArrayLike, target_movies: ArrayLike
    ) -> NDArray:
        """The stars that someone with this history would give each target."""
        history, targets = np.asarray(history_movies, int), np.asarray(target_movies, int)
        movies = self.movies[history]
        residuals = np.asarray(history_stars, float) - self.scale[1] - movies[:, 0]
        moments = _second_moments(movies, self.variances[history]).sum(axis=0, keepdims=True)
        person, _ = _solve(moments, residuals[None] @ _inputs(movies))
        return self._stars(person, targets)

    def predict_many(self, histories: csr_array, people: NDArray, target_movies: NDArray) -> NDArray:
        """`predict` for pairs of a row of `histories` (people x movies, stars) and a movie."""
        sides, _ = _fit_side(histories, self.scale[1], self.movies[:-1], self.variances[:-1])
        return self._stars(sides[people], target_movies)

    def _stars(self, people: NDArray, targets: NDArray) -> NDArray[np.float64]:
        lowest, mean, highest = self.scale
        movies = self.movies[targets]
        return np.clip(mean + movies[:, 0] + (people * _inputs(movies)).sum(axis=1), lowest, highest)


def fit_stars(ratings: Ratings, seed: int = 0) -> StarsModel:
    """Alternating least squares that allows for each side's uncertainty (variational Bayes)."""
    by_user, by_movie = ratings.stars, ratings.stars.T.tocsr()
    stars = by_user.data if by_user.nnz else np.array([1.0, 5.0])
    mean = stars.mean(dtype=np.float64)
    movies = np.random.default_rng(seed).normal(0, 0.1, (by_movie.shape[0], 1 + FACTORS)).astype(np.float32)
    movies[:, 0] = 0
    variances = np.zeros_like(movies)
    for _ in range(ROUNDS):
        movies, variances = _fit_side(by_movie, mean, *_fit_side(by_user, mean, movies, variances))
    unknown_movie = ((0, 1), (0, 0))
    scale = np.array([stars.min(), mean, stars.max()])
    return StarsModel(scale, np.pad(movies, unknown_movie), np.pad(variances, unknown_movie))


def _fit_side(stars: csr_array, mean: float, others: NDArray, variances: NDArray) -> tuple[NDArray, NDArray]:
    """Each row's [bias, factors...] and their variances, given those of the columns."""
    shared = (stars, np.float32(mean) + others[:, 0], _inputs(others), _second_moments(others, variances))
    blocks = ranges(stars.shape[0], ROWS_PER_BLOCK) or [range(0)]
    sides, spreads = zip(*map_blocks(_fit_block, blocks, *shared), strict=True)
    return np.concatenate(sides), np.concatenate(spreads)


def _fit_block(
    block: range, stars: csr_array, baselines: NDArray, inputs: NDArray, moments: NDArray
) -> tuple[NDArray, NDArray]:
    rows = stars[block.start : block.stop].astype(np.float32)
    rows.data -= baselines[rows.indices]
    wanted = rows @ inputs
    rows.data[:] = 1
    return _solve(rows @ moments, wanted)


def _inputs(side: NDArray) -> NDArray:
    """What the other side's [bias, factors...] are multiplied by."""
    return np.column_stack([np.ones(len(side), np.float32), side[:, 1:]])


def _second_moments(side: NDArray, variances: NDArray) -> NDArray:
    """The upper triangle of each row's expected outer product of inputs."""
    inputs = _inputs(side)
    i, j = np.triu_indices(side.shape[1])
    return np.ascontiguousarray(inputs[:, i] * inputs[:, j] + variances[:, i] * ((i == j) & (i > 0)))


def _solve(moments: NDArray, wanted: NDArray) -> tuple[NDArray, NDArray]:
    size = wanted.shape[1]
    i, j = np.triu_indices(size)
    systems = np.empty((len(wanted), size, size), np.float32)
    systems[:, i, j] = systems[:, j, i] = moments
    systems += np.diag([BIAS_RIDGE] + [FACTOR_RIDGE] * (size - 1))
    solved = np.linalg.solve(systems, wanted[..., None])[..., 0]
    return solved, NOISE / systems.diagonal(axis1=1, axis2=2)
