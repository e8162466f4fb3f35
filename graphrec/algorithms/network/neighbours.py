"""Recommending what similar users rated highly."""

from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.ratings import Ratings

NEUTRAL_STARS = 2.0
PRIOR_WEIGHT = 1.0


def neighbour_hops(similar: csr_array, ratings: Ratings) -> Hops:
    """score = the sum of similarity * (the neighbour's stars - 2), plus 1.0 * prior.

    Both constants gave the best nDCG@10, or within 0.001 of it, on validation splits of ML-100K and
    ml-latest-small. The stars themselves, and likes alone, scored lower.
    """
    return Hops(similar, ratings.with_values(ratings.stars.data - NEUTRAL_STARS), PRIOR_WEIGHT)
