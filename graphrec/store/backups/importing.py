"""Restores a backup into a new database, with Neo4j's offline importer doing nearly all of the writing."""

import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from graphrec.store.backups.file import Backup, Table
from graphrec.store.backups.restore import create_schema, take_metadata
from graphrec.store.backups.staged import create_edges_by_id
from graphrec.store.database import Database
from graphrec.store.import_files import ImportFiles, importable, is_plain_name
from graphrec.store.people.erasure import Erasure
from graphrec.store.state import FORMAT_VERSION, RESTORING


def fits_importer(backup: Backup) -> bool:
    """Someone else's graph has no metadata that could say that its restore is incomplete."""
    return bool(backup.header.metadata) and all(map(is_plain_name, backup.labels))


class BackupImport:
    """Until `finish` has run, the imported graph says that its restore is incomplete."""

    def __init__(self, backup: Backup, files: ImportFiles) -> None:
        self._backup = backup
        self._left_out: dict[int, list[str]] = {}
        """By the place of a table in the backup, its properties that the importer was not given."""
        total = sum(backup.counts.values())
        with tqdm(desc="Restore", total=total, unit="", unit_scale=True, delay=1, disable=None) as bar:
            for place, table in enumerate(backup.tables()):
                self._add(files, place, table)
                bar.update(len(table))
        metadata = {
            **dict.fromkeys(("ratingsRevision", "catalogueRevision", "lastBuild"), 0),
            **{"name": "graphrec", "format": FORMAT_VERSION, "adopted": False, "identity": str(uuid.uuid4())},
            **{"loading": RESTORING, "sources": [RESTORING]},
        }
        columns = importable({name: [value] for name, value in metadata.items()})
        files.add_nodes(["Graphrec"], [len(backup.node_ids)], columns)

    def finish(self, database: Database, erasures: Sequence[Erasure]) -> None:
        """Write what the importer could not take, and the indexes, and apply the erasures."""
        for table, names in zip(self._backup.tables(self._left_out), self._left_out.values(), strict=True):
            ids = self._numbers(table).tolist()
            if table.kind == "edges":
                create_edges_by_id(database, table, *ids)
            else:
                database.write(
                    """UNWIND range(0, size($rows) - 1) AS i
                    MATCH (node) WHERE id(node) = $ids[i] SET node += $rows[i]""",
                    rows=Table(table.names, ids, {name: table.properties[name] for name in names}).rows(),
                    ids=ids[0],
                )
        create_schema(database, self._backup.header.schema)
        database.write("MERGE (:GraphrecLock {name: 'job'})")
        take_metadata(database, self._backup.header.metadata or {}, erasures)

    def _add(self, files: ImportFiles, place: int, table: Table) -> None:
        taken = _importable(table.properties)
        left_out = [name for name in table.properties if name not in taken]
        # An edge cannot be found again by a number, so it is either imported whole or not at all.
        is_whole = not left_out and is_plain_name(table.names[0])
        if table.kind == "nodes":
            files.add_nodes(table.names, self._numbers(table)[0], taken)
        elif is_whole:
            sources, targets = self._numbers(table)
            files.add_edges(table.names[0], sources, targets, taken)
        if not is_whole:
            self._left_out[place] = left_out

    def _numbers(self, table: Table) -> np.ndarray:
        return self._backup.node_ids.searchsorted(table.ids)


def _importable(properties: dict[str, list[Any]]) -> dict[str, pa.Array]:
    # Arrow would turn the 1 of a column that also holds 1.5 into 1.0.
    return importable(
        {name: column for name, column in properties.items() if len(set(map(type, column))) == 1}
    )
