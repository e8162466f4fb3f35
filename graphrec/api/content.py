"""Movies by what they are about."""

from graphrec.api.session import Session


class Content(Session):
    pass
