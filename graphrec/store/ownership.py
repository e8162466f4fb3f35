"""Whose graph this is. graphrec takes an empty database, and writes to any other only once it is adopted."""

import uuid

from graphrec.errors import RefusedError
from graphrec.store.database import Database, Transaction
from graphrec.store.state import FORMAT_VERSION, State, read_state
from graphrec_loader.wording import count

PLAIN_PROPERTIES = {"Movie": ("popularity",), "User": ("communities", "degree", "closeness", "betweenness")}
"""Derived properties whose names an adopted graph may already use. There they are left alone."""

KEYS = {"User": "userId", "Movie": "movieId", "Genre": "name", "Tag": "name", "Person": "personId"}
_OWN_KEYS = {"Graphrec": "name", "GraphrecLock": "name", "GraphrecPart": "name", "GraphrecErased": "idHash"}
STRAY_USER = "node:User AND node.graphrecEntered IS NOT NULL AND NOT EXISTS { (node)--() }"
"""In a database without metadata, this is what a rating left that arrived during a reset."""


def is_foreign(database: Database) -> bool:
    # The data is looked at before the metadata. Another process writes its metadata first, so a graph that it
    # is loading at this moment never looks foreign.
    occupied = database.value(
        f"RETURN EXISTS {{ MATCH (node:!GraphrecLock&!GraphrecErased) WHERE NOT ({STRAY_USER}) }}"
    )
    return occupied and not read_state(database).claimed


def refuse_foreign(database: Database) -> None:
    if is_foreign(database):
        raise RefusedError(
            f"The database at {database.address.shown} holds data that graphrec did not put there, so "
            "nothing was written. Use an empty database, or pass --adopt to build on its ratings."
        )


def claim(database: Database, *, adopt: bool = False) -> State:
    """Make the database ready for writing, or refuse."""
    state = read_state(database)
    if state.claimed:
        if state.loading in state.sources:
            # The offline importer makes no constraints. They are made now, because a job that held its lock
            # would block the constraint on the lock's own node.
            create_schema(database, adopting=state.adopted)
        return state
    adopting = adopt and is_foreign(database)
    if adopting:
        _check_adoptable(database)
    else:
        refuse_foreign(database)
    create_schema(database, adopting=adopting)
    database.write(
        f"""CALL () {{
          MATCH (node:User) WHERE NOT EXISTS {{ (:Graphrec) }} AND {STRAY_USER} DELETE node
        }}
        MERGE (graph:Graphrec {{name: 'graphrec'}})
        ON CREATE SET graph += {{format: $format, adopted: $adopted, foreignProperties: $foreign, sources: [],
          identity: $identity, origin: $identity, ratingsRevision: 0, catalogueRevision: 0, lastBuild: 0}}
        MERGE (:GraphrecLock {{name: 'job'}})""",
        identity=str(uuid.uuid4()),
        format=FORMAT_VERSION,
        adopted=adopting,
        foreign=_plain_properties_in_use(database) if adopting else None,
    )
    return read_state(database)


def create_schema(database: Database, *, adopting: bool) -> None:
    unique = _OWN_KEYS if adopting else _OWN_KEYS | KEYS
    # A constraint would change what the owner of an adopted graph may write, so there we only add indexes.
    indexed = [("User", "userId"), ("Movie", "movieId")] if adopting else []
    # Each new index makes Neo4j plan every query again, so those of the derived data are made now too.
    indexed += [("Movie", "graphrecPrior"), ("Movie", "graphrecTrend")]

    def create(transaction: Transaction) -> None:
        for label, key in unique.items():
            transaction.run(
                f"CREATE CONSTRAINT graphrec_{label} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE"
            )
        for label, key in indexed:
            transaction.run(f"CREATE INDEX graphrec_{label}_{key} IF NOT EXISTS FOR (n:{label}) ON (n.{key})")

    database.transaction(create)
    database.read("CALL db.awaitIndexes(600)")


def _check_adoptable(database: Database) -> None:
    ratings = database.read(
        """MATCH (:User)-[rated:RATED]->(:Movie)
        RETURN count(*) AS all,
               count(CASE WHEN NOT coalesce(rated.rating IS :: INTEGER | FLOAT, true)
                          OR rated.rating < 0 OR rated.rating > 5 THEN 1 END) AS notStars"""
    )[0]
    faults = []
    if not ratings["all"]:
        faults.append("it has no (:User)-[:RATED]->(:Movie)")
    if ratings["notStars"]:
        faults.append(f"{ratings['notStars']:,} `rating` values are not numbers from 0 to 5")
    for label in ("User", "Movie"):
        key = KEYS[label]
        unusable = database.value(
            f"""MATCH (n:{label})
            RETURN count(*) - count(DISTINCT CASE WHEN n.{key} IS :: STRING THEN n.{key} END)"""
        )
        if unusable:
            faults.append(
                f"{count(unusable, f'{label} node lacks', f'{label} nodes lack')} a `{key}` "
                "that is a string of their own"
            )
    if faults:
        raise RefusedError(f"This graph cannot be adopted: {'; '.join(faults)}. Nothing was written.")


def _plain_properties_in_use(database: Database) -> list[str]:
    return [
        f"{label}.{name}"
        for label, names in PLAIN_PROPERTIES.items()
        for name in names
        if database.value(f"RETURN EXISTS {{ MATCH (n:{label}) WHERE n.{name} IS NOT NULL }}")
    ]
