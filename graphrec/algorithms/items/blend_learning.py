"""Learns the blend by replaying an audience's own recent past."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from graphrec.algorithms.accuracy import accuracy_by_user
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.items.affinity import ASPECTS, Profiles, genre_vectors, movie_features
from graphrec.algorithms.items.blend import Blend, blend_hops, blend_weights, trend_of
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemModel, item_hops
from graphrec.algorithms.items.trends import Likes, trend_signals
from graphrec.algorithms.popularity import prior, rating_counts
from graphrec.algorithms.ranking import rank
from graphrec.algorithms.ratings import (
    AnyRatings,
    Ratings,
    history_lengths,
    latest_times,
    of_users,
    user_rows,
)

PERIODS = 10
LONGEST_PERIOD = 20_000
"""A period is a fiftieth of the ratings, but no more than this, so a large graph replays its last weeks."""
REFIT_GROWTH = 1.12
"""Edges serve until the ratings have grown by this factor: two fits, or one from 2 million ratings up."""
USERS_PER_PERIOD = 300
FEWEST_LISTS = 30
CANDIDATES = 100
"""The weights learn to order this many of each user's best movies under the fixed ones."""
SMALLEST_WEIGHT = 0.02
"""No signal counts against a movie: being liked more, or more lately, is never a handicap."""
PULL = 2.0
"""How strongly the weights are drawn to the fixed ones. A short past moves them little."""
FIXED = Blend()


@dataclass(frozen=True)
class LearnedBlend:
    """`lists` is how many user-periods the blend was learned from, and is 0 if it is the fixed one.

    `ndcg` then is empty. Otherwise it has nDCG@10 on those lists for "blend", "taste" and "trending".
    """

    blend: Blend
    lists: int
    ndcg: dict[str, float]


@dataclass(frozen=True)
class PastPeriod:
    """Some users at a past moment, a row each: what was known then, and what they liked next."""

    history: Ratings
    liked_next: csr_array
    model: ItemModel
    signals: NDArray
    features: NDArray
    prior: NDArray
    existing: NDArray[np.bool_]

    def blended(self, blend: Blend) -> Hops:
        trend = trend_of(self.signals, blend)
        profiles = Profiles.of(self.features, blend.affinity, trend)
        return blend_hops(self.history, self.model, blend, trend, profiles)

    def listed(self, hops: Hops, n: int) -> NDArray:
        return rank(hops, self.prior, self.history.stars, n, allowed=self.existing).movies

    def ndcg(self, hops: Hops) -> NDArray:
        return accuracy_by_user(self.listed(hops, 10), self.liked_next)["ndcg"]

    def examples(self) -> tuple[NDArray, ...]:
        """Users x the fixed blend's best movies: their terms, two path sums, gain, and False if padding.

        The terms are what a score's logarithm is linear in: the signals, and the affinity's aspects.
        """
        listed = self.listed(self.blended(FIXED), CANDIDATES)
        places = np.arange(len(listed))[:, None], np.maximum(listed, 0)
        paths = [
            (blend_weights(self.history, alone) @ self.model.weights).toarray()[places] / self.model.mix
            for alone in (Blend(taste=1, latest=0), Blend(taste=0, latest=1))
        ]
        trend = trend_of(self.signals, FIXED)
        unweighted = Profiles.of(self.features, [1] * len(ASPECTS), trend)
        people, movies, leaders = unweighted.affinities(self.history, trend)
        products = people[:, None] * movies[places[1]] * np.isin(listed, leaders)[:, :, None]
        firsts = np.cumsum([0, *ASPECTS.values()])[:-1]
        terms = np.dstack([self.signals[places[1]], np.add.reduceat(products, firsts, axis=2)])
        # As in nDCG, someone with many likes counts for little more than someone with one.
        gains = self.liked_next[places].toarray() * (listed >= 0)
        gains /= np.diff(self.liked_next.indptr)[:, None] ** 0.6
        return terms, np.dstack(paths), gains, listed >= 0


def learn_blend(
    ratings: AnyRatings, now: int, fit: Callable[[AnyRatings], ItemModel] = fit_items, seed: int = 0
) -> LearnedBlend:
    """The blend that best predicts each of the last ten periods before `now` from what preceded it.

    `fit` learns edges as the build does, and is called at most twice. Each period's reported score is by
    weights that were learned without it.
    """
    periods = list(past_periods(ratings, now, fit, seed))
    lists = sum(len(period.history.users) for period in periods)
    if lists < FEWEST_LISTS or len(periods) < 2:
        return LearnedBlend(FIXED, 0, {})
    examples = [period.examples() for period in periods]
    from_the_others = fit_blend(examples[1::2]), fit_blend(examples[::2])
    scores = [
        [
            period.ndcg(period.blended(from_the_others[number % 2])),
            period.ndcg(item_hops(period.history, period.model)),
            period.ndcg(period.blended(Blend(0, 0, from_the_others[number % 2].signals, [0] * len(ASPECTS)))),
        ]
        for number, period in enumerate(periods)
    ]
    ndcg = dict(zip(("blend", "taste", "trending"), np.hstack(scores).mean(axis=1).tolist(), strict=True))
    return LearnedBlend(fit_blend(examples), lists, ndcg)


def past_periods(
    ratings: AnyRatings, now: int, fit: Callable[[AnyRatings], ItemModel], seed: int = 0
) -> Iterator[PastPeriod]:
    """The last periods before `now` in which someone came back and liked a movie, oldest first."""
    times = latest_times(ratings, 50 * LONGEST_PERIOD, now)
    length = min(len(times) // 50, LONGEST_PERIOD)
    cuts = times[-1 - length * np.arange(PERIODS, -1, -1)].tolist() if length else []
    random, fitted_on = np.random.default_rng(seed), 0
    genres = genre_vectors(ratings.movies)
    for start, end in pairwise(cuts):
        past, liked_next = _until(ratings, start), _liked_between(ratings, start, end)
        lengths = history_lengths(past)
        came_back = np.flatnonzero((lengths > 0) & (np.diff(liked_next.indptr) > 0))
        if not len(came_back):
            continue
        if lengths.sum() > REFIT_GROWTH * fitted_on:
            model, fitted_on = fit(past), lengths.sum()
        users = np.sort(random.permutation(came_back)[:USERS_PER_PERIOD])
        history = of_users(past, users)
        likes, existing = Likes.of(past, start), rating_counts(past) > 0
        signals, features = trend_signals(likes), movie_features(genres, likes)
        yield PastPeriod(history, liked_next[users], model, signals, features, prior(past), existing)


def _until(ratings: AnyRatings, end: int) -> AnyRatings:
    return ratings.where(lambda share: share.times <= end)


def _liked_between(ratings: AnyRatings, start: int, end: int) -> csr_array:
    return user_rows(ratings, lambda share: share.only((share.times > start) & (share.times <= end)).likes)


def fit_blend(examples: Sequence[tuple[NDArray, ...]], start: Blend = FIXED) -> Blend:
    """Maximise the likelihood of the likes, where a candidate's chance is a power of its score.

    The power changes no ranking, so it is fitted and dropped. Taste and latest are fitted as logarithms,
    which keeps them positive.
    """
    whole = list(map(np.concatenate, zip(*examples, strict=True)))
    with_a_like = [part[whole[2].any(axis=1)] for part in whole]
    weights = [*start.signals, *start.affinity]
    initial = np.array([0, np.log(start.taste), np.log(start.latest), *weights])

    def loss(values: NDArray) -> tuple[float, NDArray]:
        value, gradient = _softmax_loss(values, *with_a_like)
        moved = values - initial
        return value + PULL / 2 * moved @ moved, gradient + PULL * moved

    bounds = [(-5, 5)] * 3 + [(SMALLEST_WEIGHT, 5)] * len(weights)
    best = minimize(loss, initial, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}).x
    taste, latest = np.exp(best[1:3]).tolist()
    signals, affinity = (tuple(part.tolist()) for part in np.split(best[3:], [len(start.signals)]))
    return Blend(taste, latest, signals, affinity)


def _softmax_loss(
    values: NDArray, terms: NDArray, paths: NDArray, gains: NDArray, real: NDArray
) -> tuple[float, NDArray]:
    """The loss and its gradient. `values` is ln power, ln taste, ln latest and the terms' weights."""
    power, path_weights = np.exp(values[0]), np.exp(values[1:3])
    sums = paths @ path_weights
    # ln(1 + sum), mirrored below 0, where the score itself would reach 0 and have no logarithm.
    logits = power * (np.sign(sums) * np.log1p(np.abs(sums)) + terms @ values[3:])
    log_chances = log_softmax(np.where(real, logits, -1e9), axis=1)
    errors = np.exp(log_chances) * gains.sum(axis=1, keepdims=True) - gains
    gradient = np.r_[
        (errors * logits).sum(),
        power * path_weights * np.tensordot(errors / (1 + np.abs(sums)), paths),
        power * np.tensordot(errors, terms),
    ]
    return -(gains * log_chances).sum(), gradient
