"""Ways to hold ratings back for a test."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.algorithms.items.trends import Likes, is_live
from graphrec.algorithms.popularity import rating_counts
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import InputError
from graphrec_loader.wording import count

PERIODS = 10


@dataclass(frozen=True)
class Split:
    """Two sets of ratings over the same users and movies, with no pair in both.

    In a replay, `period` counts from 1, and `uncatalogued` has the same users' test ratings of movies that
    did not exist at the cut.
    """

    train: Ratings
    test: Ratings
    period: int = 1
    uncatalogued: Ratings | None = None

    def table(self) -> pd.DataFrame:
        """Every rating, as period, part ("train" or "test"), userId, movieId, rating and timestamp."""
        parts = [("train", self.train), ("test", self.test), ("test", self.uncatalogued)]
        table = pd.concat(
            [rating_table(ratings).assign(part=part) for part, ratings in parts if ratings], ignore_index=True
        )
        return table.assign(period=self.period)[
            ["period", "part", "userId", "movieId", "rating", "timestamp"]
        ]


def random_split(ratings: Ratings, share: float = 0.2, seed: int = 0) -> Split:
    """Hold back a random share of each user's ratings."""
    return _hold(ratings, _places(ratings, seed) < _quota(ratings, share))


def latest_split(ratings: Ratings, share: float = 0.2, seed: int = 0) -> Split:
    """Hold back each user's latest ratings, with ties at random. Undated ratings stay in training."""
    dated = _dated(ratings)
    lateness = np.where(dated, -ratings.times, np.iinfo(np.int64).max)
    return _hold(ratings, dated & (_places(ratings, seed, lateness) < _quota(ratings, share)))


def time_split(ratings: Ratings, share: float = 0.2, seed: int = 0) -> Split:
    """Hold back everything after one moment. Undated ratings might be later, so they are in neither part."""
    dated = _dated(ratings)
    later = ratings.times > np.quantile(ratings.times[dated], 1 - _checked(share), method="lower")
    return Split(ratings.only(dated & ~later), ratings.only(dated & later))


def replay_splits(ratings: Ratings, share: float = 0.2) -> Iterator[Split]:
    """Cut the latest ratings into ten periods of equal counts, each to be predicted from all before it.

    Only the users and movies with a rating before a cut exist at it, so not even the catalogue tells of
    what came later. Undated ratings might be later, so they are in neither part.
    """
    dated = _dated(ratings)
    cuts = np.quantile(ratings.times[dated], np.linspace(1 - _checked(share), 1, PERIODS + 1))
    for period, (start, end) in enumerate(pairwise(cuts), 1):
        past = ratings.only(dated & (ratings.times <= start))
        during = ratings.only(dated & (ratings.times > start) & (ratings.times <= end))
        users, movies = np.diff(past.stars.indptr) > 0, rating_counts(past) > 0
        train, test = _within(past, users, movies), _within(during, users, movies)
        yield Split(train, test, period, _within(during, users, ~movies))


def new_user_split(ratings: Ratings, share: float = 0.2, seed: int = 0, known: int = 0) -> Split:
    """Hold back a share of the users, all but `known` random ratings of each."""
    if known < 0:
        raise InputError(f"A new user cannot have {known} known ratings. Give 0 or more.")
    active = np.flatnonzero(np.diff(ratings.stars.indptr))
    count = max(1, round(_checked(share) * len(active)))
    newcomers = np.random.default_rng(seed).permutation(active)[:count]
    return _hold(ratings, np.isin(ratings.rows, newcomers) & (_places(ratings, seed) >= known))


def given_split(train: Ratings, test: Ratings) -> Split:
    """Line up two sets of ratings by id. A pair that is in both is taken out of training."""
    users = pd.concat([train.users, test.users[~test.users.index.isin(train.users.index)]])
    movies = pd.concat([train.movies, test.movies[~test.movies.index.isin(train.movies.index)]])
    train, test = (
        Ratings.from_tables(rating_table(part), movies.reset_index(), users.reset_index())
        for part in (train, test)
    )
    train_pairs, test_pairs = (
        part.rows.astype(np.int64) * len(movies) + part.stars.indices for part in (train, test)
    )
    in_both = np.isin(train_pairs, test_pairs)
    if in_both.any():
        logging.getLogger("graphrec").info(
            f"Left out of the training part {count(int(in_both.sum()), 'test rating')} that it had too."
        )
    return Split(train.only(~in_both), test)


SPLITS: dict[str, Callable[..., Split]] = {
    "random": random_split,
    "latest": latest_split,
    "time": time_split,
    "new-users": new_user_split,
}


def make_splits(
    ratings: Ratings, name: str, share: float = 0.2, seed: int = 0, known: int = 0
) -> Iterator[Split]:
    """The periods of "replay", or the one split of a name in `SPLITS`."""
    if name == "replay":
        return replay_splits(ratings, share)
    if name not in SPLITS:
        raise InputError(f'There is no split called "{name}". Choose from {", ".join(SPLITS)}, replay.')
    return iter([SPLITS[name](ratings, share, seed, **({"known": known} if known else {}))])


def default_split(ratings: Ratings, now: int) -> str:
    """A live audience asks about next week, and an archive about the gaps in its past."""
    # A replay scores people who came back. Nobody has if all was imported, or each person came only once.
    likes = Likes.of(ratings, now)
    latest = slice(len(likes.times) // 5)
    came_back = len(np.unique(likes.users[latest][likes.returning[latest]]))
    return "replay" if is_live(likes) and came_back >= 5 else "random"


def rating_table(ratings: Ratings) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "userId": pd.Categorical.from_codes(ratings.rows, ratings.users.index),
            "movieId": pd.Categorical.from_codes(ratings.stars.indices, ratings.movies.index),
            "rating": ratings.stars.data,
            "timestamp": ratings.times,
        }
    )


def _within(ratings: Ratings, users: NDArray[np.bool_], movies: NDArray[np.bool_]) -> Ratings:
    """The ratings of some users and movies, with no trace of the others."""
    kept = ratings.only(users[ratings.rows] & movies[ratings.stars.indices])
    return replace(
        kept, users=kept.users[users], movies=kept.movies[movies], stars=kept.stars[users][:, movies]
    )


def _hold(ratings: Ratings, held: NDArray[np.bool_]) -> Split:
    return Split(ratings.only(~held), ratings.only(held))


def _checked(share: float) -> float:
    if not 0 < share < 1:
        raise InputError(f"The test share is {share}. Give a number between 0 and 1, such as 0.2.")
    return share


def _quota(ratings: Ratings, share: float) -> NDArray:
    """Beside each rating, how many its user gives up: never their last one."""
    counts = np.diff(ratings.stars.indptr)
    return np.minimum(np.round(_checked(share) * counts), counts - 1)[ratings.rows]


def _places(ratings: Ratings, seed: int, *keys: NDArray) -> NDArray:
    """Each rating's place among its user's, by the keys and then at random."""
    chance = np.random.default_rng(seed).random(ratings.stars.nnz)
    order = np.lexsort((chance, *keys, ratings.rows)) if keys else np.argsort(ratings.rows + chance)
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - ratings.stars.indptr[ratings.rows]
    return places


def _dated(ratings: Ratings) -> NDArray[np.bool_]:
    dated = ratings.times != 0
    if not dated.any() or np.ptp(ratings.times[dated]) == 0:
        raise InputError(
            "These ratings have no timestamps that tell them apart, so they cannot be split by time. "
            "Use the random or new-users split."
        )
    return dated
