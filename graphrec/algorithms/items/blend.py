"""How `items` scores for a live audience: taste and the latest ratings, times the trend. Loads no compiler.

    score(movie) = (1 + sum of weight(rating) * edge(rated -> movie) / mix) * trend(movie)
    weight(rating) = history_weight(stars) * (taste / sqrt(count) + latest * (1 + age / 3) ** -0.75)

`count` is the number of the user's ratings, and `age` the number of those that are strictly later.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.items.model import AGE_DECAY, AGE_SCALE, HISTORY, ItemModel, history_weight
from graphrec.algorithms.items.trends import Likes, trend_signals
from graphrec.algorithms.ratings import Ratings


@dataclass(frozen=True)
class Blend:
    """The weights of the score. The defaults were fitted to four public audiences together."""

    taste: float = 1.0
    latest: float = 0.9
    signals: tuple[float, ...] = (0.1, 0.75, 0.02, 0.02, 0.25, 0.02, 0.55, 0.75)
    """One weight for each of `trends.SIGNALS`."""


def trend_numbers(likes: Likes, blend: Blend) -> NDArray[np.float64]:
    """Each movie's factor in the score, above 0 and at most 1. It needs no edges, so it is quick to renew."""
    return trend_of(trend_signals(likes), blend)


def trend_of(signals: NDArray, blend: Blend) -> NDArray[np.float64]:
    logarithms = signals @ blend.signals
    return np.exp(logarithms - logarithms.max(initial=-np.inf))


def blend_weights(ratings: Ratings, blend: Blend) -> csr_array:
    """Users x movies: the first 500 weights by size descending, then time descending, then movie id."""
    rows, starts = ratings.rows, ratings.stars.indptr
    ages = pd.Series(ratings.times).groupby(rows).rank(method="min", ascending=False).to_numpy() - 1
    counts = np.diff(starts)
    weights = history_weight(ratings.stars.data) * (
        blend.taste / np.sqrt(counts[rows]) + blend.latest * (1 + ages / AGE_SCALE) ** -AGE_DECAY
    )
    for user in np.flatnonzero(counts > HISTORY):
        own = slice(starts[user], starts[user + 1])
        weights[own][np.lexsort((ages[own], -np.abs(weights[own])))[HISTORY:]] = 0
    first = csr_array((weights, ratings.stars.indices.copy(), starts.copy()), shape=ratings.stars.shape)
    first.eliminate_zeros()
    return first


def blend_hops(ratings: Ratings, model: ItemModel, blend: Blend, trend: NDArray) -> Hops:
    """The score as two hops. The 1 in it is a path of its own, through a last stone that everyone has."""
    first = hstack([blend_weights(ratings, blend) / model.mix, np.ones((len(ratings.users), 1))], "csr")
    second = vstack([model.weights.multiply(trend), csr_array(trend[None])], "csr")
    return Hops(csr_array(first), csr_array(second), 0.0)


def reason_kind(paths: float, has_liked_path: bool, trending: bool) -> str:
    """Why a movie is listed: "liked", "trending" or "popular".

    `paths` is the sum in the score, which stands beside the 1 that everyone gets, and `trending` is
    `is_trending` of the movie. A trending movie is put down to taste only if taste gave half of its score.
    """
    if has_liked_path and (paths >= 1 or not trending):
        return "liked"
    return "trending" if trending else "popular"
