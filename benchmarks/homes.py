"""Graphs for the benchmarks to work on."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphrec import Graph


@contextmanager
def fresh_graph() -> Iterator[tuple[Graph, Path]]:
    """An empty graph on a server that has just started, and its home. Both are gone afterwards."""
    with tempfile.TemporaryDirectory() as home, Graph(home) as graph:
        try:
            graph.start()
            yield graph, Path(home)
        finally:
            graph.stop()
