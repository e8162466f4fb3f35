"""Louvain's partition of a graph (Blondel et al. 2008), to set beside its clique communities."""

import networkx as nx
import numpy as np
from scipy.sparse import csr_array, triu

from graphrec.algorithms.vectors import sets_from_labels, undirected
from graphrec.errors import LimitError

MAX_EDGES = 3_000_000
"""networkx takes about a gigabyte for each million."""


def louvain_members(adjacency: csr_array) -> csr_array:
    """Nodes x communities, largest first. Edges are unweighted, and a node with no edge is in none."""
    edges = triu(undirected(adjacency)).tocoo()
    if edges.nnz > MAX_EDGES:
        raise LimitError(f"Louvain takes at most {MAX_EDGES:,} edges, and the graph has {edges.nnz:,}.")
    graph = nx.Graph(zip(edges.row.tolist(), edges.col.tolist(), strict=True))
    found = nx.community.louvain_communities(graph, seed=0)
    labels = np.full(adjacency.shape[0], -1)
    for number, nodes in enumerate(sorted(found, key=lambda nodes: (-len(nodes), min(nodes)))):
        labels[list(nodes)] = number
    return csr_array(sets_from_labels(labels).T, dtype=np.float32)
