"""Measures of lists and of predicted stars. Each has a 95% interval, from a jackknife over users."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import stdtrit


class Estimate(NamedTuple):
    """A figure and its 95% interval, which is NaN with fewer than two users."""

    value: float
    low: float
    high: float


def accuracy_by_user(listed: NDArray, relevant: csr_array) -> dict[str, NDArray]:
    """Each user's figures, from their list (-1 padded) and their row of `relevant`, which is not empty.

    nDCG and MAP are relative to the best list of that length. Recall is a share of all relevant movies.
    """
    users, n = listed.shape
    hits = (relevant[np.arange(users)[:, None], np.maximum(listed, 0)].toarray() != 0) & (listed >= 0)
    wanted, found = np.diff(relevant.indptr), hits.sum(axis=1)
    reachable, places = np.minimum(wanted, n), np.arange(1, n + 1)
    gains = 1 / np.log2(places + 1)
    return {
        "ndcg": hits @ gains / np.cumsum(gains)[reachable - 1],
        "precision": found / n,
        "recall": found / wanted,
        "map": (hits * hits.cumsum(axis=1) / places).sum(axis=1) / reachable,
        "hit_rate": (found > 0).astype(float),
    }


def mean(values: NDArray, counts: NDArray | None = None) -> Estimate:
    """The sum of the users' values over the sum of their counts, which default to one each."""
    counts = np.ones(len(values)) if counts is None else counts
    without_each = (values.sum() - values) / np.maximum(counts.sum() - counts, 1)
    return _jackknife(values.sum() / max(counts.sum(), 1), without_each)


def share(values: NDArray) -> Estimate:
    """The mean of values between 0 and 1."""
    return Estimate(*np.minimum(mean(values), 1).tolist())


def coverage(listed: NDArray, catalogue: int) -> Estimate:
    """The share of the catalogue that is on someone's list."""
    showings = np.bincount(listed[listed >= 0], minlength=1)
    only_here = ((showings[listed] == 1) & (listed >= 0)).sum(axis=1)
    covered = np.count_nonzero(showings)
    estimate = _jackknife(covered / catalogue, (covered - only_here) / catalogue)
    return Estimate(*np.minimum(estimate, 1).tolist())


def novelty(listed: NDArray, raters: NDArray, users: int) -> Estimate:
    """The mean of -log2(the share of users who rated a listed movie), in bits. Unrated counts as once."""
    bits = np.log2(users / np.maximum(raters, 1))
    return mean((bits[listed] * (listed >= 0)).sum(axis=1), (listed >= 0).sum(axis=1))


def star_errors(errors: NDArray, users: NDArray) -> dict[str, Estimate]:
    """RMSE and MAE over all ratings; `users` says whose each error is."""
    counts = np.bincount(users)
    squared, absolute = (np.bincount(users, size)[counts > 0] for size in (errors**2, np.abs(errors)))
    counts = counts[counts > 0]
    return {"rmse": Estimate(*np.sqrt(mean(squared, counts)).tolist()), "mae": mean(absolute, counts)}


def _jackknife(value: float, without_each: NDArray) -> Estimate:
    freedom = len(without_each) - 1
    margin = stdtrit(freedom, 0.975) * np.sqrt(freedom * without_each.var()) if freedom else np.nan
    return Estimate(float(value), float(np.maximum(value - margin, 0)), float(value + margin))
