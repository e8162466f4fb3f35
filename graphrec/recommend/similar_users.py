"""People's similar users and communities: the stored ones or, for anyone who has none, the nearest now."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.groups.leanings import Leanings, or_else
from graphrec.algorithms.vectors import keep_entries, ranks_in_row, rows_or_empty, with_data
from graphrec.audience.builds.groupings import stored_members
from graphrec.audience.tastes import Tastes
from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.export import export_edges, export_users
from graphrec.store.reading.groupings import communities_and_niches, stored_leanings, user_ids
from graphrec.store.state import Part

MOST_NEIGHBOURS = 200
"""Thousands of users can share two of a newcomer's three traits."""


@dataclass(frozen=True)
class SimilarUsers:
    """`scores` is people x `user_ids`. Those are in sorted order, and only the ones that someone is like."""

    scores: csr_array
    user_ids: pd.Index

    @classmethod
    def among(cls, scores: csr_array, user_ids: pd.Index) -> Self:
        used, columns = np.unique(scores.indices, return_inverse=True)
        compact = csr_array((scores.data.astype(float), columns, scores.indptr), (scores.shape[0], len(used)))
        return cls(compact.sorted_indices(), user_ids[used])


def similar_users(
    session: Session, people: People, within: Part | None = None, measure: str = "cosine"
) -> SimilarUsers:
    """`within` a grouping, they come only from the members of each person's own communities."""
    if people.person and people.person.is_described:
        alike = _by_profile(session, people.person)
        scores = alike.scores
        if within:
            shared = communities(session, people, within) @ _members(session, within, alike.user_ids).T
            scores = csr_array(scores * shared.sign()).sorted_indices()
        return SimilarUsers.among(
            keep_entries(scores, ranks_in_row(scores) < MOST_NEIGHBOURS), alike.user_ids
        )
    tastes = Tastes.stored(session)
    if within or measure != "cosine":
        return SimilarUsers.among(_nearest_members(session, people, within, measure), tastes.user_ids)
    part, users = session.state.parts["similarity"], ("User", tastes.user_ids)
    if "storedNeighbours" in part.summary or (people.person and not session.service):
        # Either too few edges are stored to score by, or the Cypher file follows those that there are.
        stored = csr_array((len(people.user_ids), len(tastes.user_ids)))
    else:
        edges = session.keep_from(
            part, "edges", lambda: export_edges(session.database, "SIMILAR_TO", part, users, users, "score")
        )
        stored = _own_rows(people, edges, tastes.user_ids)
    rest = _by_taste(session, people, stored)
    return SimilarUsers.among(stored if rest is None else stored + rest, tastes.user_ids)


def communities(session: Session, people: People, part: Part) -> csr_array:
    """People x communities: each one's own, or else the one that holds most of their similar users."""
    joined, known = _memberships(session, part, "MEMBER_OF|CLOSEST_TO")
    stored = _own_rows(people, joined, known)
    if people.person and people.person.is_described:
        alike = _by_profile(session, people.person)
    elif (nearest := _by_taste(session, people, stored)) is not None:
        alike = SimilarUsers.among(nearest, Tastes.stored(session).user_ids)
    else:
        return stored
    votes = (alike.scores @ rows_or_empty(joined, known.get_indexer(alike.user_ids))).sorted_indices()
    return stored + keep_entries(votes, ranks_in_row(votes) == 0).sign()


@dataclass(frozen=True)
class Favourites:
    """A row of `scores` for each of a grouping's communities, then for each niche, with its community."""

    scores: csr_array
    communities: list[str]
    labels: list[str]

    @classmethod
    def stored(cls, session: Session, people: People, part: Part) -> Favourites:
        def read() -> Favourites:
            rows, movie_ids = communities_and_niches(session.database, part), people.catalogue.movies.index
            scores = _matrix(rows, "movieIds", "scores", movie_ids)
            return cls(scores, [str(row["community"]) for row in rows], [row["label"] for row in rows])

        return session.keep_from(part, "favourites", read, people.catalogue.key)


def leanings(session: Session, people: People, part: Part) -> csr_array:
    """People x the rows of `Favourites`: how far each belongs. Without weights, communities share a vote."""
    favoured = Favourites.stored(session, people, part).scores

    def read() -> tuple[csr_array, pd.Index]:
        joined, known = _memberships(session, part, "MEMBER_OF|CLOSEST_TO")
        rows = stored_leanings(session.database, part)
        weights = _matrix(rows, "numbers", "weights", pd.RangeIndex(1, favoured.shape[0] + 1))
        leaners = pd.Index([row["userId"] for row in rows], dtype=object)
        return or_else(rows_or_empty(weights, leaners.get_indexer(known)), _shared(joined)), known

    if people.person and not session.service:
        # Outside a server, the Cypher file follows one person's stored edges, so they have none.
        found = csr_array((1, favoured.shape[0]))
    else:
        found = _own_rows(people, *session.keep_from(part, "leanings", read))
    if part.summary.get("byDegree") and not np.diff(found.indptr).all():
        key, movies = people.catalogue.key, people.catalogue.movies
        model = session.keep_from(part, "regression", lambda: Leanings.to(favoured, movies), key)
        fitted = model.of(people.ratings.stars)
        found = or_else(found, fitted) if found.nnz else fitted
    if not np.diff(found.indptr).all():
        found = or_else(found, _shared(communities(session, people, part)))
    return found


def _shared(joined: csr_array) -> csr_array:
    counts = np.diff(joined.indptr)
    return with_data(joined, 1 / np.repeat(counts, counts))


def _matrix(rows: list[Row], keys: str, values: str, columns: pd.Index) -> csr_array:
    """From two lists in each row. A key that is not among the columns is left out."""
    positions = columns.get_indexer([key for row in rows for key in row[keys]])
    data = np.array([value for row in rows for value in row[values]], float)
    owners = np.repeat(np.arange(len(rows)), np.array([len(row[keys]) for row in rows], int))
    known = positions >= 0
    entries = data[known], (owners[known].astype(np.int32), positions[known].astype(np.int32))
    return csr_array(entries, shape=(len(rows), len(columns)))


def _own_rows(people: People, by_user: csr_array, user_ids: pd.Index) -> csr_array:
    """Given ratings change someone's taste, so what was stored for them no longer counts."""
    if people.person is None:
        return rows_or_empty(by_user, user_ids.get_indexer(people.ratings.users.index))
    user_id = None if people.person.ratings else people.person.user_id
    return rows_or_empty(by_user, np.array([user_ids.get_loc(user_id) if user_id in user_ids else -1]))


def _by_taste(session: Session, people: People, stored: csr_array) -> csr_array | None:
    """People x the users of `Tastes`, for those whose row of `stored` is empty. None if nobody's is."""
    lacks = np.diff(stored.indptr) == 0
    if not lacks.any():
        return None
    rest, tastes = np.flatnonzero(lacks), Tastes.stored(session)
    owners = [people.user_ids[person] for person in rest.tolist()]
    found = tastes.alike(tastes.place(people.ratings)[rest], owners)
    return rows_or_empty(found, np.where(lacks, np.cumsum(lacks) - 1, -1))


def _by_profile(session: Session, person: Person) -> SimilarUsers:
    from graphrec.algorithms.network.profiles import Profiles, find_profiles, profile_similarity

    def read() -> tuple[pd.Index, Profiles]:
        users = export_users(session.database)
        return pd.Index(users["userId"], dtype=object), find_profiles(users)

    ids, profiles = session.keep("profiles", session.state.revisions["ratings"], read)
    traits = {"age": [person.age], "gender": [person.gender], "occupation": [person.occupation]}
    asked = find_profiles(pd.DataFrame(traits)).table
    scores = profile_similarity(profiles.table, asked).toarray()[:, profiles.of_user]
    return SimilarUsers.among(csr_array(scores), ids)


def _nearest_members(session: Session, people: People, within: Part | None, measure: str) -> csr_array:
    """Without a grouping, everybody is in one community."""
    from graphrec.algorithms.network.within import nearest_members

    tastes = Tastes.stored(session)
    if within:
        members, own = _members(session, within, tastes.user_ids), communities(session, people, within)
    else:
        members, own = (csr_array(np.ones((len(ids), 1))) for ids in (tastes.user_ids, people.user_ids))
    selves = tastes.user_ids.get_indexer(pd.Index(people.user_ids, dtype=object))
    queries = tastes.place(people.ratings)
    return nearest_members(members, tastes.vectors, own, queries, selves, measure, tastes.neighbours)


def _members(session: Session, part: Part, among: pd.Index) -> csr_array:
    members, known = _memberships(session, part, "MEMBER_OF")
    return rows_or_empty(members, known.get_indexer(among))


def _memberships(session: Session, part: Part, kind: str) -> tuple[csr_array, pd.Index]:
    def read() -> tuple[csr_array, pd.Index]:
        known = pd.Index(user_ids(session.database), dtype=object)
        return stored_members(session, part, known, kind), known

    return session.keep_from(part, kind, read)
