"""Sorts any Grouping's communities into a few broad tastes."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from graphrec.algorithms.groups.centres import by_community, centroids, closest, sizes
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.vectors import dense, sets_from_labels

MOST_FAMILIES = 8
BROADEST_SHARE = 0.3
"""A community at a smaller k that holds more of the users than this is no longer one taste."""

_MOST_COMPARED = 500
"""Only this many of the largest can found a family. The others join their parent's, or the nearest."""


@dataclass(frozen=True)
class Families:
    """`grouping` has the families as its communities, largest first.

    For each community, `family` is its position there, and `parent` is the position of the larger
    community that holds most of its members, if that is half or more, or else -1.
    """

    grouping: Grouping
    family: NDArray[np.int64]
    parent: NDArray[np.int64]


def find_families(grouping: Grouping, broader: csr_array | None = None) -> Families:
    """`broader` is users x the communities at a smaller k, each of which contains some of the grouping's.

    A community is in the family of its parent. Those without one are in one family if a broader community
    joins them. If that leaves too many families, those with the nearest centroids merge, by Ward's rule.
    """
    count = grouping.members.shape[1]
    if not count:
        return Families(grouping, np.zeros(0, np.int64), np.zeros(0, np.int64))
    parent = _parents(grouping)
    roots = np.flatnonzero(parent < 0)
    founders, others = roots[roots < _MOST_COMPARED], roots[roots >= _MOST_COMPARED]
    founding = replace(grouping, members=grouping.members[:, founders])
    family = np.zeros(count, np.int64)
    family[founders] = _merged(founding, _nested(founding, broader))
    if len(others):
        rest = replace(grouping, members=grouping.members[:, others])
        family[others] = family[founders[np.maximum(closest(centroids(founding), centroids(rest)), 0)]]
    for community in np.flatnonzero(parent >= 0):
        family[community] = family[parent[community]]
    family = np.unique(family, return_inverse=True)[1]
    members = csr_array((grouping.members @ sets_from_labels(family).T).sign(), dtype=np.float32)
    largest_first = np.argsort(-members.sum(axis=0), kind="stable")
    families = replace(grouping, members=members[:, largest_first])
    return Families(families, np.argsort(largest_first)[family], parent)


def _parents(grouping: Grouping) -> NDArray[np.int64]:
    size = sizes(grouping)
    shared = (by_community(grouping) @ grouping.members[:, :_MOST_COMPARED]).tocoo()
    holds = (size[shared.col] > size[shared.row]) & (2 * shared.data >= size[shared.row])
    child, holder = shared.row[holds], shared.col[holds]
    order = np.lexsort((holder, -shared.data[holds], child))
    children, first = np.unique(child[order], return_index=True)
    parent = np.full(len(size), -1)
    parent[children] = holder[order][first]
    return parent


def _nested(grouping: Grouping, broader: csr_array | None) -> NDArray:
    """A label for each community, which those inside one broader community share."""
    if broader is None:
        return np.arange(grouping.members.shape[1])
    tastes = broader[:, broader.sum(axis=0) <= BROADEST_SHARE * np.count_nonzero(np.diff(broader.indptr))]
    inside = csr_array((by_community(grouping) @ tastes).toarray() == sizes(grouping)[:, None])
    return connected_components(inside @ inside.T, directed=False)[1]


def _merged(grouping: Grouping, labels: NDArray) -> NDArray:
    """The labels after merging, each time the two whose union adds least to the variance within."""
    if labels.max() < MOST_FAMILIES:
        return labels
    joined = replace(grouping, members=csr_array((grouping.members @ sets_from_labels(labels).T).sign()))
    size, centres = sizes(joined).astype(float), centroids(joined)
    products = dense(centres @ centres.T).astype(float)
    squared_distances = np.diag(products)[:, None] + np.diag(products) - 2 * products
    costs = squared_distances * np.outer(size, size) / (size[:, None] + size)
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(size) - MOST_FAMILIES):
        kept, gone = np.unravel_index(costs.argmin(), costs.shape)
        # Lance and Williams's update. scipy has it too, but only for points that all weigh the same.
        costs[kept] = costs[:, kept] = (
            (size[kept] + size) * costs[kept] + (size[gone] + size) * costs[gone] - size * costs[kept, gone]
        ) / (size[kept] + size[gone] + size)
        costs[gone] = costs[:, gone] = np.inf
        size[kept] += size[gone]
        labels = np.where(labels == gone, kept, labels)
    return labels
