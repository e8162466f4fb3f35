"""The report."""

from graphrec.api.session import Session


class Reporting(Session):
    pass
