"""Replaces the local server's database with one that was prepared beside it."""

import shutil
from pathlib import Path

from filelock import FileLock

from graphrec.server.home import Home
from graphrec.server.local import stop


def staging_home(home: Home) -> Home:
    """An empty home on the same disk, in which to prepare a database."""
    staging = Home(home.neo4j / "staging")
    # An importer outlives a killed command, and would write into the new folder.
    stop(staging)
    shutil.rmtree(staging.path, ignore_errors=True)
    staging.create()
    (staging.neo4j / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
    (staging.neo4j / "data").mkdir()
    return staging


def swap_in(home: Home, staging: Home) -> None:
    """Stop the server and give it the staged database. The accounts, and so the password, stay."""
    old, new = home.neo4j / "data", staging.neo4j / "data"

    def the_graph(folder: str, names: list[str]) -> list[str]:
        return ["neo4j"] if Path(folder).parent == old else []

    with FileLock(home.start_lock):
        stop(home)
        shutil.copytree(old, new, ignore=the_graph, dirs_exist_ok=True)
        # From this rename on, the swap is decided: a start that finds it unfinished finishes it.
        new.replace(home.neo4j / "data.new")
        finish_swap(home)
    shutil.rmtree(staging.path)


def discard_data(home: Home) -> None:
    """Stop the server and remove all its databases. The accounts may be broken too, so they go as well."""
    with FileLock(home.start_lock):
        stop(home)
        home.password_file.unlink(missing_ok=True)
        (home.neo4j / "data.new").mkdir(exist_ok=True)
        finish_swap(home)


def finish_swap(home: Home) -> None:
    """The server must be stopped, and the start lock held."""
    old, new = home.neo4j / "data", home.neo4j / "data.new"
    if new.exists():
        if old.exists():
            shutil.rmtree(old)
        new.replace(old)
