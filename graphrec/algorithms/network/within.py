"""Each user's nearest others among those who share a community with them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack
from threadpoolctl import threadpool_limits

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.groups.centres import closest_of_outsiders
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.vectors import (
    Vectors,
    dense,
    divide_rows,
    keep_entries,
    ranks_in_row,
    row_of_entry,
    squared_lengths,
    unit_rows,
    with_data,
)
from graphrec.errors import InputError

MEASURES = ("cosine", "pearson", "euclidean", "angular")


def neighbours_within(
    grouping: Grouping,
    vectors: Vectors,
    measure: str = "cosine",
    count: int = 30,
    users: ArrayLike | None = None,
) -> csr_array:
    """Users (or just the positions in `users`) x users: the `count` best positive similarities of each.

    Candidates are the exact members of the user's communities, or of the closest for a user in none.
    `vectors` may be taste vectors, features or the stars. Euclidean is 1 / (1 + distance), and angular is
    1 - angle / pi. Pearson is the cosine once each row's mean is taken off; for the stars, that is the mean
    of the rated movies. Ties go to the earlier user.
    """
    asked = np.arange(vectors.shape[0]) if users is None else np.asarray(users, np.int64)
    homes = csr_array(grouping.members + closest_of_outsiders(grouping))
    return nearest_members(grouping.members, vectors, homes[asked], vectors[asked], asked, measure, count)


def nearest_members(
    members: csr_array, vectors: Vectors, homes: csr_array, queries: Vectors, selves: NDArray,
    measure: str, count: int,
) -> csr_array:  # fmt: skip
    """`neighbours_within` for any people, as people x users.

    Each has a row of `homes` (their communities) and of `queries`, and in `selves` their own position
    among the users, or -1.
    """
    if measure not in MEASURES:
        raise InputError(f"There is no similarity {measure!r}. Choose from: {', '.join(MEASURES)}.")
    if count < 1:
        raise InputError(f"The number of neighbours must be 1 or more, not {count}.")
    if measure != "euclidean":
        vectors, queries = (unit_rows(_centred(v) if measure == "pearson" else v) for v in (vectors, queries))
    # People of one community go in the same block, which then has few candidates.
    order = np.argsort(np.append(homes.indices, 0)[homes.indptr[:-1]], kind="stable")
    blocks = [order[block] for block in ranges(len(order), 128)]
    squares = squared_lengths(vectors.astype(np.float64))
    shared = (homes, queries, selves, csr_array(members.T), vectors, squares, measure, count)
    with threadpool_limits(1):
        parts = [csr_array((0, vectors.shape[0]), dtype=np.float32), *map_blocks(_block, blocks, *shared)]
    return csr_array(vstack(parts, format="csr"))[np.argsort(order)]


def _centred(vectors: Vectors) -> Vectors:
    if not isinstance(vectors, csr_array):
        return vectors - vectors.mean(axis=1, keepdims=True)
    means = divide_rows(vectors.sum(axis=1)[:, None], np.diff(vectors.indptr))
    return with_data(vectors, vectors.data - means[row_of_entry(vectors), 0])


def _block(
    people: NDArray, homes: csr_array, queries: Vectors, selves: NDArray, members: csr_array,
    vectors: Vectors, squares: NDArray, measure: str, count: int,
) -> csr_array:  # fmt: skip
    own, stored = dense(queries[people]).astype(np.float64), np.flatnonzero(selves[people] >= 0)
    own_squares = squared_lengths(own)
    together = dense(homes[people] @ members) > 0
    together[stored, selves[people[stored]]] = False
    together[own_squares == 0] = False
    others = np.flatnonzero(together.any(axis=0) & (squares > 0)).astype(np.int32)
    scores = np.ascontiguousarray((vectors[others] @ own.T).T)
    if measure == "euclidean":
        scores = 1 / (1 + np.sqrt(np.maximum(own_squares[:, None] + squares[others] - 2 * scores, 0)))
    elif measure == "angular":
        scores = 1 - np.arccos(np.clip(scores, -1, 1)) / np.pi
    scores = np.where(together[:, others], scores.round(6), 0).astype(np.float32)
    floor = np.partition(scores, -count, axis=1)[:, -count, None] if count < len(others) else 0
    near = csr_array(np.where((scores >= floor) & (scores > 0), scores, 0))
    near = keep_entries(near, ranks_in_row(near) < count)
    return csr_array((near.data, others[near.indices], near.indptr), shape=together.shape)
