"""Clustering users, and the stored groupings."""

from graphrec.api.session import Session


class Clustering(Session):
    pass
