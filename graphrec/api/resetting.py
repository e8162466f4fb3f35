"""Emptying a graph."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from graphrec.api.session import Session
from graphrec.errors import RefusedError, ServerError
from graphrec.server.local import find_running
from graphrec.server.swap import discard_staging, staging_home, swap_in
from graphrec.store.lock import job_lock
from graphrec.store.lookups import count_entries, holds_data
from graphrec.store.ownership import refuse_foreign
from graphrec.store.reset import remove_data, remove_lock_and_schema, remove_metadata
from graphrec.store.state import count_contents, count_elements

MOST_DELETED = 500_000
"""With more nodes and edges than this, restarting on an empty folder is quicker than deleting them."""
MOST_SEARCHED = 3_000_000
"""In more ratings than this, counting those that people entered takes longer than the reset."""


class Resetting(Session):
    def describe_reset(self) -> str | None:
        """What `reset` would remove, or None if there is nothing."""
        if self._remote:
            self._refuse_two_graphs()
            refuse_foreign(self._reader.database)
        if loss := self._describe_loss(self._failure_to_open(), spare_adopted=True):
            return loss
        return f"graphrec's metadata from {self._location}" if self._reader.refresh().claimed else None

    def reset(self) -> None:
        """Empty the graph, even a broken one. An adopted or remote one loses only what graphrec added."""
        if self._remote:
            self._refuse_two_graphs()
            refuse_foreign(self._reader.database)
        with self._turn():
            if self._failure_to_open():
                with self._staged() as staged:
                    swap_in(self._home, staged._home, keep_accounts=False)
            elif not self._remote and not self._reader.refresh().adopted and self._is_large():
                self._keep_erasures()
                self.close()
                swap_in(self._home, staging_home(self._home))
            else:
                self._keep_erasures()
                self._delete_data()
            self._reader.refresh()

    def _refuse_two_graphs(self) -> None:
        """NEO4J_URI wins over GRAPHREC_HOME, but nothing is destroyed while they name different graphs."""
        if not self._remote or self._remote.uri != os.environ.get("NEO4J_URI"):
            return
        if not os.environ.get("GRAPHREC_HOME") or not (started := self._home.last_start()):
            return
        if not self._remote.uri.endswith(f":{started.ports.bolt}"):
            raise RefusedError(
                f"NEO4J_URI names {self._location}, and GRAPHREC_HOME the graph in {self._home.path}. "
                "Nothing was changed. Unset one of them, or give --home."
            )

    def _describe_loss(self, failure: str | None, *, spare_adopted: bool = False) -> str | None:
        if failure:
            return f"all of {self._location}, which cannot be opened ({failure})"
        database, state = self._reader.database, self._reader.refresh()
        if not holds_data(database):
            return None
        counts = count_contents(database)
        number = "any" if counts["ratings"] > MOST_SEARCHED else f"{count_entries(database):,}"
        entered = f"{number} ratings and list entries that people made here"
        if state.adopted and spare_adopted:
            return f"graphrec's own additions to {self._location}, which is adopted, including {entered}"
        return (
            f"{counts['users']:,} users, {counts['movies']:,} movies and {counts['ratings']:,} ratings from "
            f"{self._location}, with everything built on them, including {entered}"
        )

    def _failure_to_open(self) -> str | None:
        if not self._remote and not find_running(self._home):
            self.close()
        try:
            self._reader.refresh()
        except ServerError as error:
            if self._remote or not (self._home.neo4j / "data").exists():
                raise
            return str(error).splitlines()[0]
        return None

    def _is_large(self) -> bool:
        return sum(count_elements(self._reader.database)) > MOST_DELETED

    @contextmanager
    def _staged(self) -> Iterator[Session]:
        """An empty graph on a server of its own, to be swapped in.

        That it starts also shows that Java works, and so that a graph which cannot be opened is at fault.
        """
        try:
            with Session(staging_home(self._home).path) as staged:
                try:
                    staged._reader.refresh()
                except ServerError as error:
                    raise ServerError(
                        f"Neo4j does not start on an empty folder, so {self._location} was left as it is. "
                        + str(error).splitlines()[0]
                    ) from error
                yield staged
        finally:
            discard_staging(self._home)
            if not find_running(self._home):
                self.close()

    def _delete_data(self) -> None:
        database = self._reader.database
        with job_lock(database):
            remove_data(database, self._reader.refresh(), everything=not self._remote)
            remove_metadata(database)
        remove_lock_and_schema(database)
