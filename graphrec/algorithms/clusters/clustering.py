"""Splits users into clusters by their feature vectors."""

import logging
import warnings
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from graphrec.algorithms.groups.centres import centroids, closest
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.vectors import sample_of, sets_from_labels
from graphrec.errors import InputError, LimitError

METHODS = (
    "kmeans", "mini-batch-kmeans", "birch", "mean-shift",
    "affinity-propagation", "ward", "spectral", "gaussian-mixture",
)  # fmt: skip
AUTO_COUNTS = (*range(2, 13), 15, 18)
MAX_COUNT = 500
_SEARCH_USERS = 2000

log = logging.getLogger("graphrec")


def cluster(
    features: ArrayLike,
    method: str = "kmeans",
    count: int | Literal["auto"] = "auto",
    *,
    seed: int = 0,
    name: str | None = None,
) -> Grouping:
    """One cluster for each user, except those whose features are all zero.

    "auto" takes the count with the best silhouette. Mean shift and affinity propagation find their own
    count, and come as near as they can to a given one. Methods that are quadratic in users fit a sample,
    and the others join the nearest centroid.
    """
    vectors = np.asarray(features, np.float32)
    users, points = _usable(vectors, method)
    from graphrec.algorithms.clusters.clusterers import CLUSTERERS

    clusterer = CLUSTERERS[method]
    sample = sample_of(len(points), clusterer.most_users or len(points), seed)
    if count != "auto":
        _check_count(count, len(np.unique(points[sample], axis=0)))
        tries = _tries(points[sample], method, [count], seed)
        labels = min(tries, key=lambda labels: abs(labels.max() + 1 - count))
        if labels.max() + 1 != count:
            log.info("%s found %d clusters, and cannot be held to %d.", method, labels.max() + 1, count)
    elif len(sample) > _SEARCH_USERS:
        scores = silhouette_by_count(vectors, method, seed=seed)
        labels = _tries(points[sample], method, [max(scores, key=scores.__getitem__, default=1)], seed)[0]
    else:
        labels = max(_scored_tries(points[sample], method, seed), key=lambda scored: scored[0])[1]

    label_of = np.full(len(vectors), -1)
    if len(sample) < len(points):
        log.info(
            "%s was fitted on a sample of %s of the %s users; the rest joined the nearest cluster.",
            method, f"{len(sample):,}", f"{len(points):,}",
        )  # fmt: skip
        fitted = Grouping(method, csr_array(sets_from_labels(labels).T, dtype=np.float32), points[sample])
        label_of[users] = closest(centroids(fitted), points)
    label_of[users[sample]] = labels
    return Grouping(name or method, _members_largest_first(label_of), vectors)


def silhouette_by_count(features: ArrayLike, method: str = "kmeans", *, seed: int = 0) -> dict[int, float]:
    """The silhouette of each count that "auto" tries, on a sample of at most 2,000 users."""
    _, points = _usable(np.asarray(features, np.float32), method)
    from graphrec.algorithms.clusters.clusterers import CLUSTERERS

    most = min(CLUSTERERS[method].most_users or _SEARCH_USERS, _SEARCH_USERS)
    scored = _scored_tries(points[sample_of(len(points), most, seed)], method, seed)
    scored.sort(key=lambda pair: (pair[1].max(), pair[0]))
    return {int(labels.max()) + 1: score for score, labels in scored if score > -np.inf}


def _usable(vectors: NDArray, method: str) -> tuple[NDArray, NDArray]:
    if method not in METHODS:
        raise InputError(f"There is no clustering method {method!r}. Choose from: {', '.join(METHODS)}.")
    users = np.flatnonzero(vectors.any(axis=1))
    if not len(users):
        raise InputError("No user has any ratings to be clustered by. Load some ratings first.")
    return users, vectors[users].astype(np.float64)


def check_count_limit(count: int) -> None:
    if count > MAX_COUNT:
        raise LimitError(f"{count:,} clusters are more than the limit of {MAX_COUNT}. Use a lower --count.")


def _check_count(count: int, different_users: int) -> None:
    check_count_limit(count)
    if not 1 <= count <= different_users:
        raise InputError(
            f"Cannot make {count} clusters of users with {different_users} different feature vectors. "
            f"Use a --count from 1 to {different_users}, or auto."
        )


def _tries(points: NDArray, method: str, counts: Sequence[int], seed: int) -> list[NDArray]:
    """Labels that run from 0 with no gaps."""
    from graphrec.algorithms.clusters.clusterers import CLUSTERERS

    different, same_as = np.unique(points, axis=0, return_inverse=True)
    if max(counts) == 1:
        return [np.zeros(len(points), int)]
    if min(counts) == len(different):
        return [same_as.ravel()]
    # One thread keeps sums, and so labels, the same on every run. Warnings that a try did not converge
    # are left out because its silhouette says how good it is.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        tries = CLUSTERERS[method].tries(points, counts, seed)
        return [np.unique(labels, return_inverse=True)[1] for labels in tries]


def _scored_tries(points: NDArray, method: str, seed: int) -> list[tuple[float, NDArray]]:
    from sklearn.metrics import euclidean_distances, silhouette_score

    most = min(len(np.unique(points, axis=0)), len(points) - 1)
    tries = _tries(points, method, [count for count in AUTO_COUNTS if count <= most] or [1], seed)
    distances = euclidean_distances(points)

    def silhouette(labels: NDArray) -> float:
        if not 0 < labels.max() < len(points) - 1:
            return -np.inf
        return float(silhouette_score(distances, labels, metric="precomputed"))

    return [(silhouette(labels), labels) for labels in tries]


def _members_largest_first(labels: NDArray) -> csr_array:
    sets = sets_from_labels(labels)
    order = np.lexsort((sets.indices[sets.indptr[:-1]], -np.diff(sets.indptr)))
    return csr_array(sets[order].T, dtype=np.float32)
