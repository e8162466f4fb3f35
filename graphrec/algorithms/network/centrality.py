"""Degree, closeness and betweenness on an undirected, unweighted graph, normalised as networkx does."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from tqdm import tqdm

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.vectors import index_arrays, ranks_in_row, sets_from_labels, undirected, with_data

EXACT_NODES = 20_000
SAMPLED_SOURCES = 500
_MOST_BLOCKS = 64


@dataclass(frozen=True)
class Centralities:
    """One value for each node. If `sampled`, closeness and betweenness are estimates."""

    degree: NDArray[np.float64]
    closeness: NDArray[np.float64]
    betweenness: NDArray[np.float64]
    sampled: bool


def centralities(adjacency: csr_array, *, sources: int | None = None, seed: int = 0) -> Centralities:
    """Exact up to 20,000 nodes. Past that, or given `sources`, each component is sampled."""
    graph = undirected(adjacency)
    nodes = graph.shape[0]
    if nodes < 2:
        return Centralities(np.ones(nodes), np.zeros(nodes), np.zeros(nodes), sampled=False)
    sources = max(2, sources or (nodes if nodes <= EXACT_NODES else SAMPLED_SOURCES))
    component = connected_components(graph, directed=False)[1]
    parts = sets_from_labels(component)
    lots = ranks_in_row(with_data(parts, np.random.default_rng(seed).random(nodes)))
    starts = parts.indices[lots < sources].astype(np.int64)
    blocks = [starts[block] for block in ranges(len(starts), -(-len(starts) // _MOST_BLOCKS))]
    results = map_blocks(_paths_from, blocks, *index_arrays(graph))
    distances, dependencies = sum(
        tqdm(results, "Measuring paths", len(blocks), disable=None, delay=2, leave=False),
        np.zeros((2, nodes)),
    )
    reachable = np.bincount(component)[component] - 1
    other_starts = np.minimum(reachable + 1, sources) - np.bincount(starts, minlength=nodes)
    closeness = other_starts / np.maximum(distances, 1) * reachable / (nodes - 1)
    betweenness = dependencies * reachable / np.maximum(other_starts, 1) / max((nodes - 1) * (nodes - 2), 1)
    return Centralities(np.diff(graph.indptr) / (nodes - 1), closeness, betweenness, len(starts) < nodes)


def _paths_from(sources: NDArray, starts: NDArray, ends: NDArray) -> NDArray:
    """For each node, its summed distance from the sources, and its summed share of their shortest paths."""
    nodes = len(starts) - 1
    totals = np.zeros((2, nodes))
    queue, first_child = np.empty((2, nodes + 1), np.uint32)
    _brandes(
        sources, starts, ends, np.full(nodes, nodes, np.int32), queue, first_child,
        np.empty(len(ends) + 1, np.uint32), *np.zeros((2, nodes)), *totals,
    )  # fmt: skip
    return totals


@kernel
def _brandes(
    sources: NDArray, starts: NDArray, ends: NDArray, depth: NDArray, queue: NDArray, first_child: NDArray,
    children: NDArray, paths: NDArray, pull: NDArray, distances: NDArray, dependencies: NDArray,
) -> None:  # fmt: skip
    # Brandes 2001. The search notes each node's children, so the way back reads only shortest-path edges.
    # pull[node] is (1 + its dependency) / its paths. Between sources, `depth` is all `unseen`.
    unseen = len(depth)
    for source in sources:
        queue[0], depth[source], paths[source] = source, 0, 1.0
        head, tail, noted = 0, 1, 0
        while head < tail:
            node = queue[head]
            first_child[head] = first = noted
            level = depth[node]
            for edge in range(starts[node], starts[node + 1]):
                # No branch here, since the processor could not predict it.
                children[np.uint64(noted)] = ends[edge]
                noted += depth[ends[edge]] > level
            for index in range(first, noted):
                child = children[np.uint64(index)]
                queue[np.uint64(tail)] = child
                tail += depth[child] == unseen
                depth[child] = level + 1
                paths[child] += paths[node]
            head += 1
        first_child[tail] = noted
        for place in range(tail - 1, 0, -1):
            node, onward = queue[place], 0.0
            for edge in range(first_child[place], first_child[place + 1]):
                onward += pull[children[edge]]
            pull[node] = 1 / paths[node] + onward
            dependencies[node] += paths[node] * onward
            distances[node] += depth[node]
            depth[node], paths[node] = unseen, 0.0
        depth[source], paths[source] = unseen, 0.0
