"""Clique communities of adjacency matrices: what the two engines share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from graphrec.algorithms.cliques import limits
from graphrec.algorithms.vectors import undirected
from graphrec.errors import InputError

METHODS = ("percolation", "cliques")
ENGINES = ("fast", "networkx")


def clique_members(
    adjacency: csr_array,
    k: int,
    *,
    method: str = "percolation",
    engine: str = "fast",
    sizes: NDArray | None = None,
) -> csr_array:
    """Nodes x communities, 1 for a member, with the largest community first.

    A link either way is an edge. With `sizes`, a node stands for that many users, who are linked to each
    other and share its edges, and k counts users. Too many cliques raise LimitError.
    """
    return clique_sweep(adjacency, [k], method=method, engine=engine, sizes=sizes)[k]


def clique_sweep(
    adjacency: csr_array,
    ks: Iterable[int],
    *,
    method: str = "percolation",
    engine: str = "fast",
    sizes: NDArray | None = None,
) -> dict[int, csr_array]:
    """`clique_members` for each k, in rising order, listing the cliques only once."""
    ks = sorted(set(ks))
    for name, value, choices in (("method", method, METHODS), ("engine", engine, ENGINES)):
        if value not in choices:
            raise InputError(f"There is no {name} {value!r}. Choose from: {', '.join(choices)}.")
    if not ks or ks[0] < 2:
        raise InputError("k must be 2 or more: it is the number of nodes in the smallest clique.")
    if engine == "fast":
        from graphrec.algorithms.cliques.fast_engine import node_sets
    else:
        from graphrec.algorithms.cliques.networkx_engine import node_sets

    graph = undirected(adjacency)
    if sizes is None:
        found = node_sets(graph, ks, method == "percolation")
        return {k: _largest_first(sets) for k, sets in zip(ks, found, strict=True)}
    copied, node_of_copy = _with_copies(graph, np.minimum(sizes, ks[-1]), ks[0])
    found = node_sets(copied, ks, method == "percolation")
    return {k: _most_users_first(sets @ node_of_copy, sizes) for k, sets in zip(ks, found, strict=True)}


def _with_copies(graph: csr_array, copies: NDArray, k: int) -> tuple[csr_array, csr_array]:
    """Each node as several linked copies. k of them fill a clique, so more would change nothing."""
    copies = copies.astype(np.int64)
    closed = graph + eye_array(graph.shape[0], dtype=bool, format="csr")
    if copies @ (closed @ copies) > limits.MAX_MEMBERSHIPS:
        raise limits.too_dense(k, limits.MAX_MEMBERSHIPS, "links")
    node_of_copy = eye_array(len(copies), dtype=bool, format="csr")[np.repeat(np.arange(len(copies)), copies)]
    return undirected(node_of_copy @ closed @ node_of_copy.T), node_of_copy


def _largest_first(sets: csr_array) -> csr_array:
    """Turns sets x nodes over, ordering the sets by size and then by their sorted nodes."""
    sets.sort_indices()
    lengths = np.diff(sets.indptr)
    order = np.argsort(-lengths, kind="stable")
    for length in np.unique(lengths):
        same = lengths[order] == length
        nodes = sets.indices[sets.indptr[order[same], None] + np.arange(length, dtype=np.int32)]
        # Big-endian bytes sort as the numbers do.
        order[same] = order[same][np.argsort(nodes.astype(">u4").view(f"V{4 * length}").ravel())]
    return csr_array(sets[order].T, dtype=np.float32)


def _most_users_first(sets: csr_array, sizes: NDArray) -> csr_array:
    users, nodes = sets @ np.asarray(sizes, np.int64), sets.sorted_indices().tolil().rows
    order = sorted(range(len(users)), key=lambda row: (-users[row], nodes[row]))
    return csr_array(sets[np.array(order, np.int32)].T, dtype=np.float32)
