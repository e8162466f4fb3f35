"""Backup, restore, and the purge that is made of the two."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd

from graphrec.admin.reset import (
    describe_loss,
    failure_to_open,
    is_large,
    refuse_two_graphs,
    staged_graph,
    start_staged,
)
from graphrec.checks import FilePath
from graphrec.data.entries import keep_erasures
from graphrec.errors import InputError, RefusedError
from graphrec.frames import frame
from graphrec.server.home import Home
from graphrec.server.importer import run_importer
from graphrec.server.swap import staging_folder, swap_in
from graphrec.session import Session
from graphrec.store.backups.file import Backup, open_backup, refuse_overwriting, write_backup
from graphrec.store.backups.importing import BackupImport, fits_importer
from graphrec.store.backups.reading import read_header, read_tables, require_unchanged
from graphrec.store.backups.restore import erasures_for, origin_of, strangers, write_backup_into
from graphrec.store.import_files import ImportFiles
from graphrec.store.lock import entries_paused, job_lock, require_locks
from graphrec.store.ownership import is_foreign
from graphrec.store.people.erasure import Erasure, apply_erasures
from graphrec.store.reading.lookups import holds_data
from graphrec.store.state import count_elements

log = logging.getLogger("graphrec")


def backup(session: Session, path: FilePath, *, overwrite: bool = False) -> pd.DataFrame:
    """Save the whole graph in one file. Jobs and new ratings wait meanwhile. Returns what was saved."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise InputError(f"Cannot write {target}. Name a file in a folder that exists.")
    if not overwrite:
        refuse_overwriting(target)
    with session.connection.turn(), _unchanging(session):
        database = session.database
        if not holds_data(database):
            raise RefusedError("The graph is empty, so no backup was made.")
        if not overwrite:
            refuse_overwriting(target)
        if unfinished := session.refresh().unfinished:
            if target.exists():
                raise RefusedError(f"{target} is not replaced with an unfinished graph. {unfinished}")
            log.info("The backup is of an unfinished graph. %s", unfinished)
        return _summary(target, write_backup(target, read_header(database), read_tables(database)))


def restore(
    session: Session, path: FilePath, *, replace: bool | Callable[[str], bool] = False
) -> pd.DataFrame:
    """Make the graph what it was at a backup. The old graph goes only once the new one is whole."""
    source = Path(path).expanduser()
    refuse_two_graphs(session)
    with open_backup(source) as backup, session.connection.turn():
        if session.connection.remote:
            _refuse_someone_elses(session, backup)
        is_new = session.connection.is_new
        failure = None if is_new else failure_to_open(session)
        loss = None if is_new else describe_loss(session, failure)
        if loss and not (replace(loss) if callable(replace) else replace):
            raise RefusedError(f"Restoring would remove {loss}. Pass replace=True to allow that.")
        is_for_importer = _suits_importer(session, backup)
        if failure:
            with staged_graph(session) as staged:
                _fill_staged(staged, session, backup)
                swap_in(session.connection.home, staged.connection.home, keep_accounts=False)
        elif is_for_importer and not loss:
            _import_into_empty(session, backup)
        elif not session.connection.remote and (
            is_for_importer or is_large(session) or is_foreign(session.database)
        ):
            _restore_by_restart(session, backup)
        else:
            keep_erasures(session)
            try:
                write_backup_into(session.database, backup, _kept_erasures(session, backup))
            finally:
                session.forget_state()
        keep_erasures(session)
        return _summary(source, backup.counts)


def purge(session: Session) -> None:
    """Rewrite the local graph's files and drop its logs, so that nothing deleted stays in them."""
    if session.connection.remote:
        raise RefusedError(
            f"graphrec can purge only its own server's files, not those of {session.connection.location}. "
            "Unset NEO4J_URI, or give --home."
        )
    with session.connection.turn():
        database = session.database
        session.refresh().require_complete()
        log.info("Rewriting %s. Neo4j then restarts.", session.connection.location)
        with staged_graph(session) as staged, _unchanging(session):
            copy, counts = staged.connection.home.neo4j / "copy.graphrec", count_elements(database)
            write_backup(copy, read_header(database), read_tables(database))
            with open_backup(copy) as backup:
                _fill_staged(staged, session, backup)
            require_unchanged(database, counts)
            require_locks(database)
            swap_in(session.connection.home, staged.connection.home)
        session.refresh()


def _import_into_empty(session: Session, backup: Backup) -> None:
    """With nothing to lose, the import is finished on the home's own server, which saves starting another."""
    if not session.connection.is_new:
        keep_erasures(session)
    with staging_folder(session.connection.home) as staging:
        imported = _imported(backup, staging)
        session.connection.fill_from(staging)
    session.forget_state()
    imported.finish(session.database, _kept_erasures(session, backup))


def _fill_staged(staged: Session, session: Session, backup: Backup) -> None:
    imported = _imported(backup, staged.connection.home) if _suits_importer(staged, backup) else None
    start_staged(staged, session)
    if imported:
        imported.finish(staged.database, _kept_erasures(session, backup))
    else:
        write_backup_into(staged.database, backup, _kept_erasures(session, backup))


def _suits_importer(session: Session, backup: Backup) -> bool:
    return session.connection.repays_import(sum(backup.counts.values())) and fits_importer(backup)


def _imported(backup: Backup, staging: Home) -> BackupImport:
    imported = BackupImport(backup, files := ImportFiles(staging.neo4j))
    run_importer(staging, files.arguments)
    return imported


def _restore_by_restart(session: Session, backup: Backup) -> None:
    database = session.database
    with staged_graph(session) as staged:
        _fill_staged(staged, session, backup)
        # Users could delete themselves while the backup was being written, so their erasures are read only
        # now, with writes paused.
        with _unchanging(session):
            keep_erasures(session)
            apply_erasures(staged.database, erasures_for(database, backup))
            swap_in(session.connection.home, staged.connection.home)


def _kept_erasures(session: Session, backup: Backup) -> list[Erasure]:
    metadata = backup.header.metadata
    return (
        session.connection.home.kept_erasures(origin_of(metadata))
        if metadata and not session.connection.remote
        else []
    )


@contextmanager
def _unchanging(session: Session) -> Iterator[None]:
    """Keep jobs and new ratings waiting. Someone else's graph has neither, and is not written to."""
    with ExitStack() as held:
        if session.refresh().claimed:
            held.enter_context(job_lock(session.database))
            held.enter_context(entries_paused(session.database))
        yield


def _refuse_someone_elses(session: Session, backup: Backup) -> None:
    database, state = session.database, session.refresh()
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
