"""Brings a graph of an earlier format up to date, once, when it is opened.

Every step can be run again, and the format's number changes last. So a migration that is killed loses
nothing, and the next command finishes it.
"""

import logging

from graphrec.algorithms.popularity import standings
from graphrec.store import version_1
from graphrec.store.database import Database
from graphrec.store.lock import job_lock
from graphrec.store.people.erasure import migrate_erasures
from graphrec.store.state import FORMAT_VERSION, read_state
from graphrec.store.version_1_groupings import add_families

log = logging.getLogger("graphrec")


def migrate(database: Database) -> None:
    with job_lock(database):
        # Another process may have done it while this one waited.
        if not (state := read_state(database)).needs_migration:
            return
        log.info("Updating the graph from format %s to %s, once.", state.format, FORMAT_VERSION)
        migrate_erasures(database)
        version_1.repair_loaded_data(database, state)
        ids, prior, likes = version_1.read_popularity(database, state)
        version_1.write_standings(database, ids, standings(prior, likes).tolist())
        version_1.add_trends(database, state, ids)
        version_1.store_content_fallback(database, state)
        add_families(database)
        version_1.remove_packed_edges(database)
        database.write("MATCH (graph:Graphrec) SET graph.format = $format", format=FORMAT_VERSION)
