"""Visitors are the users whom the web page creates. Nobody else is told their ids."""

import hashlib

PREFIX = "visitor-"
A_VISITOR = "a visitor"


def is_visitor(user_id: str) -> bool:
    return user_id.startswith(PREFIX)


def shown_id(user_id: str) -> str:
    """What other people see in place of a user's id."""
    return A_VISITOR if is_visitor(user_id) else user_id


def hash_of_secret(secret: str) -> str:
    """A secret is 128 random bits or more, so it needs no salt."""
    return hashlib.sha256(secret.encode()).hexdigest()


def id_of_secret(secret: str) -> str:
    """A visitor's id is the hash of their browser's secret, so any server can check it without a query."""
    return PREFIX + hash_of_secret(secret)
