"""`build items` on a live audience, and `communities --k 11`, beside the released commit.

Give any folders in MovieLens's layout. Each run is the first on a newly loaded graph, so `communities`
builds the similarity too.
"""

import argparse
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import DATA, print_table, timed
from benchmarks.released import Version, both_versions
from graphrec_loader.formats.movielens import read_movielens


def last_day(folder: Path) -> str:
    """Seen from the day of its last rating, an archive is a live audience."""
    return f"{datetime.fromtimestamp(read_movielens(folder).ratings['timestamp'].max(), UTC):%Y-%m-%d}"


def seconds(version: Version, folder: Path, commands: list[str]) -> list[float]:
    with TemporaryDirectory() as home:
        run = replace(version, home=home).run
        try:
            run("load", "movielens", folder, "--no-build")
            return [timed(partial(run, *command.split()))[0] for command in commands]
        finally:
            run("db", "stop")


def compared(released: Version, this: Version, folder: Path, others: list[str]) -> list[dict[str, object]]:
    before = seconds(released, folder, ["build items", *others])
    after = seconds(this, folder, [f"build items --as-of {last_day(folder)}", *others])
    return [
        {"Data": folder.name, "Command": command, "0.2.0, s": old, "This, s": new, "Ratio": new / old}
        for command, old, new in zip(["build items", *others], before, after, strict=True)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[DATA / "ml-100k", DATA / "ml-1m"])
    parser.add_argument("--items", action="store_true", help="only build items")
    given = parser.parse_args()
    others = [] if given.items else ["communities --k 11"]
    with both_versions() as both:
        compared(*both, DATA / "ml-100k", others)  # This run compiles both versions' kernels.
        print_table([row for folder in given.folders for row in compared(*both, folder.resolve(), others)])
