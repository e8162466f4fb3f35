"""Emptying a graph."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from graphrec.connection import Connection
from graphrec.data.entries import keep_erasures
from graphrec.errors import RefusedError, ServerError
from graphrec.server.local import find_running
from graphrec.server.swap import staging_folder, staging_home, swap_in
from graphrec.session import Session
from graphrec.store.backups.reset import remove_data, remove_lock_and_schema, remove_metadata
from graphrec.store.lock import job_lock
from graphrec.store.ownership import refuse_foreign
from graphrec.store.reading.lookups import count_entries, holds_data
from graphrec.store.state import count_contents, count_elements
from graphrec_loader.wording import count

MOST_DELETED = 500_000
"""With more nodes and edges than this, restarting on an empty folder is quicker than deleting them."""
MOST_SEARCHED = 3_000_000
"""In more ratings than this, counting those that people entered takes longer than the reset."""


def describe_reset(session: Session) -> str | None:
    """What `reset` would remove, or None if there is nothing."""
    if session.connection.remote:
        refuse_two_graphs(session)
        refuse_foreign(session.database)
    if loss := describe_loss(session, failure_to_open(session), spare_adopted=True):
        return loss
    return f"graphrec's metadata from {session.connection.location}" if session.refresh().claimed else None


def reset(session: Session) -> None:
    """Empty the graph, even a broken one. An adopted or remote one loses only what graphrec added."""
    if session.connection.remote:
        refuse_two_graphs(session)
        refuse_foreign(session.database)
    with session.connection.turn():
        if failure_to_open(session):
            with staged_graph(session) as staged:
                start_staged(staged, session)
                swap_in(session.connection.home, staged.connection.home, keep_accounts=False)
        elif not session.connection.remote and not session.refresh().adopted and is_large(session):
            keep_erasures(session)
            session.close()
            swap_in(session.connection.home, staging_home(session.connection.home))
        else:
            keep_erasures(session)
            _delete_data(session)
        session.refresh()


def refuse_two_graphs(session: Session) -> None:
    """NEO4J_URI wins over GRAPHREC_HOME, but nothing is destroyed while they name different graphs."""
    if not session.connection.remote or session.connection.remote.uri != os.environ.get("NEO4J_URI"):
        return
    if not os.environ.get("GRAPHREC_HOME") or not (started := session.connection.home.last_start()):
        return
    if not session.connection.remote.uri.endswith(f":{started.ports.bolt}"):
        raise RefusedError(
            f"NEO4J_URI names {session.connection.location}, and GRAPHREC_HOME the graph in "
            f"{session.connection.home.path}. Nothing was changed. Unset one of them, or give --home."
        )


def describe_loss(session: Session, failure: str | None, *, spare_adopted: bool = False) -> str | None:
    if failure:
        return f"all of {session.connection.location}, which cannot be opened ({failure})"
    database, state = session.database, session.refresh()
    if not holds_data(database):
        return None
    counts = count_contents(database)
    entries = "ratings and list entries"
    if counts["ratings"] > MOST_SEARCHED:
        entered = f", including any {entries} that people made here"
    elif made := count_entries(database):
        entered = f", including {count(made, 'rating or list entry', entries)} that people made here"
    else:
        entered = ""
    if state.adopted and spare_adopted:
        return f"graphrec's own additions to {session.connection.location}, which is adopted{entered}"
    return (
        f"{count(counts['users'], 'user')}, {count(counts['movies'], 'movie')} and "
        f"{count(counts['ratings'], 'rating')} from "
        f"{session.connection.location}, with everything built on them{entered}"
    )


def failure_to_open(session: Session) -> str | None:
    if not session.connection.remote and not find_running(session.connection.home):
        session.close()
    try:
        session.refresh()
    except ServerError as error:
        if session.connection.remote or not (session.connection.home.neo4j / "data").exists():
            raise
        return str(error).splitlines()[0]
    return None


def is_large(session: Session) -> bool:
    return sum(count_elements(session.database)) > MOST_DELETED


@contextmanager
def staged_graph(session: Session) -> Iterator[Session]:
    """An empty graph beside a local one, to be swapped in. Its own server starts on first use."""
    try:
        with (
            staging_folder(session.connection.home) as home,
            closing(Session(Connection(home.path))) as staged,
        ):
            yield staged
    finally:
        if not find_running(session.connection.home):
            session.close()


def start_staged(staged: Session, session: Session) -> None:
    """That it starts also shows that Java works, and so that a graph which cannot be opened is at fault."""
    try:
        staged.refresh()
    except ServerError as error:
        raise ServerError(
            f"Neo4j does not start on an empty folder, so {session.connection.location} was left "
            f"as it is. {str(error).splitlines()[0]}"
        ) from error


def _delete_data(session: Session) -> None:
    database = session.database
    with job_lock(database):
        remove_data(database, session.refresh(), everything=not session.connection.remote)
        remove_metadata(database)
    remove_lock_and_schema(database)
