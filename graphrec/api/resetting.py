"""Emptying a graph."""

from graphrec.api.session import Session
from graphrec.errors import ServerError
from graphrec.server.local import find_running
from graphrec.server.swap import discard_data, staging_home, swap_in
from graphrec.store.lock import job_lock
from graphrec.store.lookups import count_entries, holds_data
from graphrec.store.ownership import refuse_foreign
from graphrec.store.reset import remove_data, remove_metadata
from graphrec.store.state import count_contents, count_elements

MOST_DELETED = 500_000
"""With more nodes and edges than this, restarting on an empty folder is quicker than deleting them."""
MOST_SEARCHED = 3_000_000
"""In more ratings than this, counting those that people entered takes longer than the reset."""


class Resetting(Session):
    def describe_reset(self) -> str | None:
        """What `reset` would remove, or None if there is nothing."""
        if self._remote:
            refuse_foreign(self._reader.database)
        return self._describe_loss() or ("graphrec's metadata" if self._reader.refresh().claimed else None)

    def reset(self) -> None:
        """Empty the local graph, even a broken one. On another server, remove only what graphrec added."""
        with self._turn():
            if self._remote:
                refuse_foreign(self._reader.database)
            if self._remote or not self._swap_for_empty():
                self._delete_data()

    def _describe_loss(self) -> str | None:
        if failure := self._failure_to_open():
            return f"the whole graph in {self._home.path}, which cannot be opened ({failure})"
        database, state = self._reader.database, self._reader.refresh()
        if not holds_data(database):
            return None
        counts = count_contents(database)
        number = "any" if counts["ratings"] > MOST_SEARCHED else f"{count_entries(database):,}"
        entered = f"{number} ratings and list entries that people made here"
        if state.adopted and self._remote:
            return f"graphrec's own additions to this adopted graph, including {entered}"
        return (
            f"{counts['users']:,} users, {counts['movies']:,} movies and {counts['ratings']:,} ratings, with "
            f"everything built on them, including {entered}"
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

    def _swap_for_empty(self) -> bool:
        """Restart the local server on an empty folder, if its graph is broken or large."""
        if self._failure_to_open():
            self.close()
            discard_data(self._home)
        elif sum(count_elements(self._reader.database)) > MOST_DELETED:
            self.close()
            swap_in(self._home, staging_home(self._home))
        else:
            return False
        self._reader.refresh()
        return True

    def _delete_data(self) -> None:
        database = self._reader.database
        with job_lock(database):
            remove_data(database, self._reader.refresh(), everything=not self._remote)
        remove_metadata(database)
        self._reader.forget_state()
