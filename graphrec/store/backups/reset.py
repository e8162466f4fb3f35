"""Removes graphrec's data from a database."""

from graphrec.store.builds import DERIVED_EDGES, DERIVED_NODES, sweep
from graphrec.store.database import Database, delete_matching
from graphrec.store.latest_likes import FORGET_LIKES
from graphrec.store.ownership import PLAIN_PROPERTIES, STRAY_USER, create_schema
from graphrec.store.state import RESETTING, State, begin_load, read_state

_LOADED_NODES = ("User", "Movie", "Genre", "Tag", "Person")
_MARKED_PROPERTIES = {
    "Movie": (
        "graphrecPrior",
        "graphrecSameAs",
        "graphrecStanding",
        "graphrecTrend",
        "graphrecTrending",
        "graphrecProfile",
    ),
    "User": ("graphrecUnrated", "graphrecUnmarked", "graphrecCentrality"),
}
_ENTERED_EDGES = ("RATED", "WATCHED", "WANTS", "DISMISSED")


def remove_data(database: Database, state: State, *, everything: bool) -> None:
    """Remove what graphrec added or, if nothing was adopted, `everything`. The job lock must be held."""
    begin_load(database, RESETTING)
    database.write("MATCH (part:GraphrecPart) DELETE part")
    database.write(FORGET_LIKES)
    if state.adopted:
        sweep(database)
        _remove_additions(database, state)
        return
    labels = "!Graphrec&!GraphrecLock" if everything else "|".join((*_LOADED_NODES, *DERIVED_NODES))
    # Relationships go first: one popular movie has more of them than a transaction holds.
    for kind in DERIVED_EDGES:
        delete_matching(database, f"()-[old:{kind}]->() WHERE old.graphrecBuild IS NOT NULL")
    delete_matching(database, f"(:{labels})-[old]->()")
    delete_matching(database, f"(old:{labels})")


def remove_metadata(database: Database) -> None:
    """Give up the database. The job lock must be held, so that a waiting job claims it afresh."""
    delete_matching(database, "(old:GraphrecBuild|GraphrecErased)")
    database.write(
        f"""MATCH (graph:Graphrec) DELETE graph
        WITH count(*) AS deleted MATCH (node:User) WHERE {STRAY_USER} DELETE node"""
    )


def remove_lock_and_schema(database: Database) -> None:
    """The last step, once the job lock is released. They stay if the database has been claimed again."""
    database.write(
        """MATCH (lock:GraphrecLock) SET lock.held = true REMOVE lock.held
        WITH lock WHERE NOT EXISTS { (:Graphrec) } DELETE lock"""
    )
    if read_state(database).claimed:
        return
    for kind, which in (("CONSTRAINT", "true"), ("INDEX", "owningConstraint IS NULL")):
        for row in database.read(f"SHOW {kind} WHERE name STARTS WITH 'graphrec_' AND {which}"):
            database.write(f"DROP {kind} $name IF EXISTS", name=row["name"])
    if (state := read_state(database)).claimed:
        create_schema(database, adopting=state.adopted)


def _remove_additions(database: Database, state: State) -> None:
    delete_matching(database, f"()-[old:{'|'.join(_ENTERED_EDGES)}]->() WHERE old.graphrecEntered")
    delete_matching(database, "(old:User) WHERE old.graphrecEntered AND NOT EXISTS { (old)--() }")
    database.write("MATCH (user:User) WHERE user.graphrecEntered REMOVE user.graphrecEntered")
    for label, plain in PLAIN_PROPERTIES.items():
        ours = [name for name in plain if f"{label}.{name}" not in state.foreign_properties]
        removals = ", ".join(f"node.{name}" for name in (*ours, *_MARKED_PROPERTIES[label]))
        database.write_in_transactions(
            f"MATCH (node:{label}) CALL (node) {{ REMOVE {removals} }} IN TRANSACTIONS"
        )
