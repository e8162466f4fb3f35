"""Brings a large graph's latest likes up to date from the changed ratings, without reading the others."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from graphrec.job import Job
from graphrec.store.builds import Build
from graphrec.store.latest_likes import keep_likes, kept_likes, present_ratings
from graphrec.store.loading.written import COLUMNS, LARGE_GRAPH_RATINGS
from graphrec.store.state import count_contents
from graphrec.visitors import PREFIX

if TYPE_CHECKING:
    from graphrec.algorithms.items.trends import Likes


def with_hashed_users(likes: Likes, user_ids: ArrayLike) -> Likes:
    """A position means nothing to the next job. A hash of the id does, and has one size for any id."""
    return replace(likes, users=pd.util.hash_array(np.asarray(user_ids, object))[likes.users])


def keep_for_next_refresh(
    job: Job, build: Build, revision: int, likes: Likes | None, movie_ids: pd.Index
) -> None:
    arrays = None
    if likes is not None and count_contents(job.database)["ratings"] >= LARGE_GRAPH_RATINGS:
        movies = pd.util.hash_array(np.asarray(movie_ids, object))[likes.movies]
        arrays = {"users": likes.users, "movies": movies, "times": likes.times}
    keep_likes(build, revision, arrays)


def updated_likes(job: Job, movies: pd.DataFrame, until: int) -> Likes | None:
    """The kept likes with the job's own writes and the journal's, or None if some change is not known."""
    from graphrec.algorithms.items.trends import Likes
    from graphrec.algorithms.ratings import LIKED

    own_writes = job.written
    if own_writes.tables is None or not (
        kept := kept_likes(job.database, own_writes.steps, own_writes.added)
    ):
        return None
    # Later rows win. A journalled pair counts as not liked, unless it has a rating now.
    changes = [*own_writes.tables]
    if kept.changed:
        rows = [[*pair, 0.0, 0] for pair in kept.changed] + present_ratings(job.database, kept.changed)
        changes.append(pd.DataFrame(rows, columns=COLUMNS))
    tables = [pd.DataFrame(kept.arrays).assign(liked=True)]
    for written in changes:
        user_ids, movie_ids = (written[name].to_numpy(object) for name in ("userId", "movieId"))
        own = {
            "users": pd.util.hash_array(user_ids),
            "movies": pd.util.hash_array(movie_ids),
            "times": written["timestamp"].fillna(0).to_numpy(np.int64),
            "liked": (written["rating"] >= LIKED) & ~written["userId"].astype("str").str.startswith(PREFIX),
        }
        tables.append(pd.DataFrame(own))
    likes = pd.concat(tables).drop_duplicates(["users", "movies"], keep="last")
    positions = pd.Index(pd.util.hash_array(movies.index.to_numpy(object))).get_indexer(likes["movies"])
    counted = likes["liked"].to_numpy(bool) & (positions >= 0)
    users, times = (likes[name].to_numpy()[counted] for name in ("users", "times"))
    return Likes.latest(
        users, positions[counted], times, movies["year"].to_numpy(float, na_value=np.nan), until
    )
