"""The base of every error that is meant to be read by a user."""


class GraphrecError(Exception):
    """Says what is wrong, where, and what to do. Commands print it without a traceback."""


class InputError(GraphrecError):
    """A file, table or argument cannot be used as it is."""


class DownloadError(GraphrecError):
    """A file could not be fetched, or did not match its checksum."""
