"""Runs Neo4j's offline importer, which writes a new database several times as fast as a server does."""

from collections.abc import Sequence

from graphrec.machine import cores
from graphrec.server.home import Home
from graphrec.server.jars import PINNED
from graphrec.server.java import run_admin_tool

MOST_BYTES_OF_A_SHORT_IMPORT = 200 << 20
"""An import of less is over before Java's optimising compiler has repaid the time that it takes."""


def run_importer(staging: Home, arguments: Sequence[str]) -> None:
    """Turn the CSV files in a staging home into its database, and delete them."""
    files = list(staging.neo4j.glob("*.csv"))
    is_short = sum(file.stat().st_size for file in files) < MOST_BYTES_OF_A_SHORT_IMPORT
    # There can be more arguments than a command line holds.
    (staging.neo4j / "arguments.txt").write_text("\n".join(arguments), encoding="utf-8")
    flags = ["-XX:TieredStopAtLevel=1"] if is_short else []
    # Some of its threads mostly wait for the others, so one for each core would leave cores idle.
    command = ["database", "import", "full", "neo4j", f"--threads={cores() + 2}", "@arguments.txt"]
    run_admin_tool(staging, PINNED, command, flags)
    for file in files:
        file.unlink()
