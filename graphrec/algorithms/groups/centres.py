"""The size and the centre of any Grouping's communities, and which is closest to a user."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import ranges
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.vectors import Vectors, dense, divide_rows, squared_lengths
from graphrec.errors import InputError, LimitError

MAX_COMMUNITIES = 250_000
_BLOCK_CELLS = 1_000_000


def by_community(grouping: Grouping) -> csr_array:
    """Communities x users, 1 for an exact member."""
    count = grouping.members.shape[1]
    if count > MAX_COMMUNITIES:
        raise LimitError(
            f"{count:,} communities are more than the limit of {MAX_COMMUNITIES:,}. "
            "Use a larger --k or --method percolation."
        )
    return csr_array(grouping.members.T, dtype=np.float32)


def sizes(grouping: Grouping) -> NDArray[np.int64]:
    """The number of exact members of each community."""
    return np.bincount(grouping.members.indices, minlength=grouping.members.shape[1])


def centroids(grouping: Grouping) -> Vectors:
    """The mean feature vector of each community's members; sparse if the features are."""
    if grouping.features is None:
        raise InputError(f"The grouping {grouping.name!r} has no feature vectors, so it has no centroids.")
    return divide_rows(by_community(grouping) @ grouping.features, sizes(grouping))


def closest(centroids: Vectors, vectors: Vectors) -> NDArray[np.int32]:
    """The position of the nearest centroid to each row, or -1 for a zero row or if there are none."""
    found = np.full(vectors.shape[0], -1, np.int32)
    if not centroids.shape[0]:
        return found
    offsets = squared_lengths(centroids) / 2
    for block in ranges(len(found), max(1, _BLOCK_CELLS // max(centroids.shape))):
        rows = slice(block.start, block.stop)
        found[rows] = np.argmax(dense(vectors[rows]) @ centroids.T - offsets, axis=1)
    return np.where(squared_lengths(vectors) > 0, found, np.int32(-1))


def closest_of_outsiders(grouping: Grouping) -> csr_array:
    """Users x communities, 1 for the closest community of each user who is in none."""
    users = communities = np.zeros(0, np.int32)
    if grouping.features is not None:
        outsiders = np.flatnonzero(np.diff(grouping.members.indptr) == 0).astype(np.int32)
        found = closest(centroids(grouping), grouping.features[outsiders])
        users, communities = outsiders[found >= 0], found[found >= 0]
    return csr_array((np.ones(len(users), np.float32), (users, communities)), shape=grouping.members.shape)
