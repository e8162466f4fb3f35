"""Measuring methods on held-out ratings."""

from graphrec.api.session import Session


class Evaluating(Session):
    pass
