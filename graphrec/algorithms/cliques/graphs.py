"""Clique communities of networkx graphs."""

from collections.abc import Hashable
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from graphrec.algorithms.cliques.members import clique_members

if TYPE_CHECKING:
    import networkx as nx


def k_clique_communities(graph: nx.Graph, k: int, *, engine: str = "fast") -> list[frozenset]:
    """The unions of k-cliques that reach each other through k-1 shared nodes, largest first.

    Ties follow the graph's node order. Directions and self-loops are ignored.

    >>> import networkx as nx
    >>> [len(community) for community in k_clique_communities(nx.karate_club_graph(), 3)]
    [25, 6, 3]
    """
    return _node_sets(graph, k, "percolation", engine)


def maximal_cliques(graph: nx.Graph, k: int, *, engine: str = "fast") -> list[frozenset]:
    """The cliques of k or more nodes that no other clique contains, largest first."""
    return _node_sets(graph, k, "cliques", engine)


def adjacency_of(graph: nx.Graph) -> tuple[list[Hashable], csr_array]:
    """The nodes, and the links between their positions. Far quicker than networkx's own conversion."""
    neighbours = dict(graph.adjacency())
    position = {node: index for index, node in enumerate(neighbours)}
    starts = np.cumsum([0, *map(len, neighbours.values())]).astype(np.int32)
    ends = np.fromiter(map(position.__getitem__, chain.from_iterable(neighbours.values())), np.int32)
    return list(position), csr_array((np.ones(len(ends), bool), ends, starts), shape=(len(position),) * 2)


def _node_sets(graph: nx.Graph, k: int, method: str, engine: str) -> list[frozenset]:
    nodes, adjacency = adjacency_of(graph)
    sets = clique_members(adjacency, k, method=method, engine=engine).tocsc()
    members = np.fromiter(nodes, object, len(nodes))[sets.indices]
    return [frozenset(members[start:stop]) for start, stop in pairwise(sets.indptr.tolist())]
