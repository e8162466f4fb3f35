"""Exact k-clique percolation (Palla et al. 2005) and maximal cliques, by two engines with one result."""

from graphrec.algorithms.cliques.graphs import k_clique_communities, maximal_cliques
from graphrec.algorithms.cliques.members import ENGINES, METHODS, clique_members, clique_sweep

__all__ = ["ENGINES", "METHODS", "clique_members", "clique_sweep", "k_clique_communities", "maximal_cliques"]
