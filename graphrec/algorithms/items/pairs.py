"""How strongly each pair of movies goes together: the sums that the item model is solved from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.content.genres import genre_matrix
from graphrec.algorithms.items.model import ItemsConfig
from graphrec.algorithms.ratings import LIKED, AnyRatings, Ratings
from graphrec.algorithms.shares import Shares


@dataclass(frozen=True)
class Pairs:
    """Ratings arranged for summing over pairs. Movies are numbered from the most rated down.

    For two ratings p and q by a user with n ratings, `gap` ratings apart in time:

        x = 1 + slope (stars - 5)        y = 1 for a like, `lukewarm` for 3 stars or more, else 0
        nearness = 1 - sitting_share + sitting_share exp(-gap / sitting_length)
        c = (n / 100) ** -activity_discount * nearness
        together[p, q] += c x_p x_q      leads_to[p, q] += c x_p y_q

    A user with no timestamps has `undated_nearness` throughout. Both sums also gain `genre_weight` times
    the cosine of the two movies' genres. `diagonal` is that of `together` at a nearness of 1. Only the
    first `width` movies are paired with.
    """

    shares: Shares[_Share]
    genres: NDArray[np.float32]
    diagonal: NDArray[np.float32]
    width: int

    @classmethod
    def arrange(cls, ratings: AnyRatings, order: NDArray, config: ItemsConfig) -> Self:
        """`order` lists the movies' positions, most rated first."""
        width = min(len(order), config.targets)
        shares = ratings.shares.map(lambda share: _Share.of(share, order, width, config))
        genres = _unit_genres(ratings.movies)[order] * config.genre_weight**0.5
        diagonal = shares.total(lambda share: share.diagonal) + (genres**2).sum(axis=1)
        return cls(shares, genres, diagonal.astype(np.float32), width)

    def sums[Result](
        self, blocks: Sequence[range], use: Callable[[range, NDArray, NDArray], Result]
    ) -> Iterator[Result]:
        """`use(block, together, leads_to)` for each block of sources, with a column for the first `width`."""
        return self.shares.in_turn(blocks, _Share.add, partial(_with_genres, self.genres, use))


def _with_genres[Result](
    genres: NDArray, use: Callable[..., Result], sources: range, both: NDArray
) -> Result:
    shared_genres = genres[sources] @ genres[: both.shape[1]].T
    return use(sources, both.real + shared_genres, both.imag + shared_genres)


@dataclass(frozen=True)
class _Share:
    """Some users' ratings, once by movie and once by user, and their part of the `diagonal`."""

    by_movie: tuple[NDArray, NDArray, NDArray, NDArray]
    by_user: tuple[NDArray, NDArray, NDArray, NDArray]
    nearness: NDArray[np.float32]
    diagonal: NDArray
    width: int

    @classmethod
    def of(cls, ratings: Ratings, order: NDArray, width: int, config: ItemsConfig) -> Self:
        stars = ratings.stars
        numbers = np.argsort(order).astype(np.int32)[stars.indices]
        counts = np.diff(stars.indptr)
        x = 1 + config.slope * (stars.data - 5)
        user_weights = ((np.maximum(counts, 1) / 100) ** -config.activity_discount).astype(np.float32)
        diagonal = np.bincount(numbers, x * x * user_weights[ratings.rows], len(order))
        dated = np.bincount(ratings.rows[ratings.times != 0], minlength=len(counts)) > 0
        pair_weights = np.where(dated, user_weights, config.undated_nearness * user_weights)
        moments = _moments(ratings)

        entries = csr_array(
            (np.arange(stars.nnz, dtype=np.int32), numbers, stars.indptr), stars.shape
        ).tocsc()
        by_movie = (
            entries.indptr.astype(np.int64),
            entries.indices.astype(np.int32, copy=False),
            x[entries.data] * pair_weights[entries.indices],
            moments[entries.data],
        )
        kept = np.flatnonzero(numbers < width)
        values = x[kept].astype(np.complex64)
        values.imag = np.where(stars.data >= LIKED, 1, np.float32(config.lukewarm) * (stars.data >= 3))[kept]
        by_user = (
            np.searchsorted(kept, stars.indptr).astype(np.uint64),
            numbers[kept].view(np.uint32),
            values,
            moments[kept],
        )
        gaps = np.arange(counts.max(initial=0) + 1, dtype=np.float32)
        nearness = 1 - config.sitting_share * (1 - np.exp(-gaps / config.sitting_length))
        return cls(by_movie, by_user, nearness, diagonal, width)

    def add(self, sources: range, earlier: NDArray | None) -> NDArray[np.complex64]:
        """The sums of the `earlier` shares, and these users' pairs."""
        both = np.zeros((len(sources), self.width), np.complex64) if earlier is None else earlier.copy()
        _add_pairs(sources.start, self.by_movie, self.by_user, self.nearness, both)
        return both


def _moments(ratings: Ratings) -> NDArray[np.int32]:
    """Each rating's place in its user's time order. Equal or unknown times share their middle place."""
    moments = np.empty(len(ratings.times), np.int32)
    for own, keys in ratings.time_keys():
        _, tie, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        moments[own] = (np.cumsum(sizes) - (sizes + 1) // 2)[tie]
    return moments


def _unit_genres(movies: pd.DataFrame) -> NDArray:
    _, genres = genre_matrix(movies)
    return genres / np.sqrt(np.maximum(genres.sum(axis=1, keepdims=True), 1))


@kernel
def _add_pairs(start: int, by_movie: tuple, by_user: tuple, nearness: NDArray, both: NDArray) -> None:
    # Adds every pair of ratings by one user to the row of its source. The real part of `both` is `together`
    # and the imaginary part `leads_to`, so that both sums are updated with one access to memory. Indices
    # are unsigned because numba then skips its check for negative ones, which is slow in this loop.
    movie_starts, raters, source_weights, source_moments = by_movie
    user_starts, movies, values, moments = by_user
    for row in range(len(both)):
        sums = both[row]
        for rating in range(movie_starts[start + row], movie_starts[start + row + 1]):
            user, weight, moment = raters[rating], source_weights[rating], source_moments[rating]
            for other in range(user_starts[user], user_starts[user + 1]):
                c = weight * nearness[np.uint32(abs(moments[other] - moment))]
                value = values[other]
                sums[movies[other]] += complex(c * value.real, c * value.imag)
