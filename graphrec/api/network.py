"""Network metrics and association rules."""

from graphrec.api.session import Session


class Network(Session):
    pass
