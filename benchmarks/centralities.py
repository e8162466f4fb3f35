"""Exact centralities on the default similarity graph, beside networkx.

python -m benchmarks.centralities [NAME]      ml-100k by default; networkx takes 20 minutes on ml-1m
"""

import sys

import networkx as nx
import numpy as np

from benchmarks.common import DATA, print_table, timed
from graphrec.algorithms.network.centrality import centralities
from graphrec.algorithms.network.default_graph import default_graph
from graphrec.algorithms.network.similarity import fit_space
from graphrec.algorithms.ratings import Ratings
from graphrec_loader.formats.movielens import read_movielens


def beside_networkx(name: str) -> dict[str, object]:
    tables = read_movielens(DATA / name)
    ratings = Ratings.from_tables(tables.ratings, tables.movies, tables.users)
    similar, _ = default_graph(fit_space(ratings).embed(ratings.stars))
    graph = nx.from_scipy_sparse_array(similar)
    centralities(similar[:10, :10])
    seconds, ours = timed(lambda: centralities(similar), 3)
    peers = (nx.degree_centrality, nx.closeness_centrality, nx.betweenness_centrality)
    peer_seconds, theirs = timed(
        lambda: [[value for _, value in sorted(peer(graph).items())] for peer in peers]
    )
    return {
        "Data": name,
        "Edges": graph.number_of_edges(),
        "graphrec s": seconds,
        "networkx s": peer_seconds,
        "Ratio": peer_seconds / seconds,
        "Largest difference": float(
            np.abs(np.array(theirs) - [ours.degree, ours.closeness, ours.betweenness]).max()
        ),
    }


if __name__ == "__main__":
    print_table([beside_networkx(name) for name in sys.argv[1:] or ["ml-100k"]])
