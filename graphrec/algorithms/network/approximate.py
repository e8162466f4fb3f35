"""Each vector's nearest others from a faiss index, for more users than can be compared in every pair."""

from math import isqrt

import faiss
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.vectors import rows_or_empty

CELLS_SEARCHED = 48
"""The vectors are clustered into cells, twice as many as the square root of their number. Each is compared
with those in this many of its nearest cells. `benchmarks.neighbours` measures what that misses."""

_BLOCK = 2048
_SAMPLE_PER_CELL = 64


def approximate_nearest(vectors: NDArray, count: int) -> csr_array:
    """`nearest`, for unit rows, with a few true neighbours missed. The same input gives the same result."""
    has_taste = vectors.any(axis=1)
    positions, points = np.flatnonzero(has_taste), vectors[has_taste]
    width, cells = points.shape[1], 2 * isqrt(len(points))
    index = faiss.IndexIVFFlat(faiss.IndexFlatIP(width), width, cells, faiss.METRIC_INNER_PRODUCT)
    index.cp.seed, index.cp.max_points_per_centroid, index.cp.min_points_per_centroid = 0, _SAMPLE_PER_CELL, 1
    index.nprobe = CELLS_SEARCHED
    blocks = ranges(len(points), _BLOCK)
    # With one thread for the clustering, the cells do not depend on the number of cores.
    with threadpool_limits(1):
        index.train(points)
        index.add_with_ids(points, positions)
        parts = map_blocks(_search_block, blocks, index, points, positions, count, len(vectors))
        found = vstack(
            list(tqdm(parts, "Finding neighbours", len(blocks), leave=False, delay=2, disable=None))
        )
    return rows_or_empty(found, np.where(has_taste, np.cumsum(has_taste) - 1, -1))


def _search_block(
    block: range, index: faiss.Index, points: NDArray, positions: NDArray, count: int, users: int
) -> csr_array:
    faiss.omp_set_num_threads(1)  # The blocks already run side by side.
    scores, others = index.search(points[block], count + 1)
    scores = scores.clip(0, 1).round(6)
    kept = (others != positions[block, None]) & (scores > 0)
    # Among more than `count` equal vectors, a search need not find the vector itself.
    kept &= kept.cumsum(axis=1) <= count
    rows = np.nonzero(kept)[0].astype(np.int32)
    return csr_array((scores[kept], (rows, others[kept].astype(np.int32))), shape=(len(block), users))
