"""Clique communities of any graph. Nothing here needs a database."""

import logging
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from graphrec.checks import FilePath, checked_whole
from graphrec_loader.wording import count

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from scipy.sparse import csr_array

log = logging.getLogger("graphrec")
COMMUNITY_COLUMNS = ("grouping", "community", "label", "size", "members")
SWEEP_COLUMNS = ("k", "communities", "coverage", "largestShare")


def k_clique_communities(graph: "nx.Graph", k: int, *, engine: str = "fast") -> list[frozenset]:
    """Find k-clique communities, as networkx's function of the same name does, and much faster.

    A community is the union of the cliques of k nodes that can be reached from each other through k - 1
    shared nodes.

    Parameters
    ----------
    graph : networkx.Graph
    k : int
        The size of the smallest clique, from 2.
    engine : {"fast", "networkx"}
        Both give the same result.

    Returns
    -------
    list of frozenset
        The nodes of each community, largest first.

    Examples
    --------
    >>> import networkx as nx
    >>> [sorted(nodes) for nodes in k_clique_communities(nx.karate_club_graph(), 5)]
    [[0, 1, 2, 3, 7, 13]]

    References
    ----------
    Palla, Derényi, Farkas and Vicsek (2005). Uncovering the overlapping community structure of complex
    networks in nature and society.
    """
    from graphrec.algorithms import cliques

    return cliques.k_clique_communities(graph, k, engine=engine)


def maximal_cliques(graph: "nx.Graph", k: int, *, engine: str = "fast") -> list[frozenset]:
    """Find the cliques of k or more nodes that are part of no larger clique.

    Parameters
    ----------
    graph, k, engine
        As for `k_clique_communities`.

    Returns
    -------
    list of frozenset
        The nodes of each clique, largest first.

    Examples
    --------
    >>> import networkx as nx
    >>> sorted(sorted(nodes) for nodes in maximal_cliques(nx.karate_club_graph(), 5))
    [[0, 1, 2, 3, 7], [0, 1, 2, 3, 13]]
    """
    from graphrec.algorithms import cliques

    return cliques.maximal_cliques(graph, k, engine=engine)


def edge_communities(
    path: FilePath, k: int | Iterable[int] = 11, *, method: str = "percolation", engine: str = "fast"
) -> "pd.DataFrame":
    """Find the k-clique communities of a file of edges.

    Parameters
    ----------
    path : path
        A file with two ids a line.
    k : int or ints
    method, engine : str
        As for `Graph.communities`.

    Returns
    -------
    pandas.DataFrame
        grouping, community, label, size and members or, for several k, the table of `Graph.sweep`.

    Examples
    --------
    >>> import networkx as nx
    >>> nx.write_edgelist(nx.karate_club_graph(), "karate.txt")
    >>> edge_communities("karate.txt", k=4)["size"].tolist()
    [6, 4, 4]
    """
    from graphrec.frames import frame

    return frame(*edge_rows(path, k, method=method, engine=engine))


def edge_rows(
    path: FilePath, k: int | Iterable[int], *, method: str, engine: str
) -> tuple[list[dict[str, Any]], tuple[str, ...]]:
    """The rows and columns of `edge_communities`. The command prints these, and so never waits for pandas."""
    from scipy.sparse import csr_array

    from graphrec.algorithms.cliques import clique_sweep
    from graphrec_loader.formats.edges import read_edges

    named_ends = list(chain.from_iterable(read_edges(path)))
    ids = sorted(set(named_ends))
    position = {node: place for place, node in enumerate(ids)}
    ends = np.fromiter(map(position.__getitem__, named_ends), np.int32).reshape(-1, 2)
    adjacency = csr_array((np.ones(len(ends), bool), tuple(ends.T)), shape=(len(ids), len(ids)))
    ks = [checked_whole("k", size) for size in (k if isinstance(k, Iterable) else [k])]
    found = clique_sweep(adjacency, ks, method=method, engine=engine)
    sweep = _sweep_rows(found)
    if isinstance(k, Iterable):
        return sweep, SWEEP_COLUMNS
    covering = count(sweep[0]["communities"], "community covers", "communities cover")
    log.info(f"{covering} {sweep[0]['coverage']:.0%} of {count(len(ids), 'node')}.")
    by_community = found[k].tocsc()
    members = np.split(np.array(ids, object)[by_community.indices], by_community.indptr[1:])[:-1]
    rows = [
        (f"edges-{method}", number, ", ".join(own[:3]) + ", …" * (len(own) > 3), len(own), own.tolist())
        for number, own in enumerate(members, 1)
    ]
    return [dict(zip(COMMUNITY_COLUMNS, row, strict=True)) for row in rows], COMMUNITY_COLUMNS


def sweep_table(members_by_k: Mapping[int, "csr_array"]) -> "pd.DataFrame":
    from graphrec.frames import frame

    return frame(_sweep_rows(members_by_k), SWEEP_COLUMNS)


def _sweep_rows(members_by_k: Mapping[int, "csr_array"]) -> list[dict[str, Any]]:
    return [
        {
            "k": k,
            "communities": members.shape[1],
            "coverage": round(int(np.count_nonzero(np.diff(members.indptr))) / max(members.shape[0], 1), 4),
            "largestShare": round(float(members.sum(axis=0).max(initial=0)) / max(members.shape[0], 1), 4),
        }
        for k, members in members_by_k.items()
    ]
