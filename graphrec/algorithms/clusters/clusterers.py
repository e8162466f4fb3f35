"""scikit-learn's clustering methods behind one signature.

Each takes points, the cluster counts to try and a seed, and yields the points' labels for each try. Work
that the tries share, such as a tree or an embedding, is done once.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward
from sklearn import cluster
from sklearn.manifold import spectral_embedding
from sklearn.metrics import euclidean_distances
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import kneighbors_graph

Tries = Iterator[NDArray]


@dataclass(frozen=True)
class Clusterer:
    """`most_users` is the sample of a method that is slow on more."""

    tries: Callable[[NDArray, Sequence[int], int], Tries]
    most_users: int | None = None


def _kmeans(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    for count in counts:
        yield cluster.KMeans(count, n_init=4, random_state=seed).fit_predict(points)


def _mini_batch(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    for count in counts:
        yield cluster.MiniBatchKMeans(count, n_init=3, random_state=seed).fit_predict(points)


def _gaussian_mixture(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    for count in counts:
        yield GaussianMixture(count, reg_covar=1e-3, tol=1e-2, random_state=seed).fit_predict(points)


def _ward(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    tree = ward(points)
    for count in counts:
        yield fcluster(tree, count, "maxclust")


def _birch(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    spread = np.sqrt(points.var(axis=0).sum())
    for share in (1 / 4, 1 / 16, 1e-6):
        leaves = cluster.Birch(threshold=share * spread, n_clusters=None).fit(points)
        if len(leaves.subcluster_centers_) >= max(counts):
            break
    for labels in _ward(leaves.subcluster_centers_, counts, seed):
        yield labels[leaves.labels_]


def _spectral(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    links = kneighbors_graph(points, min(15, max(2, len(points) // 4)), include_self=True)
    dimensions = min(max(counts), len(points) - 1)
    embedding = spectral_embedding(
        links + links.T, n_components=dimensions, random_state=seed, drop_first=False
    )
    for count in counts:
        yield from _kmeans(embedding[:, :count], [count], seed)


def _mean_shift(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    # Starting from k-means centres finds the same main modes as starting from every point, far sooner.
    starts = (
        cluster.KMeans(min(max(30, *counts), len(points)), random_state=seed).fit(points).cluster_centers_
    )
    distances = np.sort(euclidean_distances(points), axis=1)
    for share in (0.2, 0.1, 0.05, 0.02):
        bandwidth = max(distances[:, int(share * len(points))].mean(), 1e-3 * distances.max())
        labels = cluster.MeanShift(bandwidth=bandwidth, seeds=starts, max_iter=30).fit_predict(points)
        yield labels
        if labels.max() + 1 >= max(counts):
            # A narrower bandwidth only finds more.
            return


def _affinity(points: NDArray, counts: Sequence[int], seed: int) -> Tries:
    # The lowest similarity as the preference gives few clusters; the usual median gives dozens.
    similarity = -euclidean_distances(points, squared=True)
    model = cluster.AffinityPropagation(
        damping=0.8, preference=similarity.min(), affinity="precomputed", random_state=seed
    )
    yield np.maximum(model.fit_predict(similarity), 0)


CLUSTERERS = {
    "kmeans": Clusterer(_kmeans),
    "mini-batch-kmeans": Clusterer(_mini_batch),
    "birch": Clusterer(_birch, 7000),
    "mean-shift": Clusterer(_mean_shift, 2000),
    "affinity-propagation": Clusterer(_affinity, 1000),
    "ward": Clusterer(_ward, 7000),
    "spectral": Clusterer(_spectral, 3000),
    "gaussian-mixture": Clusterer(_gaussian_mixture),
}
