"""Chooses how many neighbours each user gets, so that clique communities are many and cover most users."""

import numpy as np
from scipy.sparse import csr_array

from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.network.similarity import nearest
from graphrec.algorithms.vectors import Vectors, keep_entries, ranks_in_row
from graphrec.errors import LimitError

FIRST_COUNT, LAST_COUNT, STEP = 20, 60, 5
LARGEST_SHARE = 0.25
FEW_COVERED, GIANT_SHARE = 1 / 3, 0.5
EDGE_BUDGET = 8_000_000
"""The count is not raised past this many edges, since every one is stored: 40 each for 200,000 users."""


def default_graph(vectors: Vectors, k: int = 11) -> tuple[csr_array, int]:
    """Each user's nearest others, and how many were kept.

    The count rises from 20 in fives, to 60 at most, while the largest k-clique community holds at most
    a quarter of the users, or half while under a third are in any.
    If even 20 gives too many cliques, it falls instead.
    """
    users = vectors.shape[0]
    last = max(FIRST_COUNT, min(LAST_COUNT, EDGE_BUDGET // max(users, 1)))
    widest = nearest(vectors, count=last)
    ranks = ranks_in_row(widest)

    def communities(count: int) -> csr_array | None:
        try:
            return clique_members(keep_entries(widest, ranks < count), k)
        except LimitError:
            return None

    count = FIRST_COUNT
    while (members := communities(count)) is None and count > STEP:
        count -= STEP
    while members is not None and FIRST_COUNT <= count <= last - STEP:
        few_covered = np.count_nonzero(np.diff(members.indptr)) < FEW_COVERED * users
        members = communities(count + STEP)
        allowed = (GIANT_SHARE if few_covered else LARGEST_SHARE) * users
        if members is None or members.sum(axis=0).max(initial=0) > allowed:
            break
        count += STEP
    return keep_entries(widest, ranks < count), count
