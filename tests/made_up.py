"""Small rating sets and groupings for tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy.sparse import csr_array

from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.ratings import Ratings


def ratings_from(stars, times=0, users=None, **movie_columns):
    """Ratings from a dense users x movies table in which 0 means unrated."""
    stars = np.asarray(stars, float)
    user_ids, movie_ids = (np.array([f"{number:04}" for number in range(size)]) for size in stars.shape)
    rows, columns = np.nonzero(stars)
    table = {
        "userId": user_ids[rows],
        "movieId": movie_ids[columns],
        "rating": stars[rows, columns],
        "timestamp": np.broadcast_to(times, stars.shape)[rows, columns],
    }
    return Ratings.from_tables(
        pd.DataFrame(table),
        pd.DataFrame({"movieId": movie_ids, "title": None, "genres": None} | movie_columns),
        pd.DataFrame({"userId": user_ids} | (users or {})),
    )


def grouping_of(communities, users, features=None):
    members = np.zeros((users, len(communities)), np.float32)
    for column, community in enumerate(communities):
        members[list(community), column] = 1
    return Grouping("test", csr_array(members), features)


def random_stars(users, movies, seed=0, share=0.3):
    rng = np.random.default_rng(seed)
    return rng.integers(1, 6, (users, movies)) * (rng.random((users, movies)) < share)


def two_tastes(users=120, movies=40, seed=0):
    """Even users mostly rate and like the even movies, and odd users the odd ones."""
    rng = np.random.default_rng(seed)
    suits = np.add.outer(np.arange(users), np.arange(movies)) % 2 == 0
    stars = np.where(suits, 4, 1) + rng.integers(2, size=suits.shape)
    rated = rng.random(suits.shape) < np.where(suits, 0.6, 0.15)
    return ratings_from(stars * rated, rng.integers(1, 1000, suits.shape))


@st.composite
def tiny_ratings(draw):
    """Down to one user and one movie, with or without likes, genres and timestamps."""
    shape = draw(st.integers(1, 6)), draw(st.integers(1, 7))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    stars = rng.choice(draw(st.sampled_from([[0, 0.5, 2, 3, 4, 5], [0, 5], [0, 1, 2], [0], [5]])), shape)
    times = rng.choice(draw(st.sampled_from([[0], [0, 5, 9], [1, 2, 10**9]])), shape)
    names = draw(st.sampled_from([[], ["Drama", "War"]]))
    return ratings_from(stars, times, genres=[names[: rng.integers(3)] for _ in range(shape[1])])
