"""Clique communities of any graph. Nothing here needs a database."""

import logging
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from graphrec.checks import FilePath, checked_whole
from graphrec.frames import frame

if TYPE_CHECKING:
    import networkx as nx
    from scipy.sparse import csr_array

log = logging.getLogger("graphrec")
COMMUNITY_COLUMNS = ("grouping", "community", "label", "size", "members")


def k_clique_communities(graph: "nx.Graph", k: int, *, engine: str = "fast") -> list[frozenset]:
    """networkx's function of the same name, much faster, with the largest community first."""
    from graphrec.algorithms import cliques

    return cliques.k_clique_communities(graph, k, engine=engine)


def maximal_cliques(graph: "nx.Graph", k: int, *, engine: str = "fast") -> list[frozenset]:
    """The maximal cliques of k or more nodes, largest first."""
    from graphrec.algorithms import cliques

    return cliques.maximal_cliques(graph, k, engine=engine)


def edge_communities(
    path: FilePath, k: int | Iterable[int] = 11, *, method: str = "percolation", engine: str = "fast"
) -> pd.DataFrame:
    """The communities of a file with two ids a line or, for several k, the table of `Graph.sweep`."""
    from scipy.sparse import csr_array

    from graphrec.algorithms.cliques import clique_sweep
    from graphrec_loader.formats.edges import read_edges

    edges = read_edges(path)
    ends, ids = pd.factorize(pd.concat([edges["source"], edges["target"]]).astype("str"), sort=True)
    adjacency = csr_array((np.ones(len(edges), bool), tuple(ends.reshape(2, -1))), shape=(len(ids), len(ids)))
    ks = [checked_whole("k", size) for size in (k if isinstance(k, Iterable) else [k])]
    found = clique_sweep(adjacency, ks, method=method, engine=engine)
    sweep = sweep_table(found)
    if isinstance(k, Iterable):
        return sweep
    log.info(
        f"{sweep['communities'][0]:,} communities cover {sweep['coverage'][0]:.0%} of {len(ids):,} nodes."
    )
    by_community = found[k].tocsc()
    members = np.split(ids.to_numpy(object)[by_community.indices], by_community.indptr[1:])[:-1]
    rows = [
        (f"edges-{method}", number, ", ".join(own[:3]) + ", …" * (len(own) > 3), len(own), own.tolist())
        for number, own in enumerate(members, 1)
    ]
    return pd.DataFrame(rows, columns=COMMUNITY_COLUMNS)


def sweep_table(members_by_k: Mapping[int, "csr_array"]) -> pd.DataFrame:
    rows = [
        {
            "k": k,
            "communities": members.shape[1],
            "coverage": round(int(np.count_nonzero(np.diff(members.indptr))) / max(members.shape[0], 1), 4),
            "largestShare": round(float(members.sum(axis=0).max(initial=0)) / max(members.shape[0], 1), 4),
        }
        for k, members in members_by_k.items()
    ]
    return frame(rows, ["k", "communities", "coverage", "largestShare"])
