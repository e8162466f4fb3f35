"""Loading beside LOAD CSV + MERGE, each on a server that has just started.

python -m benchmarks.loading [FOLDER]      a MovieLens folder; ML-1M by default
"""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.common import DATA, print_table, timed
from benchmarks.rivals import LOAD_CSV, prepare_load_csv
from graphrec import Graph
from graphrec_loader.formats.movielens import read_movielens


@contextmanager
def fresh_graph() -> Iterator[tuple[Graph, Path]]:
    """An empty graph on a server that has just started, and its home. Both are gone afterwards."""
    with tempfile.TemporaryDirectory() as home, Graph(home) as graph:
        try:
            graph.start()
            yield graph, Path(home)
        finally:
            graph.stop()


def main(folder: Path) -> None:
    with fresh_graph() as (graph, _):
        ours, summary = timed(lambda: graph.load_movielens(folder, build=False))
    ratings = summary.set_index("table")["added"]["ratings"]
    with fresh_graph() as (graph, home):
        prepare_load_csv(graph, home, read_movielens(folder))
        theirs, _ = timed(lambda: graph.query(LOAD_CSV, write=True))
        assert graph.query("RETURN COUNT { ()-[:RATED]->() }").iloc[0, 0] == ratings
    print_table([{"ratings": ratings, "graphrec s": ours, "LOAD CSV s": theirs, "ratio": theirs / ours}])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DATA / "ml-1m")
