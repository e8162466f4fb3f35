"""The one policy for work that failed through no fault of its own."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from graphrec.errors import NotReadyError, ServerError

MOST_ATTEMPTS = 20


class ConnectionLostError(ServerError):
    """After Neo4j restarts, the pool finds out that a connection is dead only by using it."""


class CollisionError(ServerError):
    """Neo4j gave up a transaction that ran into another, as a read does when its edges are being deleted."""


class OvertakenError(NotReadyError):
    """A rebuild replaced derived data while it was being read."""

    def __init__(self) -> None:
        super().__init__("The graph was rebuilt again and again while this was read. Try again.")


def _is_hopeless(attempts: RetryCallState) -> bool:
    # A second lost connection means that Neo4j is down, and the caller should hear that at once.
    is_down = attempts.outcome and isinstance(attempts.outcome.exception(), ConnectionLostError)
    return attempts.attempt_number >= (2 if is_down else MOST_ATTEMPTS)


_POLICY = Retrying(
    retry=retry_if_exception_type((ConnectionLostError, CollisionError, OvertakenError)),
    stop=_is_hopeless,
    reraise=True,
)
_is_inside = ContextVar("is_inside", default=False)


def retried[**Arguments, Result](work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Start `work` again after one of the errors above. Doing it twice must be harmless.

    Where retried functions call each other, only the outermost starts again, so attempts never multiply.
    """

    @wraps(work)
    def attempt(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if _is_inside.get():
            return work(*arguments, **options)
        outside = _is_inside.set(True)
        try:
            return _POLICY(lambda: work(*arguments, **options))
        finally:
            _is_inside.reset(outside)

    return attempt
