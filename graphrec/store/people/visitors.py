"""Visitors whose ids were made up by their browsers. Such an id is no hash of a secret, so one is stored."""

from graphrec.store.database import Database
from graphrec.store.people.entries import LOCK_USER


def claim_visitor(database: Database, user_id: str, secret_hash: str) -> bool:
    """Store the hash unless the user has one, and say whether theirs is now this one."""
    rows = database.write(
        f"""MATCH (user:User {{userId: $userId}}) {LOCK_USER}
        SET user.graphrecSecretHash = coalesce(user.graphrecSecretHash, $hash)
        RETURN user.graphrecSecretHash AS hash""",
        userId=user_id,
        hash=secret_hash,
    )
    return rows == [{"hash": secret_hash}]


def stored_secret_hash(database: Database, user_id: str) -> str | None:
    return database.value(
        "MATCH (user:User {userId: $userId}) RETURN user.graphrecSecretHash", userId=user_id
    )
