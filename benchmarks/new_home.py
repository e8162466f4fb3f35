"""What someone waits for in a new home, beside the released commit, with downloads and kernels cached.

python -m benchmarks.new_home                   the demo, and ML-1M's first list and restore
python -m benchmarks.new_home FOLDER [HOME]     a large MovieLens folder, from its files to its communities

A HOME is kept, with this version's graph in it.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import measure
from benchmarks.common import DATA, print_table
from benchmarks.released import Version, both_versions


def in_new_home(
    version: Version, lines: Sequence[str], then: str | None = None, home: str | None = None
) -> dict:
    """The seconds and peak memory of some commands together. `then` runs after them, and is not counted."""
    with TemporaryDirectory() as scratch:
        version = replace(version, home=home or scratch)
        try:
            rows = [measure(version, line) for line in lines]
            if then:
                measure(version, then)
        finally:
            version.run("db", "stop")
    peaks = {name: max(row[name] for row in rows) for name in ("MB", "MB with Neo4j")}
    return {"seconds": sum(row["seconds"] for row in rows)} | peaks


def small(version: Version, scratch: str) -> dict[str, dict]:
    backup = f"{scratch}/{version.name}.backup"
    first_list = [f"load movielens {DATA / 'ml-1m'}", "recommend --user 1"]
    return {
        "demo": in_new_home(version, ["demo"]),
        "ML-1M, to a first list": in_new_home(version, first_list, then=f"db backup {backup}"),
        "ML-1M, db restore": in_new_home(version, [f"db restore {backup}"]),
    }


def main(folder: str | None = None, home: str | None = None) -> None:
    results = {}
    with TemporaryDirectory() as scratch, both_versions() as versions:
        for version in versions:
            in_new_home(version, ["demo"])  # This compiles the kernels.
        for version, kept in zip(versions, (None, home), strict=True):
            lines = [f"load movielens {Path(folder or '').resolve()}", "communities --k 11"]
            results[version.name] = (
                {"files to communities": in_new_home(version, lines, home=kept)}
                if folder
                else small(version, scratch)
            )
    released, ours = results.values()
    print_table(
        [
            {"work": work, "ratio": released[work]["seconds"] / ours[work]["seconds"]}
            | ours[work]
            | {f"released {name}": value for name, value in released[work].items()}
            for work in ours
        ]
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
