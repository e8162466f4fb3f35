"""Visitors are the users whom the web page creates. Nobody else is told their ids."""

import hashlib

PREFIX = "visitor-"
A_VISITOR = "a visitor"


def is_visitor(user_id: str) -> bool:
    return user_id.startswith(PREFIX)


def shown_id(user_id: str) -> str:
    """What other people see in place of a user's id."""
    return A_VISITOR if is_visitor(user_id) else user_id


def id_of_secret(secret: str) -> str:
    """A visitor's id is a hash of the secret in their browser, so the server need not store the secret."""
    return PREFIX + hashlib.sha256(secret.encode()).hexdigest()
