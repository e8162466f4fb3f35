"""Writing the graph out."""

from graphrec.api.session import Session


class Exporting(Session):
    pass
