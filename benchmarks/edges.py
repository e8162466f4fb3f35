"""`graphrec communities --edges` as a whole command, on ML-100K's 50 nearest, beside the released version."""

import os
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import networkx as nx

from benchmarks.common import DATA, print_table, timed
from benchmarks.percolation import similar_users
from benchmarks.released import Version, both_versions
from graphrec_loader.formats.movielens import read_movielens

ROUNDS = 7


def measure(version: Version, edges: Path) -> tuple[float, float, str]:
    """The seconds on the clock and on the processors, and what was printed."""
    before = os.times()
    seconds, printed = timed(lambda: version.run("communities", "--edges", edges, "--format", "json"))
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, used, printed


def main() -> None:
    with TemporaryDirectory() as scratch, both_versions() as with_homes:
        versions = [replace(version, home=None) for version in with_homes]
        edges = Path(scratch, "edges.txt")
        nearest = similar_users(read_movielens(DATA / "ml-100k"), "raw", count=50)
        nx.write_edgelist(nx.from_scipy_sparse_array(nearest), edges, data=False)
        for version in versions:
            measure(version, edges)  # This compiles the kernels.
        rounds = [[measure(version, edges) for version in versions] for _ in range(ROUNDS)]
    if len({printed for both in rounds for *_, printed in both}) > 1:
        raise AssertionError("the two versions found different communities")
    rows = []
    for place, name in enumerate(("Seconds", "Processor seconds")):
        released, this = (median(run[place] for run in runs) for runs in zip(*rounds, strict=True))
        rows.append({"": name, versions[0].name: released, "this": this, "Times faster": released / this})
    print_table(rows)


if __name__ == "__main__":
    main()
