"""Reruns every benchmark. `--large` adds 10 and 32 million synthetic ratings."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import DATA
from graphrec import Graph


def run(name: str, *arguments: object) -> None:
    print(f"## {name}", *arguments, "\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)], check=True)


def on_a_graph(home: Path, folder: Path, *, large: bool) -> None:
    try:
        run("commands", home, folder)
        run("queries", home, *["--alone"] * large)
        run("interfaces", home)
        if large:
            run("neighbours", folder)
            run("workers", home)
            run("daily", home)
        if folder.name == "ml-1m":
            run("serving", "--home", home)
    finally:
        Graph(home).stop()


def main(large: bool) -> None:
    for name in (
        "new_home",
        "percolation",
        "edges",
        "accuracy",
        "replay",
        "new_films",
        "tuning",
        "items_speed",
        "centralities",
        "communities",
        "imports",
        "titles",
        "about",
        "together",
        "loading",
        "builds",
        "throughput",
        "events",
        "home",
        "soak",
        "limits",
    ):
        run(name)
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("ml-100k", "ml-1m"):
            on_a_graph(Path(scratch, name), DATA / name, large=False)
        for size in ("10m", "32m") if large else ():
            run("synthetic", size, Path(scratch, size))
            on_a_graph(Path(scratch, f"{size}-home"), Path(scratch, size), large=True)
        if large:
            run("loading", Path(scratch, "10m"))
            run("new_home", Path(scratch, "32m"))
            with Graph(Path(scratch, "served")) as graph:
                try:
                    graph.load_movielens(Path(scratch, "32m"))
                    run("swaps", Path(scratch, "served"))
                finally:
                    graph.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    main(parser.parse_args().large)
