"""Replaces the local server's database with one that was prepared beside it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from graphrec.server.home import Home
from graphrec.server.local import stop


def staging_home(home: Home) -> Home:
    """An empty home on the same disk, in which to prepare a database."""
    discard_staging(home)
    staging = home.staging
    staging.create()
    (staging.neo4j / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
    (staging.neo4j / "data").mkdir()
    return staging


@contextmanager
def staging_folder(home: Home) -> Iterator[Home]:
    """A staging home that is discarded afterwards, unless it was swapped in."""
    try:
        yield staging_home(home)
    finally:
        discard_staging(home)


def discard_staging(home: Home) -> None:
    # An importer or a server outlives a killed command, and would go on writing there.
    stop(home.staging, at_once=True)
    shutil.rmtree(home.staging.path, ignore_errors=True)


def swap_in(home: Home, staging: Home, *, keep_accounts: bool = True) -> None:
    """Stop the server and give it the staged database.

    The accounts, and so the password, stay. Those of a graph that cannot be opened may be what is broken,
    so there the staged ones are taken.
    """
    old, new = home.neo4j / "data", staging.neo4j / "data"

    def the_graph(folder: str, names: list[str]) -> list[str]:
        return ["neo4j"] if Path(folder).parent == old else []

    stop(staging)
    with FileLock(home.start_lock):
        # An orderly stop would let a waiting write through, to be acknowledged and then lost.
        stop(home, at_once=True)
        if keep_accounts:
            drop_accounts(staging)
            if old.exists():
                shutil.copytree(old, new, ignore=the_graph, dirs_exist_ok=True)
        else:
            home.password_file.unlink(missing_ok=True)
        # From this rename on, the swap is decided: a start that finds it unfinished finishes it.
        new.replace(home.neo4j / "data.new")
        finish_swap(home)
        if not keep_accounts:
            staging.password_file.replace(home.password_file)
        # The logs can quote the data that has just been replaced.
        for log in home.console_log.parent.glob("*.log*"):
            log.unlink()
    shutil.rmtree(staging.path)


def drop_accounts(home: Home) -> None:
    """Accounts live in the system database, which a start makes anew. The graph is kept."""
    for folder in ("databases", "transactions"):
        shutil.rmtree(home.neo4j / "data" / folder / "system", ignore_errors=True)


def finish_swap(home: Home) -> None:
    """The server must be stopped, and the start lock held."""
    old, new = home.neo4j / "data", home.neo4j / "data.new"
    if new.exists():
        if old.exists():
            shutil.rmtree(old)
        new.replace(old)
