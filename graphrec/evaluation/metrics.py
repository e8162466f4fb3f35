"""Measures of lists and of predicted stars. Each has a 95% interval, from a jackknife over users."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from graphrec.algorithms.accuracy import accuracy_by_user as accuracy_by_user


class Estimate(NamedTuple):
    """A figure and its 95% interval, which is NaN with fewer than two users."""

    value: float
    low: float
    high: float


def mean(values: NDArray, counts: NDArray | None = None, lowest: float = 0.0) -> Estimate:
    """The sum of the users' values over the sum of their counts, which default to one each."""
    counts = np.ones(len(values)) if counts is None else counts
    without_each = (values.sum() - values) / np.maximum(counts.sum() - counts, 1)
    return _jackknife(values.sum() / max(counts.sum(), 1), without_each, lowest)


def share(values: NDArray, counts: NDArray | None = None) -> Estimate:
    """The mean of values between 0 and 1, which come summed if a user has several."""
    return Estimate(*np.minimum(mean(values, counts), 1).tolist())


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


def _jackknife(value: float, without_each: NDArray, lowest: float = 0.0) -> Estimate:
    freedom = len(without_each) - 1
    margin = stdtrit(freedom, 0.975) * np.sqrt(freedom * without_each.var()) if freedom else np.nan
    return Estimate(float(value), float(np.maximum(value - margin, lowest)), float(value + margin))
