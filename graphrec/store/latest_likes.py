"""Keeps the likes that the trends were last made from, so that the next refresh need not search all ratings.

Beside them is a journal of the pairs of users and movies whose ratings have changed since. Each entry says
how far it raised the ratings' revision and their count. If those do not add up, some change was not
journalled, and the kept likes are not used.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphrec.store.builds import Build
from graphrec.store.database import Database, Transaction

type Pair = tuple[str, str]
MOST_JOURNALLED = 100_000
"""After so many changes, a search of all ratings is about as quick as reading the changed ones."""
FORGET_LIKES = """MATCH (kept:GraphrecArrays|GraphrecChange)
WHERE kept:GraphrecChange OR kept.likesAtRevision IS NOT NULL DELETE kept"""
# Every journalled writer holds this lock, so the sums below are of one moment.
_LOCK = "MATCH (graph:Graphrec) SET graph.ratingsRevision = graph.ratingsRevision + 0 WITH graph"
_SUMS = """CALL () { MATCH (change:GraphrecChange)
  RETURN sum(change.steps) AS steps, sum(change.added) AS added, collect(change) AS changes }
WITH *, graph.ratingsRevision - steps AS revision, COUNT { ()-[:RATED]->() } - added AS ratingCount"""


@dataclass(frozen=True)
class KeptLikes:
    arrays: dict[str, NDArray]
    changed: list[Pair]


def keep_likes(build: Build, revision: int, arrays: dict[str, NDArray] | None) -> None:
    """Replace the kept likes at the switch, with `arrays` that were read at this revision of the ratings."""
    build.at_switch(
        f"""{_LOCK} SET graph.journalUntil = graph.ratingsRevision + $most
        WITH graph MATCH (old:GraphrecArrays|GraphrecChange)
        WHERE old.likesAtRevision IS NOT NULL OR old.revision <= $revision DELETE old""",
        most=None if arrays is None else MOST_JOURNALLED,
        revision=revision,
    )
    if arrays is not None:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        # The deletion of a user is never journalled, so likes that were read before one are not stored.
        build.at_switch(
            f"""{_LOCK} {_SUMS} WHERE revision = $revision
            CREATE (:GraphrecArrays {{
              graphrecBuild: $build, likesAtRevision: revision, ratingCount: ratingCount, bytes: $bytes}})""",
            revision=revision,
            build=build.number,
            bytes=buffer.getvalue(),
        )


def kept_likes(database: Database, own_steps: int, own_added: int) -> KeptLikes | None:
    """None unless the journal and the caller's own writes account for every change since they were kept."""
    # Another program's writes raise no revision, but they show in the count.
    for row in database.write(
        f"""{_LOCK} {_SUMS}
        MATCH (kept:GraphrecArrays {{likesAtRevision: revision - $steps, ratingCount: ratingCount - $added}})
        RETURN kept.bytes AS bytes, [change IN changes | [change.userIds, change.movieIds]] AS changes""",
        steps=own_steps,
        added=own_added,
    ):
        changed = {pair for ids in row["changes"] for pair in zip(*ids, strict=True)}
        with np.load(io.BytesIO(row["bytes"])) as arrays:
            return KeptLikes(dict(arrays), sorted(changed))
    return None


def journal(transaction: Transaction, pairs: Sequence[Pair], revision: int, rating_count: int) -> None:
    """Note that only these pairs have changed since the ratings had this revision and count."""
    transaction.run(
        """MATCH (graph:Graphrec) WHERE $revision < graph.ratingsRevision <= graph.journalUntil
        CREATE (:GraphrecChange {revision: graph.ratingsRevision, steps: graph.ratingsRevision - $revision,
          added: COUNT { ()-[:RATED]->() } - $count, userIds: $userIds, movieIds: $movieIds})""",
        revision=revision,
        count=rating_count,
        userIds=[user_id for user_id, _ in pairs],
        movieIds=[movie_id for _, movie_id in pairs],
    ).consume()


def present_ratings(database: Database, pairs: Sequence[Pair]) -> list[list[Any]]:
    """The user's id, the movie's id, the stars and the time, for those of the pairs that are rated."""
    wanted: dict[str, list[str]] = {}
    for user_id, movie_id in pairs:
        wanted.setdefault(user_id, []).append(movie_id)
    return database.value(
        """UNWIND $wanted AS row MATCH (user:User {userId: row[0]})
        WITH user, COLLECT { UNWIND row[1] AS id MATCH (movie:Movie {movieId: id}) RETURN movie } AS own
        UNWIND [(user)-[rated:RATED]->(movie) WHERE movie IN own
                | [user.userId, movie.movieId, coalesce(rated.rating, 5.0), toIntegerOrNull(rated.timestamp)]]
          AS rating
        RETURN collect(rating)""",
        wanted=list(wanted.items()),
    )
