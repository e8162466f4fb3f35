"""Movie recommendations, each with its reason, from a Neo4j graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphrec.errors import GraphrecError

if TYPE_CHECKING:
    from graphrec.api import (
        Graph,
        dask_scheduler,
        edge_communities,
        k_clique_communities,
        maximal_cliques,
        reproduce,
    )

__all__ = [
    "Graph",
    "GraphrecError",
    "dask_scheduler",
    "edge_communities",
    "k_clique_communities",
    "maximal_cliques",
    "reproduce",
]


def __getattr__(name: str) -> Any:
    # The API needs pandas and the driver, and `graphrec --help` should not wait for them.
    if name not in __all__:
        raise AttributeError(f"module 'graphrec' has no attribute {name!r}")
    return getattr(import_module("graphrec.api"), name)
