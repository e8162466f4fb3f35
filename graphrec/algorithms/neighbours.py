"""Recommending what similar users rated highly."""

from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.ratings import Ratings

NEUTRAL_STARS = 2.0
PRIOR_WEIGHT = 0.1


def neighbour_hops(similar: csr_array, ratings: Ratings) -> Hops:
    """score = sum of similarity * (the neighbour's rating - NEUTRAL_STARS) + PRIOR_WEIGHT * prior."""
    return Hops(similar, ratings.with_values(ratings.stars.data - NEUTRAL_STARS), PRIOR_WEIGHT)
