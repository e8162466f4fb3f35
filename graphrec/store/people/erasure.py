"""Erases a user for good, and remembers just enough to keep their old rows from coming back.

An erasure leaves a mark: its time, and a salted hash of the id. Whatever that id did up to that time, or
at no known time, stays out of every later load and restore. Newer events are let in.
"""

import hashlib
import hmac
import secrets
import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypedDict

from graphrec.errors import RefusedError
from graphrec.store.database import Database, Transaction
from graphrec.store.latest_likes import FORGET_LIKES
from graphrec.store.listing import COUNT_CATALOGUE_CHANGE
from graphrec.store.people.entries import COUNT_CHANGE
from graphrec.store.state import read_state
from graphrec_loader.tables.times import latest_possible_time


class Erasure(TypedDict):
    """Each mark names its own salt, so that it can be carried to another graph."""

    idHash: str
    salt: str
    erasedAt: int


_READ = "MATCH (mark:GraphrecErased) RETURN collect(mark {.idHash, .salt, .erasedAt})"
_RECORD = """UNWIND $rows AS row MERGE (mark:GraphrecErased {idHash: row.idHash})
    WITH mark, row WHERE mark.erasedAt IS NULL OR mark.erasedAt < row.erasedAt SET mark = row"""


def erase_user(database: Database, user_id: str, *, adopted: bool) -> None:
    """Delete a user with their ratings, lists and tags, and leave a mark."""

    def erase(transaction: Transaction) -> None:
        transaction.run(COUNT_CHANGE, step=1)
        if adopted and _belongs_to_adopted_graph(transaction, user_id):
            raise RefusedError(
                f'User "{user_id}" belongs to the adopted graph, so graphrec will not delete it.'
            )
        (marks,) = transaction.run(_READ).value()
        # A row can be dated ahead of the clock, and must not count as newer than the erasure that removes it.
        (latest_row,) = transaction.run(
            """MATCH (:User {userId: $userId})-[edge]->() WHERE edge.timestamp <= $latest
            RETURN coalesce(max(edge.timestamp), 0)""",
            userId=user_id,
            latest=latest_possible_time(),
        ).value()
        earlier = erasure_times(marks, [user_id]).get(user_id, 0)
        erased_at = max(int(time.time()), latest_row, earlier + 1)
        # The marks of one graph share a salt, so that a load hashes each of its ids once.
        salt = min((mark["salt"] for mark in marks), default=secrets.token_hex(16))
        _delete_rows(transaction, user_id, until=None)
        transaction.run(_RECORD, rows=[_mark(_digest(user_id), salt, erased_at)]).consume()

    database.transaction(erase)


def read_erasures(database: Database) -> list[Erasure]:
    """The graph's marks, as plain data for JSON."""
    return database.value(_READ)


def erasure_times(erasures: Sequence[Erasure], user_ids: Iterable[str]) -> dict[str, int]:
    """When each of these users was last erased. The others are left out."""
    erased_at = {mark["idHash"]: mark["erasedAt"] for mark in sorted(erasures, key=lambda m: m["erasedAt"])}
    salts = {mark["salt"] for mark in erasures}
    times: dict[str, int] = {}
    for user_id in user_ids if erasures else ():
        digest = _digest(user_id)
        if found := [erased_at[key] for salt in salts if (key := _salted(digest, salt)) in erased_at]:
            times[user_id] = max(found)
    return times


def erased_among(transaction: Transaction, user_ids: Iterable[str]) -> dict[str, int]:
    """`erasure_times` by the graph's own marks, for a writer who holds the lock that erasing takes."""
    return erasure_times(transaction.run(_READ).value()[0], user_ids)


def apply_erasures(database: Database, erasures: Sequence[Erasure]) -> int:
    """Carry out and record erasures from elsewhere. Returns how many users they took something from.

    It writes as a rating does, so it waits while entries are paused. Running it again changes nothing.
    """
    if not erasures:
        return 0
    user_ids = database.value("MATCH (user:User) WHERE user.userId IS :: STRING RETURN collect(user.userId)")
    # What a graph holds of a user whom it has erased itself came after that erasure, whatever its date.
    done = erasure_times(read_erasures(database), user_ids)
    due = {user: at for user, at in erasure_times(erasures, user_ids).items() if at > done.get(user, -1)}
    adopted = read_state(database).adopted

    def erase(transaction: Transaction, user_id: str) -> None:
        transaction.run(COUNT_CHANGE, step=1)
        if not (adopted and _belongs_to_adopted_graph(transaction, user_id)):
            _delete_rows(transaction, user_id, until=due[user_id])

    for user_id in due:
        database.transaction(partial(erase, user_id=user_id))
    # Recorded last, so that an interrupted run is finished by the next.
    database.write_rows(_RECORD, erasures)
    return len(due)


def migrate_erasures(database: Database) -> None:
    """Salt and date the marks of format 1, which were bare SHA-256 digests, and finish their erasures."""

    if database.value("RETURN EXISTS { MATCH (mark:GraphrecErased) WHERE mark.salt IS NULL }"):
        # Any reason may name a tag that was erased, and which tags those were is no longer known.
        database.write_in_transactions(
            """MATCH ()-[edge:RESEMBLES]->() WHERE edge.graphrecBuild IS NOT NULL
            CALL (edge) { SET edge.because = 'alike in content' } IN TRANSACTIONS"""
        )

    def migrate(transaction: Transaction) -> None:
        (marks,) = transaction.run(_READ).value()
        salt, now = secrets.token_hex(16), int(time.time())
        if rows := [_mark(mark["idHash"], salt, now) for mark in marks if mark["salt"] is None]:
            transaction.run("MATCH (mark:GraphrecErased) WHERE mark.salt IS NULL DELETE mark")
            transaction.run(_RECORD, rows=rows)
            transaction.run(COUNT_CATALOGUE_CHANGE, step=1).consume()

    database.transaction(migrate)


def _delete_rows(transaction: Transaction, user_id: str, until: int | None) -> None:
    """Delete a user's tags, details, and entries that are not newer than `until`; with None, all of them."""
    (tagged,) = transaction.run(
        """MATCH (:User {userId: $userId})-[tagged:TAGGED]->(movie:Movie)
        CALL (tagged, movie) {
          MATCH (movie)-[has:HAS_TAG]->(tag:Tag) WHERE tag.name IN tagged.tags
          SET has.count = has.count - 1
          WITH has, tag WHERE has.count = 0 AND has.keyword IS NULL DELETE has
          WITH tag CALL (movie, tag) {  // The reason on an edge may name any tag that both its ends had.
            MATCH (movie)-[edge:RESEMBLES]-(other)
            WHERE edge.graphrecBuild IS NOT NULL AND EXISTS { (other)-[:HAS_TAG]->(tag) }
            DELETE edge
          }
          WITH tag WHERE NOT EXISTS { (tag)--() } DELETE tag
        }
        RETURN collect(movie.movieId)""",
        userId=user_id,
    ).value()
    transaction.run(FORGET_LIKES)
    if tagged:
        transaction.run(COUNT_CATALOGUE_CHANGE, step=1)
    transaction.run(
        """MATCH (user:User {userId: $userId})
        CALL (user) {
          MATCH (user)-[edge]-() WHERE NOT coalesce($until < edge.timestamp <= $latest, false) DELETE edge
        }
        SET user = user {.userId, .graphrecEntered}
        WITH user WHERE NOT EXISTS { (user)--() } DELETE user""",
        userId=user_id,
        until=until,
        latest=latest_possible_time(),
    ).consume()


def _belongs_to_adopted_graph(transaction: Transaction, user_id: str) -> bool:
    query = """MATCH (user:User {userId: $userId})
        WHERE user.graphrecEntered IS NULL
           OR EXISTS { (user)-[edge]-() WHERE coalesce(edge.graphrecEntered, edge.graphrecBuild) IS NULL }
        RETURN 1"""
    return bool(transaction.run(query, userId=user_id).value())


def _mark(digest: str, salt: str, erased_at: int) -> Erasure:
    return Erasure(idHash=_salted(digest, salt), salt=salt, erasedAt=erased_at)


def _digest(user_id: str) -> str:
    return hashlib.sha256(user_id.encode()).hexdigest()


def _salted(digest: str, salt: str) -> str:
    # Over the id's digest and not the id, because the digest is all that a mark of format 1 holds.
    return hmac.digest(salt.encode(), digest.encode(), "sha256").hex()
