"""k-clique percolation at k = 11, beside networkx, both timed from the same networkx graph."""

import multiprocessing
import resource
import sys
from functools import partial

import networkx as nx
from scipy.sparse import csr_array

from benchmarks.common import DATA, print_table, timed
from benchmarks.synthetic import synthetic_ratings
from graphrec.algorithms.cliques import clique_members, k_clique_communities
from graphrec.algorithms.network.similarity import fit_space, nearest
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import LimitError
from graphrec_loader.dataset import Dataset
from graphrec_loader.formats.movielens import read_movielens

K = 11
MANY_USERS = 60_000
# networkx needs minutes or more for the graphs where it is not run.
GRAPHS = [
    ("ml-100k", "30 nearest", {"count": 30}, True),
    ("ml-1m", "30 nearest", {"count": 30}, True),
    ("ml-100k", "50 nearest", {"count": 50}, False),
    ("ml-100k", "cosine 0.4 or more", {"threshold": 0.4}, False),
    ("ml-100k", "cosine 0.3 or more", {"threshold": 0.3}, False),
]


def similar_users(dataset: Dataset, kind: str, **options: float) -> csr_array:
    ratings = Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)
    return nearest(fit_space(ratings, kind).embed(ratings.stars), **options)


def percolate(graph: nx.Graph) -> list[frozenset] | None:
    try:
        return k_clique_communities(graph, K)
    except LimitError:
        return None


def compare(graph: nx.Graph, with_networkx: bool) -> dict:
    seconds, found = timed(partial(percolate, graph), repeats=5 if with_networkx else 3)
    row = {"Communities": "refused" if found is None else len(found), "graphrec s": seconds}
    if with_networkx:
        their_seconds, theirs = timed(lambda: list(nx.community.k_clique_communities(graph, K)))
        if sorted(map(sorted, theirs)) != sorted(map(sorted, found or [])):
            raise AssertionError("graphrec and networkx found different communities")
        row |= {"networkx s": their_seconds, "Times faster": round(their_seconds / seconds)}
    return row


def measure_alone(similar: csr_array) -> dict:
    clique_members(similar[:100, :100], 3)
    seconds, members = timed(lambda: clique_members(similar, K))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"Communities": members.shape[1], "graphrec s": seconds, "Peak MB of the process": round(peak)}


def main() -> None:
    # Started first, because a child's peak memory begins at its parent's.
    with multiprocessing.get_context("spawn").Pool(1) as fresh_process:
        k_clique_communities(nx.karate_club_graph(), 3)
        rows = []
        for name, label, options, with_networkx in GRAPHS:
            graph = nx.from_scipy_sparse_array(similar_users(read_movielens(DATA / name), "raw", **options))
            rows.append({"Graph": f"{name}, raw, {label}"} | compare(graph, with_networkx))
        similar = similar_users(synthetic_ratings(4_000_000, MANY_USERS, 10_000), "taste", count=30)
        label = f"{MANY_USERS:,} synthetic users, taste, 30 nearest, from a matrix"
        rows.append({"Graph": label} | fresh_process.apply(measure_alone, [similar]))
    print_table(rows)


if __name__ == "__main__":
    main()
