"""The similarity graph between users, made so that clique communities are many and cover most users."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.network.similarity import Space, fit_space, fit_timeless_space, nearest
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import Vectors, keep_entries, ranks_in_row, squared_lengths
from graphrec.errors import LimitError

USUAL_K = 11
FIRST_COUNT, LAST_COUNT, STEP = 20, 60, 5
LARGEST_SHARE = 0.25
MOST_COVERED, BROAD_SHARE = 0.9, 1 / 3
FEW_COVERED, GIANT_SHARE = 1 / 3, 0.5
EDGE_BUDGET = 8_000_000
"""The count is not raised past this many edges, whose cliques must be listed: 40 each for 200,000 users."""

ON_DEMAND_NEIGHBOURS = 30
FEWEST_RATINGS = 5
"""Users who rated one or two hits are all exactly alike, and would fill the communities."""

FEWEST_FOR_COHORTS = 100
"""With fewer users, taste and date cannot be told apart."""


@dataclass(frozen=True)
class UserGraph:
    """`similar` links each user to their nearest `neighbours`. A user left out has zeros in `vectors`."""

    space: Space
    vectors: Vectors
    similar: csr_array
    neighbours: int


def user_graph(
    ratings: Ratings,
    raw: bool = False,
    neighbours: int | None = None,
    threshold: float | None = None,
    keep_dates: bool = False,
) -> UserGraph:
    """By taste alone. With `raw` or `keep_dates`, by all that users rated, however little and whenever."""
    counts = np.diff(ratings.stars.indptr)
    if raw or keep_dates or np.count_nonzero(counts) < FEWEST_FOR_COHORTS:
        space, covered = fit_space(ratings, "raw" if raw else "taste"), 0.0
    else:
        # Where nearly everyone rated little, the busiest quarter still gets in.
        fewest = min(FEWEST_RATINGS, np.quantile(counts[counts > 0], 0.75, method="lower"))
        if (counts < fewest).any():
            ratings = ratings.only((counts >= fewest)[ratings.rows])
        space, covered = fit_timeless_space(ratings), MOST_COVERED
    vectors = space.place(ratings)
    if neighbours is None and threshold is None:
        return UserGraph(space, vectors, *default_graph(vectors, covered=covered))
    similar = nearest(vectors, count=neighbours, threshold=threshold)
    return UserGraph(space, vectors, similar, neighbours or ON_DEMAND_NEIGHBOURS)


def default_graph(vectors: Vectors, k: int = USUAL_K, covered: float = 0.0) -> tuple[csr_array, int]:
    """Each user's nearest others, and how many were kept.

    The count rises from 20 in fives, to 60 at most, while the largest k-clique community holds at most
    a quarter of the users, or half while under a third are in any, or a third while under the share
    `covered` are. If even 20 gives too many cliques, it falls instead.
    """
    users = int(np.count_nonzero(squared_lengths(vectors)))
    widest, ranks, last = _widest_graph(vectors)

    def communities(count: int) -> csr_array | None:
        try:
            return clique_members(keep_entries(widest, ranks < count), k)
        except LimitError:
            return None

    count = FIRST_COUNT
    while (members := communities(count)) is None and count > STEP:
        count -= STEP
    while members is not None and FIRST_COUNT <= count <= last - STEP:
        coverage = np.count_nonzero(np.diff(members.indptr)) / max(users, 1)
        share = (
            GIANT_SHARE if coverage < FEW_COVERED else BROAD_SHARE if coverage < covered else LARGEST_SHARE
        )
        members = communities(count + STEP)
        if members is None or members.sum(axis=0).max(initial=0) > share * users:
            break
        count += STEP
    return keep_entries(widest, ranks < count), count


def default_graph_again(vectors: Vectors, count: int) -> csr_array:
    """The graph for which `default_graph` chose this count."""
    widest, ranks, _ = _widest_graph(vectors)
    return keep_entries(widest, ranks < count)


def _widest_graph(vectors: Vectors) -> tuple[csr_array, NDArray, int]:
    """The graph at the highest count that may be chosen, each edge's rank, and that count."""
    users = int(np.count_nonzero(squared_lengths(vectors)))
    count = max(FIRST_COUNT, min(LAST_COUNT, EDGE_BUDGET // max(users, 1)))
    widest = nearest(vectors, count=count)
    return widest, ranks_in_row(widest), count
