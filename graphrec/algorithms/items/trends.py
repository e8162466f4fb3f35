"""What an audience has liked lately: whether it is live, and each movie's signals. Loads no compiler.

Time is counted in activity, not in days, so that the same half-lives suit a film club and a large service.
The n likes that one person gives on one day weigh 1 / sqrt(n) each, and a like's age is the weight of all
later likes. Someone who enters a lifetime of films in an evening therefore counts for a few visits.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphrec.algorithms.ratings import LIKED, AnyRatings, Ratings

DAY = 86_400
YEAR = 365.25 * DAY
WINDOW = 200_000
"""Only this many of the latest likes are read, so a refresh takes the same time at every size."""
PRESENT = 180 * DAY
"""No like older than this makes an audience live, or a movie trending."""
AGE_PER_DAY = 0.5
"""Likes also age a little by the calendar, so that those from before a long silence are old."""
HALF_LIVES = (100, 400, 1600)
RETURNING_HALF_LIVES = (400, 1600)
SIGNALS = (
    *(f"share_{half_life}" for half_life in HALF_LIVES),
    "share_ever",
    *(f"returning_share_{half_life}" for half_life in RETURNING_HALF_LIVES),
    "new_here",
    "new_release",
    "rising",
    "first_likes",
)
SMALL_SHARE = 0.002
"""Differences between shares well under this one are mostly chance, and are left for taste to decide."""
FIRST_LIKES_HALF_LIFE = 200
FIRST_LIKES_SHARE = SMALL_SHARE / 4
"""One signal does tell small shares apart, for audiences in which a few likes announce a hit."""
UNSEEN_LIKES = 300
"""Added below every share, so that a movie's first few likes do not make it a large one."""


@dataclass(frozen=True)
class Likes:
    """The latest likes up to `now`, newest first, as positions of users and movies.

    Times are in seconds, with 0 for unknown, which counts as long ago. `years` has each movie's year of
    release, or NaN, and so gives the size of the catalogue.
    """

    users: NDArray
    movies: NDArray
    times: NDArray[np.int64]
    years: NDArray[np.float64]
    now: int

    @classmethod
    def latest(cls, users: NDArray, movies: NDArray, times: NDArray, years: NDArray, now: int) -> Self:
        """From likes in any order, one for each user and movie. The latest `WINDOW` up to `now` suffice."""
        kept = np.flatnonzero(times <= now)
        if len(kept) > WINDOW:
            kept = kept[times[kept] >= np.partition(times[kept], -WINDOW)[-WINDOW]]
        kept = kept[np.argsort(-times[kept], kind="stable")[:WINDOW]]
        return cls(users[kept], movies[kept], times[kept], years, now)

    @classmethod
    def of(cls, ratings: AnyRatings, now: int) -> Self:
        years = pd.to_numeric(ratings.movies.reindex(columns=["year"])["year"]).astype(float).to_numpy()

        def in_share(share: Ratings) -> tuple[Self, int]:
            liked = share.stars.data >= LIKED
            found = share.rows[liked], share.stars.indices[liked], share.times[liked]
            return cls.latest(*found, years, now), len(share.users)

        parts, sizes = zip(*ratings.shares.each(in_share), strict=True)
        firsts = np.cumsum([0, *sizes[:-1]])
        columns = [
            (part.users + first, part.movies, part.times) for part, first in zip(parts, firsts, strict=True)
        ]
        users, movies, times = map(np.concatenate, zip(*columns, strict=True))
        return cls.latest(users, movies, times, years, now)

    def among(self, users: NDArray) -> Self:
        kept = np.isin(self.users, users)
        return replace(self, users=self.users[kept], movies=self.movies[kept], times=self.times[kept])

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        visits = pd.Series(self.times).groupby([self.users, self.times // DAY])
        return 1 / np.sqrt(visits.transform("size").to_numpy())

    @cached_property
    def returning(self) -> NDArray[np.bool_]:
        """Beside each like: whether it came over a day after that person's first."""
        return self.times > pd.Series(self.times).groupby(self.users).transform("min").to_numpy() + DAY

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """How many people liked each movie."""
        return np.bincount(self.movies, minlength=len(self.years))

    @cached_property
    def support(self) -> NDArray[np.float64]:
        """How far to trust each movie's signals: not at all on one person's word, and fully on many."""
        return np.maximum(self.counts - 1, 0) / (self.counts + 1)

    @cached_property
    def first_times(self) -> NDArray[np.int64]:
        """When each movie was first liked, or `now`."""
        first = np.full(len(self.years), self.now, np.int64)
        np.minimum.at(first, self.movies, self.times)
        return first

    @cached_property
    def newness(self) -> NDArray[np.float64]:
        """1 / (1 + the years since each movie's year began), or 0 if it has no year."""
        return np.nan_to_num(1 / (1 + np.maximum(1970 + self.now / YEAR - self.years, 0)))

    @cached_property
    def arrival(self) -> NDArray[np.float64]:
        """How lately each movie reached this audience: 0 for one that was always here, and at most 2.4."""
        time_here = self.since(self.first_times, self.weights) / max(self.weights.sum(), 1)
        return self.support * np.log(1.1 / (time_here + 0.1))

    def rise(self) -> NDArray[np.float64]:
        """How much younger each movie's likes are than likes in general, on a logarithmic scale, or 0.

        Unlike `arrival`, this is not spoilt by a preview long before the release.
        """
        ages = np.log(self.since(self.times + 1, self.weights) + HALF_LIVES[0])
        youth = self.weights * (ages.sum() / max(len(ages), 1) - ages)
        sums, weights = (np.bincount(self.movies, each, len(self.years)) for each in (youth, self.weights))
        return np.maximum(sums / (weights + 3), 0)

    def since(self, moments: NDArray | int, values: NDArray) -> NDArray:
        """For each moment, the sum of `values` over the likes at that moment or later."""
        return np.append(0, np.cumsum(values))[np.searchsorted(-self.times, -moments, side="right")]

    def share(self, half_life: float, counted: NDArray | bool = True) -> NDArray[np.float64]:
        """Each movie's share of the decayed likes since its own first, so a new movie is not behind."""
        weights = self.weights * counted
        ages = self.since(self.times + 1, weights) + AGE_PER_DAY * (self.now - self.times) / DAY
        decayed = weights * 0.5 ** (ages / half_life)
        own = np.bincount(self.movies, decayed, len(self.years))
        return self.support * own / (self.since(self.first_times, decayed) + UNSEEN_LIKES)

    def lately(self) -> NDArray[np.float64]:
        """How much each movie is liked lately, from 0 to 1. It needs no weights, so it suits a community."""
        shares = self.share(HALF_LIVES[1])
        return shares / (shares.max(initial=0) or 1)


def is_live(likes: Likes) -> bool:
    """Whether the audience has a present, as opposed to an archive with at most a few fresh ratings.

    The last 180 days must hold likes by 10 people and by 2% of all in the window, and those likes must
    weigh 50, or half of the window's weight if that is less.
    """
    present = likes.times > max(likes.now - PRESENT, 0)
    people, everyone = len(np.unique(likes.users[present])), len(np.unique(likes.users))
    enough_likes = likes.weights[present].sum() >= min(50, likes.weights.sum() / 2)
    return bool(people >= max(10, 0.02 * everyone) and enough_likes)


def trend_signals(likes: Likes) -> NDArray[np.float64]:
    """Movies x `SIGNALS`. Each is 0 for an old movie that at most one person liked."""
    shares = [likes.share(half_life) for half_life in (*HALF_LIVES, np.inf)]
    shares += [likes.share(half_life, likes.returning) for half_life in RETURNING_HALF_LIVES]
    return np.column_stack(
        [
            *(np.log1p(share / SMALL_SHARE) for share in shares),
            likes.arrival,
            likes.newness,
            likes.support * likes.rise() ** 2,
            np.log1p(likes.share(FIRST_LIKES_HALF_LIFE) / FIRST_LIKES_SHARE),
        ]
    )


def is_trending(likes: Likes) -> NDArray[np.bool_]:
    """For each movie, whether a reason may call it trending, as opposed to popular.

    The audience is live, and among its latest likes (a tenth of the window's weight, or 400 if that is
    more, within 180 days) at least 5 people liked the movie. That is half as many again as its earlier
    share predicts, and beyond chance.
    """
    later = likes.since(likes.times + 1, likes.weights)
    lately = (later < max(400, likes.weights.sum() / 10)) & (likes.times > likes.now - PRESENT)
    people = np.bincount(likes.movies[lately], minlength=len(likes.years))
    expected = (likes.counts - people) * lately.sum() / max((~lately).sum(), 1)
    return (people >= np.maximum(5, 1.5 * expected + 2 * np.sqrt(expected))) & is_live(likes)
