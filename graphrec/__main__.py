"""`python -m graphrec`."""

from graphrec.cli import main

main(prog_name="graphrec")
