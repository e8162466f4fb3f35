"""The compiled engine: order the nodes, list the maximal cliques, join them."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import map_blocks
from graphrec.algorithms.cliques.components import components
from graphrec.algorithms.cliques.joining import join_cliques
from graphrec.algorithms.cliques.listing import list_cliques
from graphrec.algorithms.cliques.ordering import ordered_core
from graphrec.algorithms.vectors import row_of_entry


def node_sets(graph: csr_array, ks: list[int], percolate: bool) -> Iterator[csr_array]:
    """For each k in rising order, its communities or maximal cliques as sets x nodes."""
    nodes, later = ordered_core(graph, ks[0] - 1)
    # Percolation at k = 2 is the connected components, and needs no cliques.
    smallest = next((k for k in ks if (k > 2 or not percolate) and k <= len(nodes)), None)
    cliques = list_cliques(later, smallest) if smallest else csr_array((0, len(nodes)), dtype=bool)
    shared = (cliques, later, percolate)
    for sets in map_blocks(_sets_for, ks, *shared) if len(ks) > 1 else [_sets_for(ks[0], *shared)]:
        yield csr_array((sets.data, nodes[sets.indices], sets.indptr), shape=(sets.shape[0], graph.shape[0]))


def _sets_for(k: int, cliques: csr_array, later: csr_array, percolate: bool) -> csr_array:
    if percolate and k == 2:
        return components(later.shape[0], row_of_entry(later), later.indices)
    large = np.diff(cliques.indptr) >= k
    cliques = cliques if large.all() else cliques[large]
    return join_cliques(cliques, later, k) if percolate else cliques
