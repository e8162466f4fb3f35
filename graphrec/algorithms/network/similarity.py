"""Users as unit vectors, and each one's nearest others by cosine."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse, vstack
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.network.cohorts import Cohorts, median_dates, timelessness
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import Vectors, dense, main_directions, squared_lengths, unit_rows, with_data
from graphrec.errors import InputError, LimitError

KINDS = ("taste", "raw")
RANK = 32
MAX_EDGES = 25_000_000
"""The most pairs that `nearest` returns: 125 each for 200,000 users."""

MOST_EXACT = 50_000
"""Comparing every pair takes time in the square of the users, so above this many an index is searched."""

_BLOCK = 256
_TILE = 2048
_STEPS = 1_000_000  # Scores are rounded to millionths, so that rounding noise seldom breaks a tie.
# A candidate is one integer that sorts by row, then falling score, then column.
_ROW_SHIFT, _SCORE_SHIFT = 52, 32


@dataclass(frozen=True)
class Space:
    """Turns histories into vectors: a weight for each movie, then a projection if `basis` has columns."""

    weights: NDArray[np.float32]
    basis: NDArray[np.float32]
    cohorts: Cohorts | None = None

    def place(self, ratings: Ratings) -> Vectors:
        """`embed`, less what each user shares with their contemporaries if the space has `cohorts`."""
        vectors = self.embed(ratings.stars)
        return self.cohorts.removed(vectors, median_dates(ratings)) if self.cohorts else vectors

    def embed(self, stars: csr_array) -> Vectors:
        """A unit row for each history, or zeros for an empty one. Sparse where there is no projection."""
        weighted = with_data(stars, stars.data.astype(np.float32) * self.weights[stars.indices])
        return unit_rows(weighted @ self.basis if self.basis.shape[1] else weighted)


def fit_space(ratings: Ratings, kind: str = "taste") -> Space:
    """`raw` is the stars themselves. `taste` weights rare movies up and keeps the 32 main directions."""
    if kind not in KINDS:
        raise InputError(f"There is no similarity {kind!r}. Choose from: {', '.join(KINDS)}.")
    movies = ratings.stars.shape[1]
    no_basis = np.zeros((movies, 0), np.float32)
    if kind == "raw":
        return Space(np.ones(movies, np.float32), no_basis)
    weights = _rarity(ratings)
    return Space(weights, _main_directions(Space(weights, no_basis).embed(ratings.stars)))


def fit_timeless_space(ratings: Ratings) -> Space:
    """Like `taste`, but a movie that only one period rated counts less, and cohorts are taken out."""
    dates, active = median_dates(ratings), np.diff(ratings.stars.indptr) > 0
    weights = _rarity(ratings) * timelessness(ratings, dates)
    weighted = Space(weights, np.zeros((len(weights), 0), np.float32)).embed(ratings.stars)
    basis = _main_directions(weighted)
    return Space(weights, basis, Cohorts.fit(unit_rows(weighted @ basis)[active], dates[active]))


def _rarity(ratings: Ratings) -> NDArray[np.float32]:
    users, movies = ratings.stars.shape
    raters = np.bincount(ratings.stars.indices, minlength=movies)
    # One more than the users, so that a movie that everybody rated still counts for something.
    return np.log((users + 1) / np.maximum(raters, 1)).astype(np.float32)


def _main_directions(matrix: csr_array) -> NDArray[np.float32]:
    return main_directions(matrix, RANK, tolerance=1e-2)[1].astype(np.float32)


def nearest(
    vectors: Vectors,
    *,
    count: int | None = None,
    threshold: float | None = None,
    queries: Vectors | None = None,
) -> csr_array:
    """The cosine from each vector (or each query) to its nearest others, as rows x vectors.

    Keeps the `count` best, those of `threshold` or more, or with both, the best of those. Only positive
    scores are kept, and ties go to the earlier position. More than MAX_EDGES raises LimitError.
    The result is exact, unless dense vectors that `are_many` are asked for their own `count` best.
    """
    check_search((vectors if queries is None else queries).shape[0], vectors.shape[0], count, threshold)
    targets = unit_rows(vectors)
    sources = targets if queries is None else unit_rows(queries)
    total = sources.shape[0]
    if not total or not targets.shape[0]:
        return csr_array((total, targets.shape[0]), dtype=np.float32)
    count = min(count or targets.shape[0], targets.shape[0])
    if threshold is None and queries is None and isinstance(targets, np.ndarray) and are_many(targets):
        from graphrec.algorithms.network.approximate import approximate_nearest

        return approximate_nearest(targets, count)
    tiles = [targets[tile.start : tile.stop] for tile in ranges(targets.shape[0], _TILE)]
    blocks = ranges(total, _BLOCK)
    parts, edges = [], 0
    with threadpool_limits(1):
        for part in tqdm(
            map_blocks(_nearest_block, blocks, sources, tiles, count, threshold or 0, queries is None),
            desc="Finding neighbours", total=len(blocks), disable=None, delay=2, leave=False,
        ):  # fmt: skip
            edges += part.nnz
            _check_edges(edges)
            parts.append(part)
    return csr_array(vstack(parts, format="csr"))


def check_search(sources: int, targets: int, count: int | None, threshold: float | None) -> None:
    """Raise what `nearest` would for so many vectors, if that can be known before they are computed."""
    if count is not None and count < 1:
        raise InputError(f"The number of neighbours must be 1 or more, not {count}.")
    if threshold is None:
        _check_edges(sources * min(count or targets, targets))
    elif not 0 <= threshold <= 1:
        raise InputError(f"The threshold is a cosine from 0 to 1, not {threshold}.")


def are_many(vectors: Vectors) -> bool:
    return int(np.count_nonzero(squared_lengths(vectors))) > MOST_EXACT


def _check_edges(edges: int) -> None:
    if edges > MAX_EDGES:
        raise LimitError(
            f"The similarity graph would have more than {MAX_EDGES:,} edges. "
            "Use a higher --threshold or fewer --neighbours."
        )


def _nearest_block(
    block: range, sources: Vectors, tiles: list[Vectors], count: int, threshold: float, skip_self: bool
) -> csr_array:
    """Scans the targets a tile at a time. `floor` is the score that could still enter each row's list."""
    own = dense(sources[block.start : block.stop])
    own = np.asfortranarray(own) if issparse(tiles[0]) else own
    floor = np.full(len(block), (max(round(threshold * _STEPS), 1) - 0.5) / _STEPS, np.float32)
    found: list[NDArray] = []
    start = waiting = kept = 0
    for tile in tiles:
        width = tile.shape[0]
        scores = np.ascontiguousarray((tile @ own.T).T) if issparse(tile) else own @ tile.T
        if skip_self:
            selves = np.arange(max(block.start, start), min(block.stop, start + width))
            scores[selves - block.start, selves - start] = 0
        if start == 0 and count < width:
            floor = np.maximum(floor, np.partition(scores, -count, axis=1)[:, -count] - 1 / _STEPS)
        hits = np.flatnonzero(scores >= floor[:, None])
        rows, columns = np.divmod(hits, width)
        shortfall = _STEPS - np.minimum(np.rint(scores.ravel()[hits] * np.float64(_STEPS)), _STEPS)
        found.append(rows << _ROW_SHIFT | shortfall.astype(np.int64) << _SCORE_SHIFT | columns + start)
        start += width
        waiting += len(hits)
        if waiting >= len(block) * count:
            best, ranks = _best(found, count)
            full_rows, _, last_scores = _unpack(best[ranks == count - 1])
            floor[full_rows] = last_scores + 0.5 / _STEPS
            found, waiting, kept = [best], 0, len(best)
        _check_edges(min(kept + waiting, len(block) * count))
    rows, columns, scores = _unpack(_best(found, count)[0])
    return csr_array((scores, (rows, columns)), shape=(len(block), start))


def _best(found: list[NDArray], count: int) -> tuple[NDArray, NDArray]:
    candidates = np.sort(np.concatenate(found))
    rows = candidates >> _ROW_SHIFT
    ranks = np.arange(len(rows)) - np.searchsorted(rows, np.arange(_BLOCK))[rows]
    return candidates[ranks < count], ranks[ranks < count]


def _unpack(candidates: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    shortfall = (candidates & (1 << _ROW_SHIFT) - 1) >> _SCORE_SHIFT
    scores = (1 - shortfall / _STEPS).astype(np.float32)
    return (candidates >> _ROW_SHIFT).astype(np.int32), candidates.astype(np.int32), scores
