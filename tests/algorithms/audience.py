"""Small hand-made audiences and groupings for the tests of the user algorithms."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.grouping import Grouping
from graphrec.algorithms.ratings import Ratings


def ratings_of(stars, **movie_columns):
    """From a dense users x movies table, with 0 for unrated. Movies are titled A, B, C and so on."""
    stars = csr_array(np.array(stars, np.float32))
    users, movies = (pd.DataFrame(index=[f"{i:03}" for i in range(count)]) for count in stars.shape)
    columns = {"title": [chr(65 + i) for i in range(len(movies))], "genres": [[]] * len(movies)}
    return Ratings(users, movies.assign(**columns | movie_columns), stars, np.zeros(stars.nnz, np.int64))


def grouping_of(communities, users, features=None):
    members = np.zeros((users, len(communities)), np.float32)
    for column, community in enumerate(communities):
        members[list(community), column] = 1
    return Grouping("test", csr_array(members), features)


def random_stars(users, movies, seed=0, share=0.3):
    rng = np.random.default_rng(seed)
    return rng.integers(1, 6, (users, movies)) * (rng.random((users, movies)) < share)
