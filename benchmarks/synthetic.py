"""Seeded ratings of any size, with MovieLens's long tails, tastes, genres and timestamps.

python -m benchmarks.synthetic 10m FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from graphrec_loader.dataset import Dataset

SIZES = {
    "1m": (1_000_000, 6_000, 3_900),
    "10m": (10_000_000, 70_000, 10_700),
    "32m": (32_000_000, 200_000, 87_000),
}
"""Ratings, users and movies, as in the MovieLens data sets of these names."""

GENRES = (
    "Drama", "Comedy", "Thriller", "Romance", "Action", "Horror", "Documentary", "Crime", "Adventure",
    "Sci-Fi", "Animation", "Children", "Mystery", "Fantasy", "War", "Western", "Musical", "Film-Noir",
)  # fmt: skip
TASTES = 60
_TASTES_PER_USER = 3
_FIRST_TIME, _LAST_TIME = 820_000_000, 1_690_000_000
_USERS_PER_BLOCK = 4000


def synthetic_ratings(n_ratings: int, n_users: int, n_movies: int, seed: int = 0) -> Dataset:
    """Exactly `n_ratings` ratings. A user mixes three tastes, and rates their movies more and higher."""
    if not n_users <= n_ratings <= n_users * (n_movies // 3):
        raise ValueError("Each user needs at least one rating, and can rate at most a third of the movies.")
    rng = np.random.default_rng(seed)
    ranks = rng.permutation(n_movies)
    # A flat head and a steep tail: most ratings go to a few thousand movies, whatever the catalogue.
    popularity = (ranks + 30.0) ** -0.6 * (1 + ranks / min(2500, n_movies / 3)) ** -2.2
    movie_tastes = rng.integers(TASTES, size=(n_movies, 2))
    suits = np.zeros((TASTES, n_movies), bool)
    suits[movie_tastes, np.arange(n_movies)[:, None]] = True
    chances = popularity * np.where(suits, 30, 1)
    chances /= chances.sum(axis=1, keepdims=True)
    quality = rng.normal(0, 0.4, n_movies) + 0.4 * popularity / popularity.max()
    counts = _rating_counts(rng, n_ratings, n_users, n_movies // 3)
    # A table of movies in proportion to their chances makes a draw one look-up.
    draws = np.stack([rng.choice(n_movies, 4 * n_movies + 20_000, p=row).astype(np.int32) for row in chances])
    blocks = [
        _rate(rng, counts[start : start + _USERS_PER_BLOCK], draws, suits, quality)
        for start in range(0, n_users, _USERS_PER_BLOCK)
    ]
    movies, stars, times = map(np.concatenate, zip(*blocks, strict=True))
    user_ids, movie_ids = (pd.Index(np.arange(1, count + 1).astype(str)) for count in (n_users, n_movies))
    ratings = pd.DataFrame(
        {
            "userId": pd.Categorical.from_codes(np.repeat(np.arange(n_users, dtype="i4"), counts), user_ids),
            "movieId": pd.Categorical.from_codes(movies, movie_ids),
            "rating": stars,
            "timestamp": pd.array(times, "Int64"),
        },
        copy=False,
    )
    users = pd.DataFrame({"userId": user_ids}).reindex(
        columns=["userId", "name", "age", "gender", "occupation"]
    )
    users = users.astype(dict.fromkeys(users.columns, "str") | {"age": "Int64"})
    tags = pd.DataFrame(columns=["userId", "movieId", "tag"], dtype="str")
    return Dataset("synthetic", ratings, _movies(rng, movie_ids, movie_tastes), users, tags)


def _rating_counts(rng: np.random.Generator, total: int, users: int, most: int) -> NDArray:
    counts = np.full(users, min(20, total // users))
    activity = rng.lognormal(0, 1.3, users)
    while missing := total - counts.sum():
        room = activity * (counts < most)
        counts = np.minimum(counts + rng.multinomial(missing, room / room.sum()), most)
    return counts


def _rate(
    rng: np.random.Generator, counts: NDArray, draws: NDArray, suits: NDArray, quality: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    """The movies, stars and times of some users, who keep drawing until they have enough different movies."""
    n_users, n_movies = len(counts), len(quality)
    tastes = rng.integers(TASTES, size=(n_users, _TASTES_PER_USER))
    pairs, missing, attempt = np.zeros(0, np.int64), counts, 0
    while missing.any():
        users = np.repeat(np.arange(n_users), missing)
        taste = tastes[users, (_TASTES_PER_USER * rng.random(len(users)) ** 1.7).astype(int)]
        movies = draws[taste, rng.integers(draws.shape[1], size=len(users))]
        if attempt >= 8:  # Those who have run out of likely movies explore the tail.
            movies = rng.integers(n_movies, size=len(users))
        pairs = np.sort(np.concatenate([pairs, np.sort(users * n_movies + movies)]), kind="stable")
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        missing = counts - np.diff(np.searchsorted(pairs, np.arange(n_users + 1) * n_movies))
        attempt += 1
    users, movies = np.divmod(pairs, n_movies)
    suited = suits[tastes[users], movies[:, None]].any(axis=1)
    stars = rng.normal(3.1, 0.4, n_users)[users] + quality[movies] + 0.6 * suited
    stars = np.clip(np.round(2 * (stars + rng.normal(0, 0.75, len(users)))) / 2, 0.5, 5)
    # Most ratings come in the first sitting, and the rest over the years that follow.
    joined = rng.integers(_FIRST_TIME, _LAST_TIME, n_users)[users]
    times = (
        joined + rng.integers(3600, size=len(users)) + (_LAST_TIME - joined) * rng.random(len(users)) ** 24
    )
    return movies.astype(np.int32), stars, times.astype(np.int64)


def _movies(rng: np.random.Generator, ids: pd.Index, tastes: NDArray) -> pd.DataFrame:
    genre_of_taste = (len(GENRES) * (np.arange(TASTES) / TASTES) ** 1.5).astype(int)
    return pd.DataFrame(
        {
            "movieId": ids,
            "title": "Movie " + ids,
            "year": pd.array(2023 - np.minimum(rng.exponential(22, len(ids)), 110).astype(int), "Int64"),
            "otherTitles": [[] for _ in ids],
            "genres": [sorted({GENRES[genre] for genre in row}) for row in genre_of_taste[tastes].tolist()],
            "imdbId": ids.str.zfill(7),
            "tmdbId": ids,
        }
    )


def write_movielens(dataset: Dataset, folder: Path) -> None:
    """Write the files of ml-latest-small."""
    movies = dataset.movies
    titles = movies["title"] + " (" + movies["year"].astype("str") + ")"
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in {
        "movies": movies[["movieId"]].assign(title=titles, genres=movies["genres"].str.join("|")),
        "links": movies[["movieId", "imdbId", "tmdbId"]],
        "tags": dataset.tags.assign(timestamp=_LAST_TIME),
    }.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    ratings = dataset.ratings[["userId", "movieId", "rating", "timestamp"]]
    with (folder / "ratings.csv").open("wb") as file:
        file.write(b"userId,movieId,rating,timestamp\n")
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
        pyarrow.csv.write_csv(pa.Table.from_pandas(ratings, preserve_index=False), file, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write synthetic ratings in MovieLens's layout.")
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    write_movielens(synthetic_ratings(*SIZES[arguments.size]), arguments.folder)
