"""Writes a data set's ratings, without undoing anything that a person entered or deleted."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from graphrec.store.database import Database, Transaction, batches
from graphrec.store.edges import Nodes, create_edges
from graphrec.store.loading.datasets import Counts
from graphrec.store.loading.strength import Rated, strength
from graphrec.store.loading.written import Written
from graphrec.store.people.entries import LOCK_USER

RATING_PROPERTIES = ("rating", "timestamp", "originalRating", "implicit", "inferred")
_COMPARED = ("rating", "timestamp", "implicit", "inferred", "graphrecEntered")
_FEW_MOVIES = 15
"""Where a file has no more ratings of a user, looking for those is quicker than reading all of theirs."""


def write_ratings(database: Database, ratings: pd.DataFrame, written: Written) -> Counts:
    """Add new ratings. Of two for one pair, the stronger evidence wins, or else the new one."""
    # A user's ratings stay together, so that each user is read and locked about once.
    order = np.argsort(ratings["userId"].cat.codes.to_numpy(), kind="stable")
    counts = Counts()
    with tqdm(desc="Ratings", total=len(ratings), unit="", unit_scale=True, disable=None) as bar:
        for batch in batches(len(ratings)):
            rows = ratings.iloc[order[batch]]
            is_new, is_changed = database.transaction(partial(_write_batch, batch=rows))
            counts += Counts(int(is_new.sum()), int(is_changed.sum()))
            written.add(rows[is_new | is_changed], int(is_new.sum()))
            bar.update(batch.stop - batch.start)
    counts.skipped = len(ratings) - counts.written
    return counts


def _write_batch(transaction: Transaction, batch: pd.DataFrame) -> tuple[NDArray, NDArray]:
    """Returns which rows were added, and which replaced a rating."""
    users = Nodes.users(batch["userId"].cat.categories)
    movies = Nodes.movies(batch["movieId"].cat.categories)
    rows, columns = batch["userId"].cat.codes.to_numpy(), batch["movieId"].cat.codes.to_numpy()
    values = {
        name: batch[name].to_numpy(object, na_value=None) for name in RATING_PROPERTIES if name in batch
    }
    user_rows, starts = np.unique(rows, return_index=True)
    wanted = [
        [user_id, movies.ids[own].tolist() if len(own) <= _FEW_MOVIES else None]
        for user_id, own in zip(users.ids[user_rows], np.split(columns, starts[1:]), strict=True)
    ]
    stored = _lock_and_read(transaction, wanted)
    is_new, is_changed = np.ones(len(batch), dtype=bool), np.zeros(len(batch), dtype=bool)
    changes = []
    if stored:
        for position, pair in enumerate(zip(users.ids[rows], movies.ids[columns], strict=True)):
            if pair in stored:
                is_new[position] = False
                incoming = {name: column[position] for name, column in values.items()}
                if _replaces(incoming, dict(zip(_COMPARED, stored[pair], strict=True))):
                    is_changed[position] = True
                    changes.append([*pair, incoming])
    if is_new.any():
        new_values = {name: column[is_new] for name, column in values.items()}
        create_edges(transaction, "RATED", users, movies, rows[is_new], columns[is_new], new_values)
    if changes:
        replace_ratings(transaction, changes)
    return is_new, is_changed


def replace_ratings(transaction: Transaction, changes: list[list[Any]]) -> None:
    """Each change is a user's id, a movie's id, and all the properties of their RATED edge."""
    transaction.run(
        """UNWIND $changes AS change
        MATCH (:User {userId: change[0]})-[rated:RATED]->(:Movie {movieId: change[1]})
        SET rated = change[2]""",
        changes=changes,
    ).consume()


def _lock_and_read(transaction: Transaction, wanted: list[list[Any]]) -> dict[tuple[str, str], list[Any]]:
    """Each pair that is rated or was un-rated: its values of the `_COMPARED` properties.

    `wanted` has each user's id with the ids of some movies, or with None for all.
    """
    records = transaction.run(
        f"""UNWIND $wanted AS row MATCH (user:User {{userId: row[0]}}) {LOCK_USER}
        WITH user, row,
             COLLECT {{ UNWIND row[1] AS id MATCH (movie:Movie {{movieId: id}}) RETURN movie }} AS own
        WITH user, [(user)-[rated:RATED]->(movie) WHERE row[1] IS NULL OR movie IN own
                | [movie.movieId, rated.rating, rated.timestamp, rated.implicit, rated.inferred,
                   rated.graphrecEntered]]
               + [movieId IN coalesce(user.graphrecUnrated, []) | [movieId, null, null, null, null, true]]
               AS known
        WHERE known <> [] RETURN user.userId, known""",
        wanted=wanted,
    )
    return {(user_id, movie_id): facts for user_id, known in records for movie_id, *facts in known}


def _replaces(incoming: Rated, stored: Rated) -> bool:
    """What a person entered beats any file. Otherwise the stronger evidence wins, or else the new one."""
    if stored["graphrecEntered"]:
        return False
    new, old = strength(incoming), strength(stored)
    return new > old or (new == old and incoming["rating"] != stored["rating"])
