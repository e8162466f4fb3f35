"""The data sets and splits that accuracy is measured on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import DATA
from graphrec.algorithms.popularity import rating_counts
from graphrec.algorithms.ratings import LIKED, Ratings
from graphrec.evaluation.splits import Split, latest_split, random_split
from graphrec_loader.formats.movielens import read_movielens
from graphrec_loader.formats.ratings import read_ratings


@cache
def movielens(name: str) -> Ratings:
    dataset = read_movielens(DATA / name)
    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)


@cache
def movietweetings() -> Ratings:
    """Its points, from 0 to 10, are halved."""
    folder = DATA / "movietweetings"
    names = ["userId", "movieId", "rating", "timestamp"]
    table = pd.read_csv(
        folder / "ratings.dat", sep="::", engine="python", names=names, dtype={"movieId": str}
    )
    dataset = read_ratings(
        table.assign(rating=table["rating"].clip(lower=1) / 2), movies=folder / "movies.dat"
    )
    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)


def plain_likes(ratings: Ratings) -> Ratings:
    likes = ratings.only(ratings.stars.data >= LIKED)
    return replace(likes, stars=5 * likes.likes)


def undated(ratings: Ratings) -> Ratings:
    return replace(ratings, times=np.zeros_like(ratings.times))


def without_genres(ratings: Ratings) -> Ratings:
    return replace(ratings, movies=ratings.movies.assign(genres=None))


def fold(ratings: Ratings, test_file: Path) -> Split:
    """Hold back the pairs in a tab-separated file that starts with the user and the movie."""
    test = pd.read_csv(test_file, sep="\t", header=None, dtype=str)
    width = len(ratings.movies)
    pairs = ratings.users.index.get_indexer(test[0]) * width + ratings.movies.index.get_indexer(test[1])
    held = np.isin(ratings.rows * width + ratings.stars.indices, pairs)
    return Split(ratings.only(~held), ratings.only(held))


def anelli() -> Split:
    """Anelli et al. 2022, fold 0: ML-1M's likes as plain ones, in their 10-core, duplicates unmerged."""
    likes, before = plain_likes(movielens("ml-1m")), None
    while likes.stars.nnz != before:
        before = likes.stars.nnz
        by_user, by_movie = np.diff(likes.stars.indptr), rating_counts(likes)
        likes = likes.only((by_user[likes.rows] >= 10) & (by_movie[likes.stars.indices] >= 10))
    likes = replace(likes, movies=likes.movies.assign(title=None))
    return fold(likes, DATA / "ml-1m-anelli" / "test0.tsv.gz")


@dataclass(frozen=True)
class Protocol:
    splits: Callable[[], list[Split]]
    target: float | None = None
    recent: bool = False

    def validation(self) -> Split:
        """The first split's training part, split again in the same way."""
        return (latest_split if self.recent else random_split)(self.splits()[0].train, seed=100)


PROTOCOLS = {
    "ML-100K random": Protocol(lambda: [random_split(movielens("ml-100k"), seed=s) for s in range(5)], 0.395),
    "ML-100K latest": Protocol(
        lambda: [latest_split(movielens("ml-100k"), seed=s) for s in range(5)], 0.21, recent=True
    ),
    "ML-1M random": Protocol(lambda: [random_split(undated(movielens("ml-1m")))], 0.395),
    "ML-1M Anelli": Protocol(lambda: [anelli()], 0.347),
}
REPLAYS: dict[str, Callable[[], Ratings]] = {
    "MovieTweetings": movietweetings,
    "ML-1M likes": lambda: plain_likes(movielens("ml-1m")),
    "ML-100K": lambda: movielens("ml-100k"),
    "ml-latest-small": lambda: movielens("ml-latest-small"),
}
