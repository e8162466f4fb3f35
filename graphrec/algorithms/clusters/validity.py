"""How tight and how well separated a Grouping's communities are, in its own feature space."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import ranges
from graphrec.algorithms.groups.centres import centroids, sizes
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.vectors import (
    Vectors,
    ranks_in_row,
    row_of_entry,
    sample_of,
    sets_from_labels,
    squared_lengths,
    unit_rows,
    with_data,
)

MEASURES = ("mse", "dunn", "similarity", "silhouette", "calinskiHarabasz", "daviesBouldin")
SAMPLE = 4000
"""Dunn and silhouette compare every pair of users, so they are taken on at most this many."""


def validity(grouping: Grouping, seed: int = 0) -> dict[str, float]:
    """Six measures over the exact members; NaN if undefined. Lower is better for the first and last.

    mse: the mean squared distance from a user to their centroid.
    dunn: the least distance between users of different communities, over the greatest within one.
    similarity: the mean cosine between two users of the same community.
    silhouette, calinskiHarabasz, daviesBouldin: as in scikit-learn.

    A user in several communities counts in the one whose centroid is nearest.
    """
    result = dict.fromkeys(MEASURES, np.nan)
    if grouping.features is None or not grouping.members.nnz:
        return result
    users, labels = _one_community_each(grouping, grouping.features)
    points = grouping.features[users].astype(np.float64)
    parts = Grouping(grouping.name, csr_array(sets_from_labels(labels).T), points)
    centres, size = centroids(parts).astype(np.float64), sizes(parts)
    errors = _squared_distances(points, np.arange(len(users)), centres, labels)
    result["mse"] = errors.mean()
    with np.errstate(divide="ignore", invalid="ignore"):
        units = unit_rows(points).astype(np.float64)
        cosines = squared_lengths(csr_array(parts.members.T) @ units).sum() - squared_lengths(units).sum()
        result["similarity"] = cosines / (size * (size - 1)).sum()
        if 1 < len(size) < len(users):
            middle = np.asarray(points.mean(axis=0))
            between = size @ squared_lengths(centres) - len(users) * middle @ middle
            result["calinskiHarabasz"] = between / (len(size) - 1) / (errors.sum() / (len(users) - len(size)))
            result["daviesBouldin"] = _davies_bouldin(centres, np.bincount(labels, np.sqrt(errors)) / size)
            sample = sample_of(len(users), SAMPLE, seed)
            result |= _pairwise_measures(points[sample], labels[sample])
    return {name: float(value) if np.isfinite(value) else np.nan for name, value in result.items()}


def _one_community_each(grouping: Grouping, features: Vectors) -> tuple[NDArray, NDArray]:
    members, users = grouping.members, row_of_entry(grouping.members)
    distances = _squared_distances(features, users, centroids(grouping), members.indices)
    nearest = ranks_in_row(with_data(members, -distances)) == 0
    return users[nearest], np.unique(members.indices[nearest], return_inverse=True)[1]


def _squared_distances(points: Vectors, rows: NDArray, centres: Vectors, labels: NDArray) -> NDArray:
    blocks = ranges(len(rows), max(1, 4_000_000 // points.shape[1]))
    return np.concatenate([squared_lengths(points[rows[block]] - centres[labels[block]]) for block in blocks])


def _davies_bouldin(centres: Vectors, radii: NDArray) -> float:
    """scikit-learn's takes no sparse points, and holds the distances between all centres at once."""
    from sklearn.metrics import pairwise_distances_chunked

    def worst_overlap(gaps: NDArray, start: int) -> NDArray:
        reach = radii[start : start + len(gaps), None] + radii
        return (reach / np.where(gaps, gaps, np.inf)).max(axis=1)

    overlaps = pairwise_distances_chunked(centres, reduce_func=worst_overlap, working_memory=64)
    return np.concatenate(list(overlaps)).mean()


def _pairwise_measures(points: Vectors, labels: NDArray) -> dict[str, float]:
    from sklearn.metrics import euclidean_distances, silhouette_score

    if not 1 < len(np.unique(labels)) < len(labels):
        return {}
    distances, together = euclidean_distances(points), labels[:, None] == labels
    return {
        "dunn": distances.min(where=~together, initial=np.inf) / distances.max(where=together, initial=0),
        "silhouette": silhouette_score(distances, labels, metric="precomputed"),
    }
