"""Backup, restore, and the purge that is made of the two."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd

from graphrec.api.frames import frame
from graphrec.api.resetting import Resetting
from graphrec.api.session import FilePath
from graphrec.errors import InputError, RefusedError
from graphrec.server.swap import swap_in
from graphrec.store.backup import read_header, read_tables, require_unchanged
from graphrec.store.backup_file import Backup, open_backup, refuse_overwriting, write_backup
from graphrec.store.erasure import Erasure, apply_erasures
from graphrec.store.lock import entries_paused, job_lock, require_locks
from graphrec.store.lookups import holds_data
from graphrec.store.ownership import is_foreign
from graphrec.store.restore import erasures_for, origin_of, restore, strangers
from graphrec.store.state import count_elements

log = logging.getLogger("graphrec")


class Backups(Resetting):
    def backup(self, path: FilePath, *, overwrite: bool = False) -> pd.DataFrame:
        """Save the whole graph in one file. Jobs and new ratings wait meanwhile. Returns what was saved."""
        target = Path(path).expanduser().resolve()
        if not target.parent.is_dir() or (target.exists() and not target.is_file()):
            raise InputError(f"Cannot write {target}. Name a file in a folder that exists.")
        if not overwrite:
            refuse_overwriting(target)
        with self._turn(), self._unchanging():
            database = self._reader.database
            if not holds_data(database):
                raise RefusedError("The graph is empty, so no backup was made.")
            if not overwrite:
                refuse_overwriting(target)
            if unfinished := self._reader.refresh().unfinished:
                if target.exists():
                    raise RefusedError(f"{target} is not replaced with an unfinished graph. {unfinished}")
                log.info("The backup is of an unfinished graph. %s", unfinished)
            return _summary(target, write_backup(target, read_header(database), read_tables(database)))

    def restore(self, path: FilePath, *, replace: bool | Callable[[str], bool] = False) -> pd.DataFrame:
        """Make the graph what it was at a backup. The old graph goes only once the new one is whole.

        A graph that holds data is refused without `replace`. As a function, that is told what would be
        lost, and decides. Users who have been deleted since the backup stay deleted.
        """
        source = Path(path).expanduser()
        self._refuse_two_graphs()
        with open_backup(source) as backup, self._turn():
            if self._remote:
                self._refuse_someone_elses(backup)
            failure = self._failure_to_open()
            loss = self._describe_loss(failure)
            if loss and not (replace(loss) if callable(replace) else replace):
                raise RefusedError(f"Restoring would remove {loss}. Pass replace=True to allow that.")
            if failure:
                with self._staged() as staged:
                    restore(staged._reader.database, backup, self._kept_erasures(backup))
                    swap_in(self._home, staged._home, keep_accounts=False)
            elif not self._remote and (self._is_large() or is_foreign(self._reader.database)):
                self._restore_by_restart(backup)
            else:
                self._keep_erasures()
                try:
                    restore(self._reader.database, backup, self._kept_erasures(backup))
                finally:
                    self._reader.forget_state()
            self._keep_erasures()
            return _summary(source, backup.counts)

    def purge(self) -> None:
        """Rewrite the local graph's files and drop its logs, so that nothing deleted stays in them.

        Neo4j only marks a deleted record as free. Jobs and new ratings wait, and then the server restarts.
        """
        if self._remote:
            raise RefusedError(
                f"graphrec can purge only its own server's files, not those of {self._location}. "
                "Unset NEO4J_URI, or give --home."
            )
        with self._turn():
            database = self._reader.database
            self._reader.refresh().require_complete()
            log.info("Rewriting %s. Neo4j then restarts.", self._location)
            with self._staged() as staged, self._unchanging():
                copy, counts = staged._home.neo4j / "copy.graphrec", count_elements(database)
                write_backup(copy, read_header(database), read_tables(database))
                with open_backup(copy) as backup:
                    restore(staged._reader.database, backup)
                require_unchanged(database, counts)
                require_locks(database)
                swap_in(self._home, staged._home)
            self._reader.refresh()

    def _restore_by_restart(self, backup: Backup) -> None:
        database = self._reader.database
        with self._staged() as staged:
            restore(staged._reader.database, backup, self._kept_erasures(backup))
            # Read last, since the old graph has been in service, and people could delete themselves.
            with self._unchanging():
                self._keep_erasures()
                apply_erasures(staged._reader.database, erasures_for(database, backup))
                swap_in(self._home, staged._home)

    def _kept_erasures(self, backup: Backup) -> list[Erasure]:
        metadata = backup.header.metadata
        return self._home.kept_erasures(origin_of(metadata)) if metadata and not self._remote else []

    @contextmanager
    def _unchanging(self) -> Iterator[None]:
        """Keep jobs and new ratings waiting. Someone else's graph has neither, and is not written to."""
        with ExitStack() as held:
            if self._reader.refresh().claimed:
                held.enter_context(job_lock(self._reader.database))
                held.enter_context(entries_paused(self._reader.database))
            yield

    def _refuse_someone_elses(self, backup: Backup) -> None:
        database, state = self._reader.database, self._reader.refresh()
        if state.adopted or is_foreign(database):
            whose = "someone else's graph"
        elif not state.restoring and (labels := strangers(database, backup)):
            whose = f"nodes that are neither graphrec's nor in the backup ({labels[0] or 'without a label'})"
        else:
            return
        raise RefusedError(
            f"The database at {database.address.shown} holds {whose}, so nothing was restored. "
            "Restore into an empty database."
        )


def _summary(path: Path, counts: dict[str, int]) -> pd.DataFrame:
    row = {"file": str(path), "nodes": counts["nodes"], "relationships": counts["edges"]}
    return frame([row], list(row))
