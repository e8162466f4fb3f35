"""Finds similar users for people who have no stored neighbours or community."""

import logging
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from graphrec.jobs.methods.base import Person
from graphrec.jobs.reader import Reader
from graphrec.store.export import export_users
from graphrec.store.lookups import community_of_most, has_first_hop
from graphrec.store.state import Part

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from graphrec.algorithms.ratings import Ratings

log = logging.getLogger("graphrec")


def needs_first_hop(reader: Reader, person: Person, part: Part) -> bool:
    return (
        person.user_id is None
        or bool(person.ratings)
        or not has_first_hop(reader.database, person.user_id, part)
    )


def alike_to(reader: Reader, person: Person) -> pd.Series:
    """The similarity of the users who are most like a person, by userId."""
    from scipy.sparse import csr_array

    from graphrec.jobs.tastes import Tastes

    if person.is_described:
        return _alike_by_profile(reader, person)
    history = (reader.history(person.user_id) if person.user_id is not None else {}) | dict(person.ratings)
    if not history:
        return pd.Series(dtype=float)
    tastes, movie_ids = Tastes.stored(reader), sorted(history)
    stars = csr_array(np.array([[history[movie] for movie in movie_ids]], np.float32))
    found = tastes.alike(stars, pd.Index(movie_ids), [person.user_id])
    return pd.Series(found.data, tastes.user_ids[found.indices], dtype=float)


def closest_community(reader: Reader, person: Person, part: Part) -> int | None:
    """The number of the community that holds most of the users who are like a person."""
    return community_of_most(reader.database, part, alike_to(reader, person).to_dict())


def alike_for_the_rest(reader: Reader, ratings: "Ratings", stored: "csr_array") -> "csr_array":
    """Users x users: `alike_to` for each user whose row of `stored` is empty."""
    from scipy.sparse import csr_array

    from graphrec.jobs.tastes import Tastes

    user_ids, tastes = ratings.users.index, Tastes.stored(reader)
    rest = np.flatnonzero(np.diff(stored.indptr) == 0)
    found = tastes.alike(ratings.stars[rest], ratings.movies.index, user_ids[rest].tolist()).tocoo()
    columns = user_ids.get_indexer(tastes.user_ids)[found.col]
    remains = columns >= 0
    entries = (found.data[remains].astype(float), (rest[found.row[remains]], columns[remains]))
    return csr_array(entries, shape=(len(user_ids), len(user_ids)))


def _alike_by_profile(reader: Reader, person: Person) -> pd.Series:
    from graphrec.algorithms.profiles import find_profiles, profile_similarity

    users = reader.keep("users", reader.state.revisions["ratings"], lambda: export_users(reader.database))
    profiles = find_profiles(users)
    traits = {"age": [person.age], "gender": [person.gender], "occupation": [person.occupation]}
    asked = find_profiles(pd.DataFrame(traits)).table
    scores = profile_similarity(profiles.table, asked).toarray()[0][profiles.of_user]
    return pd.Series(scores, users["userId"].to_numpy(object), dtype=float)[scores > 0]
