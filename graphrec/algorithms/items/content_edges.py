"""Edges from content, for movies whose own ratings say too little. Their weights are in typical edges."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.content.likeness import content_vectors
from graphrec.algorithms.content.traits import KINDS, Traits
from graphrec.algorithms.items.model import ItemsConfig
from graphrec.algorithms.items.row_products import dense_product, largest_in_rows, pair_products
from graphrec.algorithms.popularity import like_counts, rating_counts
from graphrec.algorithms.ratings import AnyRatings, latest_times
from graphrec.algorithms.vectors import keep_entries, ranks_in_row, unit_rows

MOVIES_PER_BLOCK = 128
EDGES_OUT = 20
EDGES_IN = 50
MOST_SOURCES = 4000
FEWEST_SOURCE_RATINGS = 3
SAME_YEAR = 0.15
"""What the same year adds to a likeness. It falls by a factor of e every `YEAR_SCALE` years apart."""
YEAR_SCALE = 6.0
RIDGE = 1.0
OLD_MOVIE_SHARE = 0.14
"""An old movie's incoming edges, as a share of a new release's. It has had its chance to be rated."""


@dataclass(frozen=True)
class Content:
    """How alike movies are: the likeness of `content_vectors`, raised for movies of about the same year.

    Movies that share no trait are never linked, whatever their years. `years` is NaN where unknown.
    """

    vectors: csr_array
    years: NDArray[np.float32]

    @classmethod
    def of(cls, ratings: AnyRatings, traits: Traits | None) -> Self:
        movies = ratings.movies
        traits = traits or Traits.from_tables(movies.filter(["genres"]).reset_index(names="movieId"))
        vectors = content_vectors(traits.for_movies(movies.index), [kind for kind in KINDS if kind != "era"])
        return cls(vectors, movies.reindex(columns=["year"])["year"].to_numpy(np.float32, na_value=np.nan))

    def cosines(self, first: NDArray, second: NDArray) -> NDArray[np.float32]:
        """The cosine of the traits of `first[i]` and `second[i]`, for each i. Years play no part."""
        return pair_products(unit_rows(self.vectors), first, second)

    def compared_with(self, movies: NDArray) -> Comparison:
        years, year_of = np.unique(self.years, return_inverse=True)
        nearness = np.nan_to_num(np.exp(-np.abs(years[:, None] - self.years[movies]) / YEAR_SCALE))
        return Comparison(
            movies, self.vectors, csr_array(self.vectors[movies].T), year_of, SAME_YEAR * nearness
        )


@dataclass(frozen=True)
class Comparison:
    """Compares any movie with some fixed `movies`. `year_of` gives a movie's row of `year_terms`."""

    movies: NDArray
    vectors: csr_array
    holders: csr_array
    year_of: NDArray
    year_terms: NDArray[np.float32]

    def likeness(self, rows: NDArray) -> tuple[NDArray, NDArray]:
        """Two tables of `rows` x `movies`: the likeness, and True for different movies that share a trait."""
        likeness = dense_product(self.vectors[rows], self.holders)
        related = (likeness > 0) & (rows[:, None] != self.movies)
        likeness += self.year_terms[self.year_of[rows]]
        return likeness, related


def content_share(raters: NDArray, config: ItemsConfig) -> NDArray:
    """How far a movie's outgoing edges come from content: 1 with no ratings, falling smoothly to 0."""
    return (1 - np.minimum(raters / config.enough_ratings, 1)) ** 2


def outgoing_edges(ratings: AnyRatings, content: Content, prior: NDArray, config: ItemsConfig) -> csr_array:
    """From each rarely rated movie to the well-known movies that are most like it.

    Targets are ranked by likeness, and a little by their `prior`. A movie's strongest edge has the weight
    `content_out` times its `content_share`. The others fall off slowly, so that they stay above the prior.
    """
    raters = rating_counts(ratings)
    shares = config.content_out * content_share(raters, config)
    best_known = np.lexsort((-np.diff(content.vectors.indptr), -raters, -prior))[: config.targets]
    # A movie that nobody likes yet comes last: its own incoming edges are the better guide to it.
    appeal = ((prior[best_known] + 1e-6) ** 0.15).astype(np.float32)
    sources = np.flatnonzero(shares)
    targets, weights = _in_blocks(_best_targets, sources, content.compared_with(best_known), appeal)
    return _matrix(sources[:, None], targets, weights * shares[sources, None], len(raters))


def incoming_edges(ratings: AnyRatings, content: Content, config: ItemsConfig) -> csr_array:
    """To each rarely rated movie from the well-rated movies S that are most like it.

    With K for likeness, the weights are (K[S, S] + ridge)^-1 K[S, movie]: a kernel ridge regression that
    predicts a like of the movie from the likes of S. Unlike a plain sum of likenesses, it does not count
    what ten similar sources share ten times.
    """
    raters, likes = rating_counts(ratings), like_counts(ratings)
    most_rated = np.argsort(-raters, kind="stable")[:MOST_SOURCES]
    most_rated = most_rated[raters[most_rated] >= FEWEST_SOURCE_RATINGS]
    if not len(most_rated):
        return csr_array((len(raters), len(raters)), dtype=np.float32)
    newness = _newness(ratings, content.years)
    # Content is down to a quarter after one rating of an old movie, or six of a new release.
    remaining = (1 + raters / (1 + 5 * newness)) ** -2.0
    counts = np.floor(EDGES_IN * remaining**1.5)
    targets = np.flatnonzero(counts)
    comparison = content.compared_with(most_rated)
    sources, weights = _in_blocks(_regress, targets, comparison, comparison.likeness(most_rated)[0])

    # A movie that resembles popular ones is likelier to be liked.
    fame = np.log((likes[sources] + 0.5) / (np.median(likes[most_rated]) + 0.5))
    mean_fame = (weights * fame).sum(axis=1) / weights.sum(axis=1).clip(1e-9)
    weights = weights * np.exp(0.1 * fame + 0.7 * mean_fame[:, None])
    reception = (likes + 2) / (raters + 2)
    strength = config.content_in * remaining * reception * (OLD_MOVIE_SHARE + (1 - OLD_MOVIE_SHARE) * newness)
    weights = np.tanh(weights * strength[targets, None])  # So that no guess outweighs a typical edge.
    weights[np.argsort(np.argsort(-weights, kind="stable")) >= counts[targets, None]] = 0
    edges = _matrix(sources, targets[:, None], weights, len(raters))
    return keep_entries(edges, ranks_in_row(edges) < config.edges)


def calendar_years(seconds: NDArray) -> NDArray:
    """Timestamps as years with a fraction: the first of July 2013 is about 2013.5."""
    return 1970 + seconds / (365.25 * 24 * 3600)


def _newness(ratings: AnyRatings, years: NDArray) -> NDArray:
    """1 for a movie whose year is not over, falling to a quarter with each year since; 0 with no year.

    The present is that of the ratings: when nearly all had been given, or else the rated movies' last year.
    """
    present = np.nan_to_num(years[rating_counts(ratings) > 0]).max()
    if dated := ratings.shares.total(lambda share: np.count_nonzero(share.times)):
        # The 0.99 quantile of the times, for which only the latest need to be brought together.
        earlier, fraction = divmod(0.99 * (dated - 1), 1)
        present = calendar_years(np.quantile(latest_times(ratings, dated - int(earlier))[:2], fraction)) - 1
    return np.nan_to_num(4.0 ** -(present - years).clip(0))


def _in_blocks(function: Callable[..., tuple], movies: NDArray, *shared: object) -> tuple[NDArray, NDArray]:
    blocks = [movies[block] for block in ranges(len(movies), MOVIES_PER_BLOCK)] or [movies]
    others, weights = map(np.concatenate, zip(*map_blocks(function, blocks, *shared), strict=True))
    return others, weights


def _best_targets(sources: NDArray, comparison: Comparison, appeal: NDArray) -> tuple[NDArray, NDArray]:
    likeness, related = comparison.likeness(sources)
    scores = np.square(np.square(likeness)) * related * appeal
    best = largest_in_rows(scores, EDGES_OUT)
    weights = np.take_along_axis(scores, best, axis=1) * (best >= 0)
    return comparison.movies[best], np.cbrt(weights / weights[:, :1].clip(1e-9))


def _regress(targets: NDArray, comparison: Comparison, among_sources: NDArray) -> tuple[NDArray, NDArray]:
    likeness, related = comparison.likeness(targets)
    best = largest_in_rows(likeness * related, EDGES_IN)
    found = best >= 0
    systems = among_sources[best[:, :, None], best[:, None, :]] * (found[:, :, None] & found[:, None, :])
    wanted = np.take_along_axis(likeness, best, axis=1) * found
    weights = np.linalg.solve(systems + RIDGE * np.eye(EDGES_IN, dtype=np.float32), wanted[:, :, None])
    return comparison.movies[best], weights[:, :, 0].clip(0)


def _matrix(sources: NDArray, targets: NDArray, weights: NDArray, size: int) -> csr_array:
    sources, targets = np.broadcast_arrays(sources, targets)
    kept = weights > 0
    return csr_array((weights[kept].astype(np.float32), (sources[kept], targets[kept])), (size, size))
