"""Runs a user's own Cypher."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from neo4j import exceptions
from neo4j.graph import Node, Path, Relationship

from graphrec.errors import InputError, RefusedError
from graphrec.store.database import Database, Row


def run_cypher(
    database: Database, text: str, parameters: Mapping[str, Any], *, write: bool
) -> tuple[list[str], list[Row], bool]:
    """The columns, the rows as plain values, and whether anything changed. The server enforces `write`."""
    with database.session(write=write) as session:
        try:
            result = session.run(text, dict(parameters))
            rows = [_plain(dict(record.items())) for record in result]
            return list(result.keys()), rows, result.consume().counters.contains_updates
        except exceptions.AuthError:
            raise
        except exceptions.ClientError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise RefusedError(
                    "This query would change the graph. Pass --write to allow that."
                ) from error
            raise InputError(f"The query failed: {error.message}") from error
        except (OverflowError, TypeError, ValueError) as error:
            raise InputError(f"A parameter cannot be sent to Neo4j: {error}") from error


def _plain(value: Any) -> Any:
    """A node is its properties, a relationship those and its `type`, and a path both in turn."""
    if isinstance(value, Relationship):
        return {"type": value.type, **value}
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *chain.from_iterable(steps)])
    if isinstance(value, Node | dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


def mark_everything_changed(database: Database) -> None:
    """After a write of the user's own, any derived part may be stale."""
    database.write(
        """MATCH (graph:Graphrec)
        SET graph.ratingsRevision = graph.ratingsRevision + 1,
            graph.catalogueRevision = graph.catalogueRevision + 1"""
    )
