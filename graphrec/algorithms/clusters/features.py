"""Users as their mean ratings over genres or tags. A user with no ratings is a row of zeros."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.algorithms.clusters.factors import factor_features
from graphrec.algorithms.content.genres import genre_matrix
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import divide_rows, with_data
from graphrec.errors import InputError

KINDS = ("factors", "genres", "tags")
DEFAULT_GENRES = ("Romance", "Sci-Fi", "Adventure")
DEFAULT_TAGS = ("funny", "fantasy", "mafia")
"""As in Putri, Leu and Seda 2020. Data that lacks them gets its own three commonest."""

LOW_STARS, LOW_COUNT = 3.0, 3


def genre_features(ratings: Ratings, genres: Sequence[str] | None = None) -> pd.DataFrame:
    """Users x genres: each user's mean rating of the genre's movies."""
    names, matrix = genre_matrix(ratings.movies)
    movie_counts = pd.Series(matrix.sum(axis=0), names).groupby(str.casefold).sum()
    spelling = {name.casefold(): name for name in names}
    chosen = _choose("genre", movie_counts.rename(spelling), genres, DEFAULT_GENRES)
    return _means(ratings, matrix[:, [names.index(name) for name in chosen]], chosen)


def tag_features(ratings: Ratings, tags: pd.DataFrame, chosen: Sequence[str] | None = None) -> pd.DataFrame:
    """Users x tags: each user's mean rating of the movies that anyone gave the tag."""
    pairs = pd.DataFrame(
        {
            "tag": tags["tag"].astype("str").str.casefold(),
            "row": ratings.movies.index.get_indexer(tags["movieId"]),
        }
    )
    pairs = pairs[pairs["row"] >= 0].drop_duplicates()
    names = _choose("tag", pairs.groupby("tag").size(), chosen, DEFAULT_TAGS)
    matrix = np.zeros((len(ratings.movies), len(names)), np.float32)
    for column, name in enumerate(names):
        matrix[pairs["row"][pairs["tag"] == name], column] = 1
    return _means(ratings, matrix, names)


def low_rated_genres(ratings: Ratings) -> pd.DataFrame:
    """Users x genres: True where three or more ratings of the genre have a mean under 3 stars."""
    names, matrix = genre_matrix(ratings.movies)
    sums, counts = _sums_and_counts(ratings, matrix)
    return pd.DataFrame((counts >= LOW_COUNT) & (sums < LOW_STARS * counts), ratings.users.index, names)


def _choose(
    kind: str, movie_counts: pd.Series, asked: Sequence[str] | None, usual: Sequence[str]
) -> list[str]:
    if movie_counts.empty:
        raise InputError(f"These movies have no {kind}s. Load some that do, or cluster --on factors.")
    commonest = list(movie_counts.sort_values(ascending=False, kind="stable").index)
    spelling = {name.casefold(): name for name in commonest}
    wanted = list(dict.fromkeys(name.strip().casefold() for name in asked or usual))
    unknown = [name for name in wanted if name not in spelling]
    if not unknown:
        return [spelling[name] for name in wanted]
    if asked:
        raise InputError(f"No movie has the {kind} {unknown[0]!r}. Common ones: {', '.join(commonest[:20])}.")
    return commonest[: len(usual)]


def _sums_and_counts(ratings: Ratings, movies_of: NDArray) -> tuple[NDArray, NDArray]:
    rated = with_data(ratings.stars, np.ones(ratings.stars.nnz, np.float32))
    return ratings.stars @ movies_of, rated @ movies_of


def _means(ratings: Ratings, movies_of: NDArray, names: list[str]) -> pd.DataFrame:
    """A missing mean is the user's overall mean, moved by how much higher others rate that column."""
    everything = np.ones((len(movies_of), 1), np.float32)
    sums, counts = _sums_and_counts(ratings, np.hstack([movies_of, everything]))
    overall = divide_rows(sums[:, -1:], counts[:, -1])
    offsets = (sums - counts * overall).sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    expected = np.clip(overall + offsets, 0.5, 5) * (counts[:, -1:] > 0)
    means = np.where(counts > 0, sums / np.maximum(counts, 1), expected)
    return pd.DataFrame(means[:, :-1], ratings.users.index, names)


@dataclass(frozen=True)
class FeatureChoice:
    """What users are clustered `on`: "factors", or the "genres" or "tags" in `names`.

    `tags` is the table of movieId and tag, which only the last needs.
    """

    on: str = "factors"
    names: Sequence[str] | None = None
    seed: int = 0
    tags: pd.DataFrame | None = None

    def of(self, ratings: Ratings) -> pd.DataFrame:
        if self.on == "genres":
            return genre_features(ratings, self.names)
        if self.on == "tags":
            return tag_features(ratings, self.tags, self.names)
        return factor_features(ratings, seed=self.seed)

    def described(self, features: pd.DataFrame) -> str:
        if self.on == "factors":
            return f"{features.shape[1]} matrix factors"
        return f"mean ratings of {', '.join(features.columns)}"
