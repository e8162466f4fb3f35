"""Centralities beside networkx, and the time and memory of `clusters --method all` and `report`.

    python -m benchmarks.audience [centralities] [commands]

networkx needs several minutes for ML-1M. The commands run on a server in a temporary folder.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import networkx as nx
import numpy as np
import psutil

from benchmarks.common import DATA, print_table, timed
from graphrec import Graph
from graphrec.algorithms.centrality import centralities
from graphrec.algorithms.default_graph import default_graph
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.similarity import fit_space
from graphrec_loader.movielens import read_movielens

DATA_SETS = ("ml-100k", "ml-1m")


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


def measured(home: Path, *words: str) -> dict[str, float]:
    """A whole command, from its start to its end. The memory is its own, without the server's."""
    command = [sys.executable, "-m", "graphrec", "--home", str(home), *words]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=home, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {"Seconds": time.perf_counter() - start, "Peak MB": peak / 1e6}


def commands(name: str) -> list[dict[str, object]]:
    with tempfile.TemporaryDirectory() as folder, Graph(folder) as graph:
        try:
            graph.load_movielens(DATA / name)
            graph.communities()
            return [
                {"Data": name, "Command": line} | measured(Path(folder), *line.split())
                for line in ("clusters --method all", "sna", "report")
            ]
        finally:
            graph.stop()


if __name__ == "__main__":
    chosen = sys.argv[1:] or ["centralities", "commands"]
    if "centralities" in chosen:
        print_table([beside_networkx(name) for name in DATA_SETS])
    if "commands" in chosen:
        print_table([row for name in DATA_SETS for row in commands(name)])
