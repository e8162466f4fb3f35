"""Degeneracy order, in which every node has few later neighbours."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.vectors import index_arrays, keep_entries, row_of_entry


def ordered_core(graph: csr_array, least_degree: int) -> tuple[NDArray[np.int32], csr_array]:
    """The nodes of the `least_degree`-core in degeneracy order, and each position's later neighbours."""
    degrees = np.diff(graph.indptr).astype(np.int32)
    order = np.argsort(degrees, kind="stable").astype(np.int32)
    position = np.argsort(order).astype(np.int32)
    first_of_degree = np.searchsorted(degrees[order], np.arange(degrees.max(initial=0) + 1))
    _peel(*index_arrays(graph), degrees, order, position, first_of_degree)
    nodes = order[degrees[order] >= least_degree]
    # The core is the end of the order, so all later neighbours of its nodes are in it.
    later = keep_entries(graph, position[graph.indices] > position[row_of_entry(graph)])[nodes]
    columns = position[later.indices] - np.int32(len(order) - len(nodes))
    return nodes, csr_array((later.data, columns, later.indptr), shape=(len(nodes), len(nodes)))


@kernel
def _peel(
    starts: NDArray, ends: NDArray, degrees: NDArray, order: NDArray, position: NDArray, first: NDArray
) -> None:
    # Batagelj and Zaversnik: `order` stays sorted by remaining degree, which ends as the core number.
    for index in range(len(order)):
        node = order[index]
        for edge in range(starts[node], starts[node + 1]):
            other = ends[edge]
            degree = degrees[other]
            if degree > degrees[node]:
                front = first[degree]
                displaced = order[front]
                order[position[other]], position[displaced] = displaced, position[other]
                order[front], position[other] = other, front
                first[degree] += 1
                degrees[other] -= 1
