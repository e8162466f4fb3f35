"""`graphrec demo` in a new home, once downloads and compiled kernels are cached."""

import subprocess
import sys
import tempfile

from benchmarks.common import print_table, timed


def demo_seconds() -> float:
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "graphrec", "--home", home]
        try:
            return timed(lambda: subprocess.run([*command, "demo"], check=True, capture_output=True))[0]
        finally:
            subprocess.run([*command, "db", "stop"], capture_output=True)


if __name__ == "__main__":
    print_table([{"run": run, "demo s": demo_seconds()} for run in ("first", "second")])
