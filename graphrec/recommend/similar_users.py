"""People's similar users and communities: the stored ones or, for anyone who has none, the nearest now."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.vectors import keep_entries, ranks_in_row, rows_or_empty
from graphrec.audience.builds.groupings import stored_members
from graphrec.audience.tastes import Tastes
from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.reading.export import export_edges, export_users
from graphrec.store.reading.groupings import user_ids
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
    if people.person and not session.service:
        # Outside a server, the Cypher file follows one person's stored edges, so they have none.
        stored = csr_array((1, len(tastes.user_ids)))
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
    rest, movie_ids = np.flatnonzero(lacks), people.catalogue.movies.index
    owners = [people.user_ids[person] for person in rest.tolist()]
    found = Tastes.stored(session).alike(people.ratings.stars[rest], movie_ids, owners)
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
    queries = tastes.embed(people.ratings.stars, people.catalogue.movies.index)
    return nearest_members(members, tastes.vectors, own, queries, selves, measure, tastes.neighbours)


def _members(session: Session, part: Part, among: pd.Index) -> csr_array:
    members, known = _memberships(session, part, "MEMBER_OF")
    return rows_or_empty(members, known.get_indexer(among))


def _memberships(session: Session, part: Part, kind: str) -> tuple[csr_array, pd.Index]:
    def read() -> tuple[csr_array, pd.Index]:
        known = pd.Index(user_ids(session.database), dtype=object)
        return stored_members(session, part, known, kind), known

    return session.keep_from(part, kind, read)
