"""Backup and restore."""

from graphrec.api.session import Session


class Backups(Session):
    pass
