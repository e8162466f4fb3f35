"""A server on a newly loaded graph: its start, its memory, and lists while builds are swapped in.

    python -m benchmarks.swaps HOME [--seconds 120]

Getting ready is mostly reading the edges into matrices, which is also the work of a swap. The server then
builds the parts that are missing, and swaps in each.
"""

import argparse
import time

from benchmarks.clients import USERS, hammer, list_of
from benchmarks.common import print_table, row
from benchmarks.released import this_version
from benchmarks.served import says_it_is_ready, served
from graphrec import Graph


def main(home: str, seconds: float) -> None:
    asked = [time.monotonic()]

    def is_ready(port: int) -> bool:
        asked.append(time.monotonic())
        return says_it_is_ready(port)

    with Graph(home) as graph, served(this_version(home), is_ready=is_ready) as (port, server):
        ready, before, sizes = time.monotonic(), set(graph.session.refresh().parts), []

        def goes_on() -> bool:
            sizes.append(server.memory_info().rss / 1e6)
            return time.monotonic() < ready + seconds

        done, failed = hammer(port, list(map(list_of, USERS)), 1, goes_on)
        print_table(
            [
                row("seconds until it listens", asked[1] - asked[0], "3 at most"),
                row("seconds from then until it is ready", ready - asked[1]),
                row("server's MB when ready", sizes[0]),
                row("server's MB at most", max(sizes)),
                row("parts built meanwhile", len(set(graph.session.refresh().parts) - before)),
                row("lists meanwhile", done + failed),
                row("of those, failed", failed, "0"),
            ]
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("home")
    parser.add_argument("--seconds", type=float, default=120)
    main(**vars(parser.parse_args()))
