"""The time and peak memory of every command, each in a new process, on one data set.

python -m benchmarks.commands HOME FOLDER [--core]      HOME must be new; its server is left running
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time

import psutil

from benchmarks.common import print_table
from benchmarks.released import Version, this_version

CORE = (
    "load movielens {folder}",
    "communities --k 11",
    "recommend --user 1",
    "recommend --user 2",
    "recommend --like id:1",
    "--help",
)
OTHERS = (
    "status",
    "search story",
    "explain --user 2 id:1",
    "recommend --user 2 --user 3",
    "recommend --all --format csv",
    "build items",
    "build trending",
    "build content",
    "similar id:1",
    "predict --user 2 id:3",
    "sna",
    "clusters --method all",
    "rules",
    "report {scratch}/report.html",
    "evaluate --method items,popular",
    "export ratings {scratch}/ratings.parquet",
    "db backup {scratch}/graph.backup",
    "db restore {scratch}/graph.backup --yes",
    "rate --user 2 id:1 5",
    "hide id:2",
)


def measure(version: Version, line: str) -> dict[str, float]:
    """Memory is sampled: the command's own, and its sum with the server's and the importer's."""
    start, home = time.perf_counter(), version.home
    child = version.start(*shlex.split(line), stdout=subprocess.DEVNULL)
    process = psutil.Process(child.pid)
    own = total = 0
    looked_at, java = 0.0, []
    while child.poll() is None:
        if time.perf_counter() - looked_at > 1:
            looked_at = time.perf_counter()
            processes = psutil.process_iter(["name", "cwd"])
            java = [
                other
                for other in processes
                if other.info["name"] == "java" and home in (other.info["cwd"] or "")
            ]
        now = _resident(process)
        own, total = max(own, now), max(total, now + sum(map(_resident, java)))
        time.sleep(0.02)
    seconds = time.perf_counter() - start
    row = {"seconds": round(seconds, 2), "MB": own >> 20, "MB with Neo4j": total >> 20}
    print(line, row, file=sys.stderr, flush=True)
    return row | ({"seconds": float("nan")} if child.returncode else {})


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def main(home: str, folder: str, core: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            {"command": line.format(folder="…", scratch="…")}
            | measure(this_version(home), line.format(folder=shlex.quote(folder), scratch=scratch))
            for line in (CORE if core else CORE + OTHERS)
        ]
    print_table(rows)


if __name__ == "__main__":
    from os.path import realpath

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=realpath)
    parser.add_argument("folder", type=realpath)
    parser.add_argument("--core", action="store_true", help="only load, communities and recommend")
    main(**vars(parser.parse_args()))
