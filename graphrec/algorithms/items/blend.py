"""How `items` scores for a live audience: taste and the latest ratings, times the trend. Loads no compiler.

    score(movie) = (1 + sum of weight(rating) * edge(rated -> movie) / mix) * trend(movie) * affinity
    weight(rating) = history_weight(stars) * (taste / sqrt(count) + latest * (1 + age / 3) ** -0.75)

`count` is the number of the user's ratings, and `age` the number of those that are strictly later.
`affinity.py` defines the last factor.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.items.affinity import Profiles
from graphrec.algorithms.items.model import ItemModel, first_hop
from graphrec.algorithms.items.trends import Likes, trend_signals
from graphrec.algorithms.ratings import Ratings


@dataclass(frozen=True)
class Blend:
    """The weights of the score. The defaults were chosen on the earlier periods of four public audiences."""

    taste: float = 1.0
    latest: float = 0.9
    signals: Sequence[float] = (0.1, 0.65, 0.02, 0.02, 0.25, 0.02, 0.35, 0.75, 0.2, 0.1)
    """One weight for each of `trends.SIGNALS`."""
    affinity: Sequence[float] = (0.4, 0.4, 0.3, 0.7)
    """One weight for each of `affinity.ASPECTS`."""


def trend_numbers(likes: Likes, blend: Blend) -> NDArray[np.float64]:
    """Each movie's factor in the score, above 0 and at most 1. It needs no edges, so it is quick to renew."""
    return trend_of(trend_signals(likes), blend)


def trend_of(signals: NDArray, blend: Blend) -> NDArray[np.float64]:
    logarithms = signals @ blend.signals
    return np.exp(logarithms - logarithms.max(initial=-np.inf))


def blend_weights(ratings: Ratings, blend: Blend, mix: float = 1.0) -> csr_array:
    """Users x movies: weight(rating) / mix, for the 500 largest in size."""
    return first_hop(
        ratings, lambda recency, count: (blend.taste / count**0.5 + blend.latest * recency) / mix
    )


def blend_hops(ratings: Ratings, model: ItemModel, blend: Blend, trend: NDArray, profiles: Profiles) -> Hops:
    first = blend_weights(ratings, blend, model.mix)
    return Hops(first, model.weights, 1.0, trend, profiles.affinities(ratings, trend))
