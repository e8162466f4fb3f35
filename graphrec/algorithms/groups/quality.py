"""Figures by which to compare groupings. Each counts a user in the largest of their communities only."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.vectors import row_of_entry, undirected


def largest_own(members: csr_array) -> NDArray[np.int64]:
    """The position of each user's largest community, or -1."""
    firsts = np.append(members.sorted_indices().indices, -1).astype(np.int64)
    return firsts[np.where(np.diff(members.indptr) > 0, members.indptr[:-1], -1)]


def date_share(members: csr_array, dates: NDArray) -> float | None:
    """The share of the variance in members' dates that their community explains. A date of 0 is unknown."""
    own = largest_own(members)
    counted = (own >= 0) & (dates > 0)
    if len(np.unique(dates[counted])) < 2:
        return None
    own, offsets = own[counted], dates[counted] - dates[counted].mean()
    between = np.bincount(own, offsets) ** 2 / np.maximum(np.bincount(own), 1)
    return float(between.sum() / (offsets @ offsets))


def modularity(members: csr_array, adjacency: csr_array) -> float | None:
    """Newman's modularity on the unweighted graph. A user in no community is one by themselves."""
    graph, own = undirected(adjacency), largest_own(members)
    if not graph.nnz:
        return None
    own = np.where(own >= 0, own, members.shape[1] + np.arange(len(own)))
    inside = np.mean(own[row_of_entry(graph)] == own[graph.indices])
    return float(inside - ((np.bincount(own, np.diff(graph.indptr)) / graph.nnz) ** 2).sum())
