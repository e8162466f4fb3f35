"""Runs Neo4j once on made-up ratings, so that Java can record its ahead-of-time caches.

python -m graphrec.aot_training [PID]      PID is a command that should be let finish first
"""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from graphrec.server.aot_cache import cache_path, recording_into
from graphrec.server.home import Home
from graphrec.server.jars import PINNED
from graphrec.server.local import stop

LONGEST_WAIT_SECONDS = 60
"""Someone's first command should have the processors to itself. A server or a notebook never ends."""
USERS, MOVIES, TASTES, RATINGS_EACH = 1000, 1600, 16, 120
"""Enough ratings for the offline importer to be used, so that it is recorded too."""


def record_caches() -> None:
    """Make the caches, unless they exist. If another process is making them, wait for it."""
    servers_cache = cache_path(PINNED.main_class)
    folder = servers_cache.with_name("aot-training")
    with FileLock(folder.with_suffix(".lock")):
        if servers_cache.exists():
            return
        _discard(folder)
        folder.mkdir()
        try:
            with recording_into.set(folder):
                _use_a_new_graph(folder)
            for cache in folder.glob("*.aot"):
                cache.replace(servers_cache.with_name(cache.name))
        finally:
            _discard(folder)


def _use_a_new_graph(home: Path) -> None:
    """What a new user does: import, start, build and ask for a list."""
    import numpy as np
    import pandas as pd

    from graphrec.graph import Graph

    chance = np.random.default_rng(0)
    users = np.repeat(np.arange(USERS), RATINGS_EACH)
    # Users with the same taste draw their movies from the same part of the catalogue.
    movies = (users % TASTES * MOVIES // TASTES + chance.integers(MOVIES // 4, size=len(users))) % MOVIES
    ratings = pd.DataFrame({"user": users, "item": movies, "rating": chance.integers(1, 6, len(users))})
    with Graph(home) as graph:
        graph.load_ratings(ratings.drop_duplicates(["user", "item"]))
        graph.communities(k=11)
        graph.recommend("0")
        graph.stop()


def _discard(folder: Path) -> None:
    """A training run that failed or was killed may have left its server running."""
    stop(Home.at(folder), at_once=True)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    with suppress(psutil.Error):
        for pid in sys.argv[1:]:
            psutil.Process(int(pid)).wait(LONGEST_WAIT_SECONDS)
    record_caches()
