"""Runs a user's own Cypher."""

from collections.abc import Mapping
from typing import Any

from neo4j import exceptions

from graphrec.errors import InputError, RefusedError
from graphrec.store.database import Database, Row


def run_cypher(
    database: Database, text: str, parameters: Mapping[str, Any], *, write: bool
) -> tuple[list[str], list[Row], bool]:
    """The columns, the rows as plain values, and whether anything changed. The server enforces `write`."""
    with database.session(write=write) as session:
        try:
            result = session.run(text, dict(parameters))
            return list(result.keys()), result.data(), result.consume().counters.contains_updates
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


def mark_everything_changed(database: Database) -> None:
    """After a write of the user's own, any derived part may be stale."""
    database.write(
        """MATCH (graph:Graphrec)
        SET graph.ratingsRevision = graph.ratingsRevision + 1,
            graph.catalogueRevision = graph.catalogueRevision + 1"""
    )
