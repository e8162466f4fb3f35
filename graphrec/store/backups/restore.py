"""Replaces all that a database holds with a backup's content."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from neo4j import exceptions

from graphrec.errors import ServerError
from graphrec.store.backups.file import Backup
from graphrec.store.backups.reading import CONTENT, read_metadata, read_schema
from graphrec.store.backups.reset import remove_lock_and_schema, remove_metadata
from graphrec.store.backups.staged import STAGED, discard_staged, put_in_service, stage
from graphrec.store.builds import DERIVED_NODES
from graphrec.store.database import Database, delete_matching
from graphrec.store.lock import entries_paused, job_lock
from graphrec.store.ownership import claim
from graphrec.store.people.erasure import Erasure, apply_erasures, migrate_erasures, read_erasures
from graphrec.store.state import RESTORING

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


def write_backup_into(database: Database, backup: Backup, kept: Sequence[Erasure] = ()) -> None:
    """Write the backup beside the old data, and delete that only once all of it has been taken.

    The erasures of the old data, and those that were `kept` elsewhere, are applied to the new.
    """
    claim(database)
    with job_lock(database):
        # A reset may have finished while this waited.
        claim(database)
        try:
            stage(database, backup)
        except BaseException:
            with suppress(ServerError):
                discard_staged(database)
            raise
        _switch(database, backup, kept)
    if not backup.header.metadata:
        remove_lock_and_schema(database)


def _switch(database: Database, backup: Backup, kept: Sequence[Erasure]) -> None:
    """From the first write to the last, the graph says that it is incomplete."""
    # The records of deleted users are about to go with the old data. The metadata keeps a copy until the end,
    # so that a restore which is killed and run again still has them.
    carried = [*kept, *erasures_for(database, backup)]
    database.write(
        "MATCH (graph:Graphrec) SET graph.loading = $restoring, graph.carriedErasures = $carried",
        restoring=RESTORING,
        carried=json.dumps(carried),
    )
    with entries_paused(database):
        carried += erasures_for(database, backup)
        _clear(database)
        put_in_service(database)
        create_schema(database, backup.header.schema)
    if backup.header.metadata:
        take_metadata(database, backup.header.metadata, carried)
    else:
        remove_metadata(database)


def take_metadata(database: Database, metadata: Mapping[str, Any], carried: Sequence[Erasure]) -> None:
    """The last step of a restore, after which the graph is complete."""
    # A new identity tells running programs to drop what they have cached of this graph.
    database.write(
        """MATCH (graph:Graphrec) SET graph = $metadata
        SET graph += {identity: randomUUID(), origin: $origin}
        SET graph += {loading: $restoring, carriedErasures: $carried}""",
        metadata=metadata,
        origin=origin_of(metadata),
        restoring=RESTORING,
        carried=json.dumps(carried),
    )
    # The rest of an old backup is migrated when the graph is next opened, but applying erasures needs their
    # records in today's format now.
    migrate_erasures(database)
    apply_erasures(database, carried)
    database.write(
        "MATCH (graph:Graphrec) SET graph.loading = $loading REMOVE graph.carriedErasures",
        loading=metadata.get("loading"),
    )


def origin_of(metadata: Mapping[str, Any]) -> str:
    """What a graph shares with all its backups, and with the graphs that were restored from them."""
    return metadata.get("origin", metadata["identity"])


def erasures_for(database: Database, backup: Backup) -> list[Erasure]:
    """The graph's erasures, unless the backup is of another data set, whose ids mean other people."""
    ours, theirs = read_metadata(database), backup.header.metadata
    if not ours or not theirs:
        return []
    unrelated = ours["sources"] and theirs["sources"] and set(ours["sources"]).isdisjoint(theirs["sources"])
    return [] if unrelated else known_erasures(database)


def known_erasures(database: Database) -> list[Erasure]:
    """The graph's marks, and those that an interrupted restore was carrying over."""
    carried = json.loads(database.value("MATCH (graph:Graphrec) RETURN graph.carriedErasures") or "[]")
    by_time = sorted([*carried, *read_erasures(database)], key=lambda mark: mark["erasedAt"])
    return list({mark["idHash"]: mark for mark in by_time}.values())


def _clear(database: Database) -> None:
    database.write("MATCH (part:GraphrecPart) DELETE part")
    delete_matching(database, f"(:!{STAGED})-[old]->()")
    delete_matching(database, f"(old:{CONTENT}&!{STAGED})")
    # The backup brings its own constraints, which differ for an adopted graph. Only those on the Graphrec
    # nodes stay, because this restore is using them.
    for name, statement in read_schema(database).items():
        if name.startswith("graphrec_") and not name.startswith("graphrec_Graphrec"):
            kind = "CONSTRAINT" if statement.startswith("CREATE CONSTRAINT") else "INDEX"
            database.write(f"DROP {kind} $name IF EXISTS", name=name)


def create_schema(database: Database, schema: dict[str, str]) -> None:
    missing = sorted(schema.keys() - read_schema(database).keys())
    ours = [name for name in missing if name.startswith("graphrec_")]
    database.transaction(lambda transaction: [transaction.run(schema[name]).consume() for name in ours])
    for name in sorted(set(missing) - set(ours)):
        try:
            database.write(schema[name])
        except ServerError as error:
            # Another edition of Neo4j may lack a kind of constraint, and that must not cost the data.
            if not isinstance(error.__cause__, exceptions.Neo4jError):
                raise
            log.info('The index or constraint "%s" was not restored. %s', name, error)
    database.read("CALL db.awaitIndexes(600)")
