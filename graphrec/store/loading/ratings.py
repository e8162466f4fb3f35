"""Writes a data set's ratings, without undoing anything that a person entered or deleted."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from graphrec.store.database import Database, Transaction, batches
from graphrec.store.edges import Nodes, create_edges
from graphrec.store.loading.datasets import Counts
from graphrec.store.loading.strength import Rated, strength
from graphrec.store.people.entries import LOCK_USER

RATING_PROPERTIES = ("rating", "timestamp", "originalRating", "implicit", "inferred")
_COMPARED = ("rating", "timestamp", "implicit", "inferred", "graphrecEntered")


def write_ratings(database: Database, ratings: pd.DataFrame) -> Counts:
    """Add new ratings. Of two for one pair, the stronger evidence wins, or else the new one."""
    # A user's ratings stay together, so that each user is read and locked about once.
    order = np.argsort(ratings["userId"].cat.codes.to_numpy(), kind="stable")
    counts = Counts()
    with tqdm(desc="Ratings", total=len(ratings), unit="", unit_scale=True, disable=None) as bar:
        for batch in batches(len(ratings)):
            added, changed = database.transaction(partial(_write_batch, batch=ratings.iloc[order[batch]]))
            counts.added += added
            counts.changed += changed
            bar.update(batch.stop - batch.start)
    counts.skipped = len(ratings) - counts.written
    return counts


def _write_batch(transaction: Transaction, batch: pd.DataFrame) -> tuple[int, int]:
    users = Nodes.users(batch["userId"].cat.categories)
    movies = Nodes.movies(batch["movieId"].cat.categories)
    rows, columns = batch["userId"].cat.codes.to_numpy(), batch["movieId"].cat.codes.to_numpy()
    values = {
        name: batch[name].to_numpy(object, na_value=None) for name in RATING_PROPERTIES if name in batch
    }
    stored = _lock_and_read(transaction, users.ids[np.unique(rows)].tolist())
    is_new = np.ones(len(batch), dtype=bool)
    changes = []
    if stored:
        for position, pair in enumerate(zip(users.ids[rows], movies.ids[columns], strict=True)):
            if pair in stored:
                is_new[position] = False
                incoming = {name: column[position] for name, column in values.items()}
                if _replaces(incoming, dict(zip(_COMPARED, stored[pair], strict=True))):
                    changes.append([*pair, incoming])
    if is_new.any():
        new_values = {name: column[is_new] for name, column in values.items()}
        create_edges(transaction, "RATED", users, movies, rows[is_new], columns[is_new], new_values)
    if changes:
        replace_ratings(transaction, changes)
    return int(is_new.sum()), len(changes)


def replace_ratings(transaction: Transaction, changes: list[list[Any]]) -> None:
    """Each change is a user's id, a movie's id, and all the properties of their RATED edge."""
    transaction.run(
        """UNWIND $changes AS change
        MATCH (:User {userId: change[0]})-[rated:RATED]->(:Movie {movieId: change[1]})
        SET rated = change[2]""",
        changes=changes,
    ).consume()


def _lock_and_read(transaction: Transaction, user_ids: list[str]) -> dict[tuple[str, str], list[Any]]:
    """Each pair that is rated or was un-rated: its values of the `_COMPARED` properties."""
    records = transaction.run(
        f"""UNWIND $userIds AS userId MATCH (user:User {{userId: userId}}) {LOCK_USER}
        RETURN userId,
               [(user)-[rated:RATED]->(movie)
                | [movie.movieId, rated.rating, rated.timestamp, rated.implicit, rated.inferred,
                   rated.graphrecEntered]]
               + [movieId IN coalesce(user.graphrecUnrated, []) | [movieId, null, null, null, null, true]]""",
        userIds=user_ids,
    )
    return {(user_id, movie_id): facts for user_id, known in records for movie_id, *facts in known}


def _replaces(incoming: Rated, stored: Rated) -> bool:
    """What a person entered beats any file. Otherwise the stronger evidence wins, or else the new one."""
    if stored["graphrecEntered"]:
        return False
    new, old = strength(incoming), strength(stored)
    return new > old or (new == old and incoming["rating"] != stored["rating"])
