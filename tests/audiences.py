"""A made-up audience whose ratings arrive over time."""

import numpy as np

from graphrec.algorithms.items.trends import DAY
from tests.made_up import ratings_from

NOW = 1_700_000_000


def live_audience(taste=6.0, fashion=30.0, users=150, movies=160, seed=0):
    """100 days up to `NOW`, in which each user likes 20 movies.

    A movie's chance is `taste` times as high for half of the users (even for even, odd for odd), and
    `fashion` times as high during 8 days of its own. The last two movies come out in the last week.
    """
    rng = np.random.default_rng(seed)
    peaks = np.append(rng.uniform(0, 100, movies - 2), [3, 3])
    stars, times = np.zeros((users, movies)), np.zeros((users, movies), np.int64)
    for user in range(users):
        suits = np.where((user + np.arange(movies)) % 2, 1, taste)
        for days_ago in np.sort(rng.uniform(0, 100, 20))[::-1]:
            chances = suits * np.where(abs(peaks - days_ago) < 4, fashion, 1) * (stars[user] == 0)
            chances[-2:] *= days_ago < 7
            movie = rng.choice(movies, p=chances / chances.sum())
            stars[user, movie], times[user, movie] = 5, NOW - days_ago * DAY
    return ratings_from(stars, times)
