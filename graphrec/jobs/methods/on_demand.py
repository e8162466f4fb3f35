"""Finds similar users for people who have no stored neighbours or community."""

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


def needs_first_hop(reader: Reader, person: Person, part: Part) -> bool:
    return (
        person.user_id is None
        or bool(person.ratings)
        or not has_first_hop(reader.database, person.user_id, part)
    )


def alike_to(reader: Reader, person: Person) -> pd.Series:
    """The similarity of the users who are most like a person, by userId."""
    from graphrec.jobs.tastes import Tastes

    if person.is_described:
        return _alike_by_profile(reader, person)
    stars, movie_ids = history_row(reader, person)
    if not stars.nnz:
        return pd.Series(dtype=float)
    tastes = Tastes.stored(reader)
    found = tastes.alike(stars, movie_ids, [person.user_id])
    return pd.Series(found.data, tastes.user_ids[found.indices], dtype=float)


def history_row(reader: Reader, person: Person) -> tuple["csr_array", pd.Index]:
    """A person's stars as a matrix of one row, and the ids of its columns."""
    from scipy.sparse import csr_array

    history = (reader.history(person.user_id) if person.user_id is not None else {}) | dict(person.ratings)
    movie_ids = sorted(history)
    stars = csr_array(np.array([[history[movie] for movie in movie_ids]], np.float32))
    return stars, pd.Index(movie_ids, dtype=object)


def closest_community(reader: Reader, person: Person, part: Part) -> int | None:
    """The number of the community that holds most of the users who are like a person."""
    return community_of_most(reader.database, part, alike_to(reader, person).to_dict())


def own_communities(reader: Reader, person: Person, part: Part) -> list[int]:
    """The numbers of a person's stored communities, or else of their `closest_community`."""
    if needs_first_hop(reader, person, part):
        closest = closest_community(reader, person, part)
        return [] if closest is None else [closest]
    options = {"grouping": part.for_queries["grouping"]}
    return [row["community"] for row in reader.run("my_communities", userId=person.user_id, options=options)]


def everyones_communities(reader: Reader, ratings: "Ratings", part: Part) -> "csr_array":
    """Users x communities: each user's stored ones, or else their `closest_community`."""
    from graphrec.algorithms.vectors import keep_entries, ranks_in_row
    from graphrec.jobs.groupings import stored_members

    stored = stored_members(reader, part, ratings.users.index, "MEMBER_OF|CLOSEST_TO")
    votes = (alike_for_the_rest(reader, ratings, stored) @ stored).sorted_indices()
    return stored + keep_entries(votes, ranks_in_row(votes) == 0).sign()


def alike_for_the_rest(reader: Reader, ratings: "Ratings", stored: "csr_array") -> "csr_array":
    """Users x users: `alike_to` for each user whose row of `stored` is empty."""
    from graphrec.jobs.tastes import Tastes

    user_ids, tastes = ratings.users.index, Tastes.stored(reader)
    rest = np.flatnonzero(np.diff(stored.indptr) == 0)
    found = tastes.alike(ratings.stars[rest], ratings.movies.index, user_ids[rest].tolist())
    return between_users(found, rest, tastes.user_ids, user_ids)


def between_users(
    alike: "csr_array", rows: np.ndarray, column_ids: pd.Index, user_ids: pd.Index
) -> "csr_array":
    """Users x users, from the `rows` of some of them over the users that an earlier build knew."""
    from scipy.sparse import csr_array

    found = alike.tocoo()
    columns = user_ids.get_indexer(column_ids)[found.col]
    remains = columns >= 0
    entries = (found.data[remains].astype(float), (rows[found.row[remains]], columns[remains]))
    return csr_array(entries, shape=(len(user_ids), len(user_ids)))


def _alike_by_profile(reader: Reader, person: Person) -> pd.Series:
    from graphrec.algorithms.profiles import find_profiles, profile_similarity

    users = reader.keep("users", reader.state.revisions["ratings"], lambda: export_users(reader.database))
    profiles = find_profiles(users)
    traits = {"age": [person.age], "gender": [person.gender], "occupation": [person.occupation]}
    asked = find_profiles(pd.DataFrame(traits)).table
    scores = profile_similarity(profiles.table, asked).toarray()[0][profiles.of_user]
    return pd.Series(scores, users["userId"].to_numpy(object), dtype=float)[scores > 0]
