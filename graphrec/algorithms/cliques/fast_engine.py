"""The compiled engine: order the nodes, list the maximal cliques, join them."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from graphrec.algorithms.cliques.joining import join_cliques
from graphrec.algorithms.cliques.listing import list_cliques
from graphrec.algorithms.cliques.ordering import ordered_core
from graphrec.algorithms.vectors import sets_from_labels


def node_sets(graph: csr_array, ks: list[int], percolate: bool) -> Iterator[csr_array]:
    """For each k in rising order, its communities or maximal cliques as sets x nodes."""
    nodes, later = ordered_core(graph, ks[0] - 1)
    cliques = None
    for k in ks:
        if k > len(nodes):
            sets = csr_array((0, len(nodes)), dtype=bool)
        elif percolate and k == 2:
            sets = sets_from_labels(connected_components(later, directed=False)[1])
        else:
            cliques = list_cliques(later, k) if cliques is None else cliques[np.diff(cliques.indptr) >= k]
            sets = join_cliques(cliques, later, k) if percolate else cliques
        yield csr_array((sets.data, nodes[sets.indices], sets.indptr), shape=(sets.shape[0], graph.shape[0]))
