"""Backup and restore."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from graphrec.api.frames import frame
from graphrec.api.resetting import Resetting
from graphrec.api.session import FilePath
from graphrec.errors import InputError, RefusedError
from graphrec.store.backup import read_header, read_tables
from graphrec.store.backup_file import Backup, open_backup, refuse_overwriting, write_backup
from graphrec.store.lock import entries_paused, job_lock
from graphrec.store.lookups import holds_data
from graphrec.store.ownership import claim, is_foreign
from graphrec.store.reset import remove_metadata
from graphrec.store.restore import restore, strangers

log = logging.getLogger("graphrec")


class Backups(Resetting):
    def backup(self, path: FilePath, *, overwrite: bool = False) -> pd.DataFrame:
        """Save the whole graph in one file. Jobs and new ratings wait meanwhile. Returns what was saved."""
        target = Path(path).expanduser().resolve()
        if not target.parent.is_dir() or (target.exists() and not target.is_file()):
            raise InputError(f"Cannot write {target}. Name a file in a folder that exists.")
        if not overwrite:
            refuse_overwriting(target)
        with self._turn(), ExitStack() as held:
            database = self._reader.database
            if self._reader.refresh().claimed:
                held.enter_context(job_lock(database))
                held.enter_context(entries_paused(database))
            if not holds_data(database):
                raise RefusedError("The graph is empty, so no backup was made.")
            if not overwrite:
                refuse_overwriting(target)
            if unfinished := self._reader.refresh().unfinished:
                log.info("The backup is of an unfinished graph. %s", unfinished)
            return _summary(target, write_backup(target, read_header(database), read_tables(database)))

    def restore(self, path: FilePath, *, replace: bool | Callable[[str], bool] = False) -> pd.DataFrame:
        """Make the graph what it was at a backup. The whole file is checked first.

        A graph that holds data is refused without `replace`. As a function, that is told what would be
        lost, and decides.
        """
        source = Path(path).expanduser()
        with open_backup(source) as backup, self._turn():
            if self._remote:
                self._refuse_someone_elses(backup)
            loss = self._describe_loss()
            if loss and not (replace(loss) if callable(replace) else replace):
                raise RefusedError(f"Restoring would remove {loss}. Pass replace=True to allow that.")
            if not self._remote and not self._swap_for_empty() and is_foreign(self._reader.database):
                self._delete_data()
            database = self._reader.database
            claim(database)
            try:
                with job_lock(database):
                    restore(database, backup)
                if not backup.header.metadata:
                    remove_metadata(database)
            finally:
                self._reader.forget_state()
            return _summary(source, backup.counts)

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
