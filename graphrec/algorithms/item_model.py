"""The learned movie-to-movie graph, and how a history is scored with it. Loads no compiler."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.ratings import Ratings

HISTORY = 500
AGE_SCALE = 3.0
AGE_DECAY = 0.75


@dataclass(frozen=True)
class ItemsConfig:
    """Settings of `fit_items`; `Pairs` shows where most of them act. The defaults need no tuning."""

    edges: int = 100
    """The most edges out of one movie."""
    core: int = 6000
    """Edges out of this many most-rated movies are solved exactly; the others are estimated."""
    targets: int = 20000
    """Edges lead to this many most-rated movies."""
    tastes: int = 48
    """How many broad tastes are taken away before edges are chosen."""
    ridge: float = 125.0
    relative_ridge: float = 3.0
    slope: float = 0.2
    lukewarm: float = 0.5
    activity_discount: float = 0.4
    sitting_share: float = 0.6
    sitting_length: float = 12.0
    undated_nearness: float = 0.7
    genre_weight: float = 5.0
    popularity_discount: float = 0.18
    negligible: float = 0.02
    """Edges under this share of a typical strongest edge are dropped, except each movie's best ten."""
    prior_share: float = 0.8
    """`mix` as a share of a typical strongest edge."""
    seed: int = 0


@dataclass(frozen=True)
class ItemModel:
    """`weights` is movies x movies, from source to target, and `mix` sets the weight of the prior."""

    weights: csr_array
    mix: float


def history_weight(stars: NDArray) -> NDArray[np.float64]:
    """-0.5 for 1 star, then 0, 0.5, 0.8 and 1: a disliked movie counts against what it suggests."""
    stars = np.asarray(stars, np.float64)
    return np.minimum(stars / 5, (stars - 2) / 2)


def item_hops(ratings: Ratings, model: ItemModel, recent: bool = False) -> Hops:
    """Every user's history as the first hop, and the model's edges as the second.

    For a user with `count` ratings in all, and an unknown timestamp read as 0:

    1. weight = min(stars / 5, (stars - 2) / 2).
    2. With `recent`, multiply it by (1 + age / 3) ** -0.75, where age is the number of the user's
       ratings with a strictly later timestamp.
    3. Keep the first 500 by |weight| descending, then timestamp descending, then movie id ascending.
    4. prior_weight = mix / sqrt(max(count, 1)).

    So score(movie) = the sum of weight * edge(rated -> movie), plus prior_weight * prior(movie).
    """
    weights, starts = history_weight(ratings.stars.data), ratings.stars.indptr
    counts = np.diff(starts)
    for user in np.flatnonzero(counts > (1 if recent else HISTORY)):
        own = slice(starts[user], starts[user + 1])
        weight, earliness = weights[own], -ratings.times[own]
        if recent:
            weight *= (1 + np.searchsorted(np.sort(earliness), earliness) / AGE_SCALE) ** -AGE_DECAY
        weight[np.lexsort((earliness, -np.abs(weight)))[HISTORY:]] = 0
    first = csr_array((weights, ratings.stars.indices.copy(), starts.copy()), shape=ratings.stars.shape)
    first.eliminate_zeros()
    return Hops(first, model.weights, model.mix / np.sqrt(np.maximum(counts, 1)))
