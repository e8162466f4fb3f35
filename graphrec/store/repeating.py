"""Reads that start again when Neo4j breaks them off through no fault of theirs."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from neo4j import exceptions

from graphrec.errors import ServerError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
MOST_ATTEMPTS = 20


def repeatable(read: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function that changes nothing, and keeps nothing from a stream that fails."""

    @wraps(read)
    def repeating(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        attempt = 0
        while True:
            attempt += 1
            try:
                return read(*arguments, **options)
            except ServerError as error:
                cause = error.__cause__
                # After a restart, the pool finds out that a connection is dead only by using it.
                was_dead = isinstance(cause, exceptions.ServiceUnavailable | exceptions.SessionExpired)
                # Neo4j gives up a read that runs into edges which are being deleted.
                was_outdated = getattr(cause, "code", None) == "Neo.TransientError.Transaction.Outdated"
                if not ((was_dead and attempt == 1) or (was_outdated and attempt < MOST_ATTEMPTS)):
                    raise

    return repeating
