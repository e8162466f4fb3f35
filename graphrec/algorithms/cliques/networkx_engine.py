"""networkx's own clique algorithms, within limits."""

from collections.abc import Collection, Iterator
from itertools import chain

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from graphrec.algorithms.cliques import limits


def node_sets(graph: csr_array, ks: list[int], percolate: bool) -> Iterator[csr_array]:
    """For each k in rising order, its communities or maximal cliques as sets x nodes."""
    core = nx.k_core(nx.from_scipy_sparse_array(graph), ks[0] - 1)
    cliques = None
    for k in ks:
        if percolate and k == 2:
            yield _as_matrix(list(nx.connected_components(core)), graph.shape[0])
            continue
        cliques = [c for c in (_cliques(core, k) if cliques is None else cliques) if len(c) >= k]
        sets = _as_matrix(cliques, graph.shape[0])
        if percolate:
            if (np.bincount(sets.indices) ** 2).sum() > limits.NETWORKX_PAIRS:
                raise limits.too_much_for_networkx(limits.NETWORKX_PAIRS, "pairs that share a node")
            sets = _as_matrix(list(nx.community.k_clique_communities(core, k, cliques)), graph.shape[0])
        yield sets


def _cliques(graph: nx.Graph, k: int) -> list[list[int]]:
    cliques, memberships = [], 0
    for clique in nx.find_cliques(graph):
        # Cliques that are too small count too: they take as long to find.
        memberships += len(clique)
        if memberships > limits.NETWORKX_MEMBERSHIPS:
            raise limits.too_much_for_networkx(limits.NETWORKX_MEMBERSHIPS, "nodes in all cliques")
        if len(clique) >= k:
            cliques.append(clique)
    return cliques


def _as_matrix(sets: Collection[Collection[int]], nodes: int) -> csr_array:
    members = np.fromiter(chain.from_iterable(sets), np.int32)
    starts = np.cumsum([0, *map(len, sets)]).astype(np.int32)
    return csr_array((np.ones(len(members), bool), members, starts), shape=(len(sets), nodes))
