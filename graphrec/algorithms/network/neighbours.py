"""Recommending what similar users rated highly."""

import numpy as np
from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.network.default_graph import user_graph
from graphrec.algorithms.network.similarity import nearest
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import rows_or_empty, squared_lengths

NEUTRAL_STARS = 2.0
PRIOR_WEIGHT = 1.0


def neighbour_hops(similar: csr_array, ratings: Ratings) -> Hops:
    """score = the sum of similarity * (the neighbour's stars - 2), plus 1.0 * prior.

    Both constants gave the best nDCG@10, or within 0.001 of it, on validation splits of ML-100K and
    ml-latest-small. The stars themselves, and likes alone, scored lower.
    """
    return Hops(similar, ratings.with_values(ratings.stars.data - NEUTRAL_STARS), PRIOR_WEIGHT)


def fit_neighbour_hops(ratings: Ratings) -> Hops:
    """On the default graph. Those whom it leaves out get their nearest users, as they do on demand."""
    graph = user_graph(ratings)
    left_out = squared_lengths(graph.vectors) == 0
    found = nearest(graph.vectors, count=graph.neighbours, queries=graph.space.place(ratings)[left_out])
    on_demand = rows_or_empty(found, np.where(left_out, np.cumsum(left_out) - 1, -1)) if found.nnz else 0
    return neighbour_hops(graph.similar + on_demand, ratings)
