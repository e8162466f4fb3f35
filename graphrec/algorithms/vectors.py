"""Small operations on the rows of dense and sparse matrices."""

from copy import copy

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

type Vectors = NDArray | csr_array


def dense(matrix: Vectors) -> NDArray:
    return csr_array(matrix).toarray() if issparse(matrix) else np.asarray(matrix)


def squared_lengths(vectors: Vectors) -> NDArray:
    return np.asarray((vectors * vectors).sum(axis=1))


def row_of_entry(matrix: csr_array) -> NDArray[np.int32]:
    """The row of each stored value, beside `matrix.data`."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_data(matrix: csr_array, data: NDArray) -> csr_array:
    """Other values in the same places. The index arrays are shared."""
    # The constructor would check the indices again, which takes longer than scoring one person's list.
    other = copy(matrix)
    other.data = np.asarray(data)
    return other


def divide_rows(vectors: Vectors, divisors: NDArray) -> Vectors:
    """Each row over its divisor, as float32. A row whose divisor is 0 stays as it is."""
    # The division keeps the vectors' precision: in float32, a very short row and its length would both be 0.
    divisors = np.where(divisors == 0, 1, divisors).astype(np.result_type(vectors.dtype, np.float32))
    if isinstance(vectors, csr_array):
        return with_data(
            vectors, (vectors.data / divisors[row_of_entry(vectors)]).astype(np.float32, copy=False)
        )
    return (vectors / divisors[:, None]).astype(np.float32, copy=False)


def unit_rows(vectors: Vectors) -> Vectors:
    return divide_rows(vectors, np.sqrt(squared_lengths(vectors)))


def ranks_in_row(matrix: csr_array) -> NDArray[np.int64]:
    """Each stored value's place in its row, from 0 for the largest. Ties go to the one stored first."""
    rows = row_of_entry(matrix)
    # Flipping these bits makes float32 values sort as integers, largest first.
    bits = matrix.data.astype(np.float32).view(np.int32)
    falling = -(bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64)
    order = np.argsort((rows.astype(np.int64) << 33) + falling, kind="stable")
    ranks = np.empty(matrix.nnz, np.int64)
    ranks[order] = np.arange(matrix.nnz) - matrix.indptr[rows]
    return ranks


def keep_entries(matrix: csr_array, keep: NDArray[np.bool_]) -> csr_array:
    """Only some stored values; `keep` runs beside `matrix.data`."""
    kept = np.flatnonzero(keep)
    starts = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def rows_or_empty(matrix: csr_array, rows: NDArray) -> csr_array:
    """Some rows of a matrix, in the order given, with an empty one for each -1."""
    starts, stops = matrix.indptr[rows], matrix.indptr[rows + 1]
    lengths = np.where(rows >= 0, stops - starts, 0)
    ends = np.append(0, np.cumsum(lengths)).astype(matrix.indptr.dtype)
    entries = np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1], dtype=ends.dtype)
    return csr_array(
        (matrix.data[entries], matrix.indices[entries], ends), shape=(len(rows), matrix.shape[1])
    )


def undirected(adjacency: csr_array) -> csr_array:
    """True wherever two different nodes are linked, either way."""
    matrix = csr_array(adjacency)
    linked = keep_entries(matrix, (matrix.data != 0) & (matrix.indices != row_of_entry(matrix)))
    linked = with_data(linked, np.ones(linked.nnz, bool))
    return csr_array(linked + linked.T)


def sets_from_labels(labels: NDArray) -> csr_array:
    """Labels x positions, True where a position has the label. A negative label is in no set."""
    positions = np.flatnonzero(labels >= 0).astype(np.int32)
    entries = (np.ones(len(positions), bool), (labels[positions].astype(np.int32), positions))
    return csr_array(entries, shape=(int(labels.max(initial=-1)) + 1, len(labels)))


def sample_of(count: int, most: int, seed: int = 0) -> NDArray[np.int64]:
    """Up to `most` of the positions below `count`, at random, in rising order."""
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])


def index_arrays(matrix: csr_array) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Starts and columns in one type, so that kernels compile once. Unsigned indexing is the quickest."""
    return np.asarray(matrix.indptr, np.int32).view(np.uint32), np.asarray(matrix.indices, np.int32).view(
        np.uint32
    )


def main_directions(matrix: csr_array, rank: int, tolerance: float = 0) -> tuple[NDArray, NDArray]:
    """The largest singular values, strongest first, and their directions as columns x rank.

    A matrix with fewer than `rank` directions gives fewer, but at least one.
    """
    from scipy.sparse.linalg import svds
    from threadpoolctl import threadpool_limits

    if not matrix.count_nonzero():
        return np.zeros(1, matrix.dtype), np.zeros((matrix.shape[1], 1), matrix.dtype)
    if min(matrix.shape) <= 4 * rank:
        _, strengths, directions = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        with threadpool_limits(1):
            _, strengths, directions = svds(matrix, rank, tol=tolerance, rng=0, return_singular_vectors="vh")
    strongest = np.argsort(-strengths, kind="stable")[:rank]
    strongest = strongest[strengths[strongest] > 1e-3 * strengths.max()]
    return strengths[strongest], np.ascontiguousarray(directions[strongest].T)
