"""Replaces all that a database holds with a backup's content."""

import logging

import numpy as np
from neo4j import exceptions
from tqdm import tqdm

from graphrec.errors import ServerError
from graphrec.store.backup import CONTENT, read_schema
from graphrec.store.backup_file import Backup
from graphrec.store.builds import DERIVED_NODES, delete_matching
from graphrec.store.database import Database
from graphrec.store.lock import entries_paused
from graphrec.store.state import RESTORING, begin_load

log = logging.getLogger("graphrec")
_OWN_LABELS = ("User", "Movie", "Genre", "Tag", "Person", *DERIVED_NODES)


def strangers(database: Database, backup: Backup) -> list[str]:
    """The labels of nodes that are neither graphrec's nor of a kind that the backup brings back."""
    return database.value(
        """MATCH (node) WITH DISTINCT CASE labels(node) WHEN [] THEN [''] ELSE labels(node) END AS labels
        WHERE none(label IN labels WHERE label IN $known OR label STARTS WITH 'Graphrec')
        RETURN collect(labels[0])""",
        known=[*_OWN_LABELS, *backup.labels],
    )


def restore(database: Database, backup: Backup) -> None:
    """The graph must be claimed, and the job lock held. Until the last write, it is incomplete."""
    begin_load(database, RESTORING)
    with entries_paused(database):
        _clear(database)
        _write_tables(database, backup)
        _create_schema(database, backup.header.schema)
    if backup.header.metadata:
        # A new identity tells running programs that what they kept of this graph no longer holds.
        database.write(
            "MATCH (graph:Graphrec) SET graph = $metadata SET graph.identity = randomUUID()",
            metadata=backup.header.metadata,
        )


def _clear(database: Database) -> None:
    database.write("MATCH (part:GraphrecPart) DELETE part")
    delete_matching(database, "()-[old]->()")
    delete_matching(database, f"(old:{CONTENT})")
    # The backup may be of an adopted graph, which has other constraints. Those of the metadata are in use.
    for name, statement in read_schema(database).items():
        if name.startswith("graphrec_") and not name.startswith("graphrec_Graphrec"):
            kind = "CONSTRAINT" if statement.startswith("CREATE CONSTRAINT") else "INDEX"
            database.write(f"DROP {kind} $name IF EXISTS", name=name)


def _write_tables(database: Database, backup: Backup) -> None:
    new_ids = np.zeros_like(backup.node_ids)
    total = sum(backup.counts.values())
    with tqdm(desc="Restore", total=total, unit="", unit_scale=True, delay=1, disable=None) as bar:
        for table in backup.tables():
            places = backup.node_ids.searchsorted(table.ids)
            if table.kind == "nodes":
                new_ids[places[0]] = database.write(
                    """UNWIND $rows AS row CREATE (node:$($labels)) SET node = row
                    RETURN collect(id(node)) AS ids""",
                    rows=table.rows(),
                    labels=table.names,
                )[0]["ids"]
            else:
                sources, targets = new_ids[places].tolist()
                database.write(
                    """UNWIND range(0, size($rows) - 1) AS i
                    MATCH (source) WHERE id(source) = $sources[i]
                    MATCH (target) WHERE id(target) = $targets[i]
                    CREATE (source)-[edge:$($type)]->(target) SET edge = $rows[i]""",
                    rows=table.rows(),
                    sources=sources,
                    targets=targets,
                    type=table.names[0],
                )
            bar.update(len(table))


def _create_schema(database: Database, schema: dict[str, str]) -> None:
    for name in sorted(schema.keys() - read_schema(database).keys()):
        try:
            database.write(schema[name])
        except ServerError as error:
            # Another edition of Neo4j may lack a kind of constraint, and that must not cost the data.
            if name.startswith("graphrec_") or not isinstance(error.__cause__, exceptions.Neo4jError):
                raise
            log.info('The index or constraint "%s" was not restored. %s', name, error)
    database.read("CALL db.awaitIndexes(600)")
