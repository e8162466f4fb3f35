"""Movie recommendations, each with its reason, from a Neo4j graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphrec.errors import GraphrecError

if TYPE_CHECKING:
    from graphrec.algorithms.dask_runner import dask_scheduler
    from graphrec.audience.cliques import edge_communities, k_clique_communities, maximal_cliques
    from graphrec.estimator import ItemRecommender
    from graphrec.evaluation.reproducing import reproduce
    from graphrec.graph import Graph

__all__ = [
    "Graph",
    "GraphrecError",
    "ItemRecommender",
    "dask_scheduler",
    "edge_communities",
    "k_clique_communities",
    "maximal_cliques",
    "reproduce",
]
_MODULES = {
    "Graph": "graph",
    "ItemRecommender": "estimator",
    "dask_scheduler": "algorithms.dask_runner",
    "edge_communities": "audience.cliques",
    "k_clique_communities": "audience.cliques",
    "maximal_cliques": "audience.cliques",
    "reproduce": "evaluation.reproducing",
}


def __getattr__(name: str) -> Any:
    # The API needs pandas and the driver, and `graphrec --help` should not wait for them.
    if name not in _MODULES:
        raise AttributeError(f"module 'graphrec' has no attribute {name!r}")
    return getattr(import_module(f"graphrec.{_MODULES[name]}"), name)
