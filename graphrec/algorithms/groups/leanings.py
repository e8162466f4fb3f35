"""Belonging by degree: each user's ratings as a weighted sum of a few communities' favourites."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.compiled import kernel
from graphrec.algorithms.content.genres import genre_matrix
from graphrec.algorithms.groups.community import favourites, shared_votes
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.groups.nesting import Nesting, percolate, with_niches
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.network.default_graph import USUAL_K, user_graph
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import keep_entries, row_of_entry, sets_from_labels, unit_rows, with_data

MOST_LEANINGS = 12
"""Each is an edge to write. On validation splits, twelve recommend about as well as a weight for each."""

PENALTY = 1.0
NEUTRAL_STARS = 2.0
PRIOR_WEIGHT = 0.001
GENRE_WEIGHT = 0.3
"""A history also counts as this much of a like for each movie of its genres, which steadies a short one."""

MOST_CANDIDATES = 2000
"""Users lean only to this many of the largest communities, since every pair of them is compared."""

_BLOCK = 512


@dataclass(frozen=True)
class Leanings:
    """Ridge regression of a history on the communities' favourites, which are added one at a time.

    A weight can be negative: "like the horror community, less what it shares with the action one".
    """

    communities: int
    by_movie: csr_array
    """Movies x candidates: the favourites."""
    products: NDArray[np.float64]
    """The candidates' Gram matrix, plus the penalty."""
    genres: NDArray
    """A unit row for each movie, in which rare genres weigh more."""
    genre_sets: NDArray[np.float64]
    by_genre_set: NDArray[np.float64]
    """The favourites' distinct rows of `genres`, and `by_movie` summed over the movies that have each."""

    @classmethod
    def to(cls, favoured: csr_array, movies: pd.DataFrame) -> Self:
        """From communities x movies, as `favourites` gives them."""
        by_movie = csr_array(favoured[:MOST_CANDIDATES].T, dtype=np.float64)
        products = (by_movie.T @ by_movie).toarray(order="C") + PENALTY * np.eye(by_movie.shape[1])
        genres, favour = genre_matrix(movies)[1], by_movie.sum(axis=1)
        genres = unit_rows(genres * np.log((favour.sum() + 1) / (favour @ genres + 1))).astype(np.float64)
        genre_sets, own_set = np.unique(genres[favour > 0], axis=0, return_inverse=True)
        by_genre_set = (sets_from_labels(own_set) @ by_movie[favour > 0]).toarray()
        return cls(favoured.shape[0], by_movie, products, genres, genre_sets, by_genre_set)

    def of(self, stars: csr_array) -> csr_array:
        """Histories x communities. A row is empty if it has nothing in common with any community."""
        count = stars.shape[0]
        if count <= _BLOCK:
            chosen, weights = self._choose(stars)
        else:
            with threadpool_limits(1, "blas"):  # The work is already split over one thread for each core.
                parts = map_blocks(lambda block: self._choose(stars[block]), ranges(count, _BLOCK))
                chosen, weights = map(np.concatenate, zip(*parts, strict=True))
        by_number = np.arange(count)[:, None], np.argsort(chosen, axis=1)
        chosen, weights = chosen[by_number], weights[by_number]
        used = chosen < self.communities
        starts = np.append(0, np.cumsum(used.sum(axis=1))).astype(np.int32)
        return csr_array((weights[used], chosen[used], starts), shape=(count, self.communities))

    def _choose(self, stars: csr_array) -> tuple[NDArray, NDArray]:
        """Each history's communities and weights. A spare place holds the number of communities."""
        chosen = np.full((stars.shape[0], MOST_LEANINGS), self.communities, np.int32)
        weights = np.zeros(chosen.shape, np.float32)
        _select(self._matches(stars), self.products, chosen, weights)
        return chosen, weights

    def _matches(self, stars: csr_array) -> NDArray[np.float64]:
        """The product of each history with each candidate's favourites."""
        liking = with_data(stars, (stars.data.astype(np.float64) - NEUTRAL_STARS) / (5 - NEUTRAL_STARS))
        total = np.bincount(row_of_entry(liking), np.abs(liking.data), stars.shape[0])
        own_genres = liking @ self.genres / np.maximum(total, 1)[:, None]
        by_genre = np.maximum(own_genres @ self.genre_sets.T, 0) ** 2 @ self.by_genre_set
        return (liking @ self.by_movie).toarray() + GENRE_WEIGHT * by_genre


def or_else(first: csr_array, fallback: csr_array) -> csr_array:
    """The rows of `first`, and for each that is empty, the row of `fallback`, which may be narrower."""
    kept = keep_entries(fallback, (np.diff(first.indptr) == 0)[row_of_entry(fallback)])
    return csr_array(first + csr_array((kept.data, kept.indices, kept.indptr), shape=first.shape))


def leaning_hops(grouping: Grouping, nesting: Nesting, ratings: Ratings) -> Hops:
    """From each user's leanings or, if they have none, from their own communities."""
    favoured = favourites(with_niches(grouping, nesting), ratings)
    first = or_else(Leanings.to(favoured, ratings.movies).of(ratings.stars), shared_votes(grouping))
    return Hops(first, favoured, PRIOR_WEIGHT)


def fit_community_hops(ratings: Ratings) -> Hops:
    """What `graphrec communities` stores for these ratings with every default."""
    graph = user_graph(ratings)
    members, nesting = percolate(graph.similar, USUAL_K)
    return leaning_hops(Grouping("", members, graph.space.place(ratings)), nesting, ratings)


@kernel
def _select(matches: NDArray, products: NDArray, chosen: NDArray, weights: NDArray) -> None:
    # Forward selection by a pivoted Cholesky factorisation. After each step, `match` and `length` hold each
    # community's product with the history and with itself, less what the chosen communities account for.
    count, most = len(products), chosen.shape[1]
    factor, solved, lengths = np.zeros((most, count)), np.zeros(most), np.diag(products).copy()
    for user in range(len(chosen)):
        match, length = matches[user], lengths.copy()
        steps = 0
        while steps < most:
            best, best_gain = -1, 1e-9
            for community in range(count):
                if match[community] ** 2 > best_gain * length[community]:
                    best, best_gain = community, match[community] ** 2 / length[community]
            if best < 0:
                break
            pivot = np.sqrt(length[best])
            chosen[user, steps], solved[steps] = best, match[best] / pivot
            # The communities are the inner loop throughout, so that the processor does several at once.
            rest, whole, own_solved = factor[steps], products[best], solved[steps]
            for community in range(count):
                rest[community] = whole[community]
            for earlier in range(steps):
                row, overlap = factor[earlier], factor[earlier, best]
                for community in range(count):
                    rest[community] -= overlap * row[community]
            scale = 1 / pivot
            for community in range(count):
                rest[community] *= scale
                match[community] -= rest[community] * own_solved
                length[community] -= rest[community] ** 2
            length[best] = np.inf
            steps += 1
        for step in range(steps - 1, -1, -1):
            for later in range(step + 1, steps):
                solved[step] -= factor[step, chosen[user, later]] * solved[later]
            solved[step] /= factor[step, chosen[user, step]]
            weights[user, step] = solved[step]
