"""Keeps the likes that the trends were last made from, so that a small load need not search all ratings."""

import io

import numpy as np
from numpy.typing import NDArray

from graphrec.store.builds import Build
from graphrec.store.database import Database

FORGET_LIKES = "MATCH (kept:GraphrecArrays) WHERE kept.likesAtRevision IS NOT NULL DELETE kept"


def keep_likes(build: Build, revision: int, arrays: dict[str, NDArray] | None) -> None:
    """Replace the kept likes at the switch, with `arrays` that were read at this revision of the ratings."""
    build.at_switch(FORGET_LIKES)
    if arrays is not None:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        # After any other write they are of no use, and may hold the likes of a user who has been deleted.
        build.at_switch(
            """MATCH (:Graphrec {ratingsRevision: $revision})
            CREATE (:GraphrecArrays {graphrecBuild: $build, likesAtRevision: $revision, bytes: $bytes})""",
            revision=revision,
            build=build.number,
            bytes=buffer.getvalue(),
        )


def kept_likes(database: Database, revision: int) -> dict[str, NDArray] | None:
    """The arrays, if they are those of this revision."""
    for row in database.read(
        "MATCH (kept:GraphrecArrays {likesAtRevision: $revision}) RETURN kept.bytes AS bytes",
        revision=revision,
    ):
        with np.load(io.BytesIO(row["bytes"])) as arrays:
            return dict(arrays)
    return None
