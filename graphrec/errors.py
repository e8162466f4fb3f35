"""Every error that graphrec raises on purpose."""

from graphrec_loader.errors import DownloadError, GraphrecError, InputError

__all__ = [
    "AmbiguousTitleError",
    "DownloadError",
    "GraphrecError",
    "InputError",
    "LimitError",
    "NotFoundError",
    "NotReadyError",
    "RefusedError",
    "ServerError",
]


class NotFoundError(GraphrecError):
    """No such user, movie, grouping or query."""


class AmbiguousTitleError(InputError):
    """A title fits several movies. The message lists them."""


class LimitError(GraphrecError):
    """The work would pass a stated limit. The message says what to change."""


class RefusedError(GraphrecError):
    """The graph is in a state where this would be wrong or would lose data."""


class ServerError(GraphrecError):
    """Neo4j cannot be started, reached or used."""


class NotReadyError(GraphrecError):
    """A serving graph is building something that the call needs. The same call will work later."""
