"""Reads a whole graph out as tables, whatever it holds."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from tqdm import tqdm

from graphrec.errors import RefusedError
from graphrec.store.backups.file import Header, Table
from graphrec.store.database import BATCH_SIZE, Database
from graphrec.store.embeddings import VECTOR_INDEX, vector_index_statement
from graphrec.store.state import count_elements

# The metadata goes in the header, because a restore must write it last.
CONTENT = "!Graphrec&!GraphrecLock"
Piece = tuple[list[str], list[list[int]], dict[str, list[Any]]]


def read_header(database: Database) -> Header:
    return Header(read_metadata(database), read_schema(database))


def read_metadata(database: Database) -> dict[str, Any] | None:
    return database.value("MATCH (graph:Graphrec) RETURN properties(graph)")


def read_schema(database: Database) -> dict[str, str]:
    """The statement that makes each index and constraint, by name."""
    rows = database.read("SHOW CONSTRAINTS YIELD name, createStatement") + database.read(
        """SHOW INDEXES YIELD name, createStatement, options, type, owningConstraint
        WHERE type <> 'LOOKUP' AND owningConstraint IS NULL"""
    )
    # A newer Neo4j writes its own options into a vector index's statement, which an older one would refuse.
    return {
        row["name"]: vector_index_statement(row["options"]["indexConfig"]["vector.dimensions"])
        if row["name"] == VECTOR_INDEX
        else row["createStatement"]
        for row in rows
    }


def read_tables(database: Database) -> Iterator[Table]:
    """Every node, and then every edge."""
    before = count_elements(database)
    known: set[int] = set()
    tables = chain(_gathered(_nodes(database), BATCH_SIZE // 5), _gathered(_edges(database), BATCH_SIZE))
    with tqdm(desc="Backup", total=sum(before), unit="", unit_scale=True, delay=1, disable=None) as bar:
        for table in tables:
            if table.kind == "nodes":
                known.update(table.ids[0])
            elif not all(map(known.issuperset, table.ids)):
                raise _changed()
            yield table
            bar.update(len(table))
    require_unchanged(database, before)


def require_unchanged(database: Database, counts: tuple[int, int]) -> None:
    if count_elements(database) != counts:
        raise _changed()


def _changed() -> RefusedError:
    return RefusedError("Another program changed the graph meanwhile, so no copy was made. Try again.")


def _nodes(database: Database) -> Iterator[Piece]:
    # Once a query has read a large array, Neo4j takes as long over every small one. So those come apart.
    for kinds in (f"{CONTENT}&!GraphrecArrays", "GraphrecArrays"):
        # id() is deprecated, but an element id is 45 characters, and every edge has two ends.
        query = f"MATCH (node:{kinds}) RETURN labels(node), id(node), properties(node)"
        for labels, number, properties in database.stream(query):
            yield sorted(labels), [[number]], {name: [value] for name, value in properties.items()}


def _edges(database: Database) -> Iterator[Piece]:
    # One record holds all of a node's edges, because the driver's cost is per record.
    records = database.stream(
        """MATCH (source)
        CALL (source) {
          MATCH (source)-[edge]->()
          RETURN type(edge) AS type, keys(edge) AS names, collect(edge) AS edges
        }
        RETURN type, id(source), [edge IN edges | id(endNode(edge))],
               names, [name IN names | [edge IN edges | edge[name]]]"""
    )
    for kind, source, targets, names, columns in records:
        yield [kind], [[source] * len(targets), targets], dict(zip(names, columns, strict=True))


def _gathered(pieces: Iterable[Piece], size: int) -> Iterator[Table]:
    """Joins the pieces that have the same shape into tables of at most `size` rows."""
    tables: dict[tuple[Any, ...], Table] = {}
    for names, ids, properties in pieces:
        shape = (*names, frozenset(properties))
        if shape not in tables:
            tables[shape] = Table(names, [[] for _ in ids], {name: [] for name in properties})
        table = tables[shape]
        for column, more in zip(table.ids, ids, strict=True):
            column += more
        for name, values in properties.items():
            table.properties[name] += values
        while len(table) > size:
            yield table.part(slice(size))
            tables[shape] = table = table.part(slice(size, None))
    yield from tables.values()
