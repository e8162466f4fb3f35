"""Weighted matrix factorisation by alternating least squares (Hu, Koren and Volinsky 2008)."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from graphrec.algorithms.blocks import map_blocks, ranges
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import unit_rows, with_data

CONFIDENCE_PER_STAR = 0.5
RIDGE = 5.0
_ROUNDS = 8


def factor_features(ratings: Ratings, rank: int = 16, seed: int = 0) -> pd.DataFrame:
    """Users x factors. Rows have unit length, so that clusters follow taste and not activity."""
    user_factors, _ = factorise(ratings.stars, rank, seed)
    names = [f"factor {number + 1}" for number in range(rank)]
    return pd.DataFrame(unit_rows(user_factors), ratings.users.index, names)


def factorise(stars: csr_array, rank: int, seed: int = 0) -> tuple[NDArray, NDArray]:
    """User and movie factors whose product is near 1 where rated, with more weight on higher ratings."""
    by_user = with_data(stars, CONFIDENCE_PER_STAR * stars.data.astype(np.float32))
    by_movie = csr_array(by_user.T)
    users = np.random.default_rng(seed).normal(0, 0.1, (stars.shape[0], rank)).astype(np.float32)
    with threadpool_limits(1):
        for _ in tqdm(range(_ROUNDS), "Factorising", disable=None, delay=2, leave=False):
            movies = _solve(by_movie, users)
            users = _solve(by_user, movies)
    return users, movies


def _solve(extra_weights: csr_array, fixed: NDArray) -> NDArray:
    # With each fixed row's outer product to hand, one sparse product gives every row's normal equations.
    left, right = np.triu_indices(fixed.shape[1])
    outer = np.ascontiguousarray(fixed[:, left] * fixed[:, right])
    blocks = ranges(extra_weights.shape[0], 2048)
    return np.concatenate([fixed[:0], *map_blocks(_solve_block, blocks, extra_weights, fixed, outer)])


def _solve_block(block: range, extra_weights: csr_array, fixed: NDArray, outer: NDArray) -> NDArray:
    extra, rank = extra_weights[block.start : block.stop], fixed.shape[1]
    left, right = np.triu_indices(rank)
    systems = np.empty((len(block), rank, rank), np.float32)
    systems[:, left, right] = systems[:, right, left] = extra @ outer
    systems += fixed.T @ fixed + RIDGE * np.eye(rank, dtype=np.float32)
    return np.linalg.solve(systems, (with_data(extra, extra.data + 1) @ fixed)[:, :, None])[:, :, 0]
