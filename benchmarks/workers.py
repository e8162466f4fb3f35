"""`build items` and `recommend --all` in one process and on four Dask workers: time, memory and the lists.

python -m benchmarks.workers HOME [--as-of DATE]      HOME holds a loaded graph; its server is left running
"""

import argparse
import filecmp
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from distributed import LocalCluster

from benchmarks.common import print_table

WORKERS = 4


def measure(words: list[str], output: Path, others: dict[str, psutil.Process]) -> dict[str, object]:
    """The command's seconds, and the sampled peak memory of it and of the other processes."""
    start, peaks = time.perf_counter(), dict.fromkeys(["command", *others], 0)
    with output.open("w") as file:
        command = psutil.Popen([sys.executable, "-m", "graphrec", *words], stdout=file)
        while command.poll() is None:
            for name, process in {"command": command, **others}.items():
                with suppress(psutil.NoSuchProcess):
                    peaks[name] = max(peaks[name], process.memory_info().rss >> 20)
            time.sleep(0.02)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, words)
    return {"seconds": time.perf_counter() - start} | {f"{name} MB": peak for name, peak in peaks.items()}


def build_and_list(
    options: list[str], as_of: str | None, output: Path, others: dict[str, psutil.Process]
) -> list[dict[str, object]]:
    """Leaves the lists in `output`."""
    commands = {
        "build items": ["--as-of", as_of] if as_of else [],
        "recommend --all": ["--format", "csv"],
    }
    return [
        {"work": name, "on": "Dask" if others else "one process"}
        | measure([*options, *name.split(), *more], output, others)
        for name, more in commands.items()
    ]


def main(home: str, as_of: str | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        alone, shared = Path(scratch, "alone.csv"), Path(scratch, "shared.csv")
        rows = build_and_list(["--home", home], as_of, alone, {})
        addresses = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
        with LocalCluster(n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", **addresses) as cluster:
            # The scheduler runs in this process.
            others = {"scheduler": psutil.Process()}
            others |= {f"worker {name}": psutil.Process(own.pid) for name, own in cluster.workers.items()}
            options = ["--home", home, "--scheduler", cluster.scheduler_address]
            rows += build_and_list(options, as_of, shared, others)
        print_table(rows)
        print("The lists are", "equal." if filecmp.cmp(alone, shared, shallow=False) else "NOT equal.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("--as-of", help="for a live audience, whose trends move with the clock")
    main(**vars(parser.parse_args()))
