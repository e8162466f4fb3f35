"""Compares methods on one split."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from tqdm import tqdm

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.popularity import listed_copies, on_listed_copies, prior, rating_counts
from graphrec.algorithms.ranking import Lists, rank
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.stars import fit_stars
from graphrec.errors import InputError
from graphrec.evaluation import metrics
from graphrec.evaluation.methods import METHODS, Method
from graphrec.evaluation.metrics import Estimate
from graphrec.evaluation.splits import SPLITS, Split

Choice = TypeVar("Choice")


def evaluate(
    ratings: Ratings,
    methods: Iterable[str] | Mapping[str, Method] = ("items", "popular"),
    split: str | Split = "random",
    n: int = 10,
    seed: int = 0,
    *,
    share: float = 0.2,
    known: int = 0,
    stars: bool = True,
) -> pd.DataFrame:
    """Train each method on one part of the ratings, and measure its top `n` on the other.

    `methods` are names in `METHODS`, or your own functions by name. `split` is a name in `SPLITS` that
    holds back `share`, or a ready `Split`, which replaces `ratings`. `known` is how many ratings the
    new-users split leaves each newcomer. With `stars`, the method "stars" has the RMSE and MAE of
    predicted stars. The columns are method, metric, value, low, high (a 95% interval) and users.
    """
    if n < 1:
        raise InputError(f"A list of {n} movies cannot be measured. Ask for 1 or more.")
    if known and split != "new-users":
        raise InputError("Known ratings only apply to the new-users split. Choose it, or leave them out.")
    if not isinstance(methods, Mapping):
        methods = {name: _named(METHODS, name, "method") for name in methods}
    if isinstance(split, str):
        split = _named(SPLITS, split, "split")(ratings, share, seed, **({"known": known} if known else {}))
    exam = Exam.of(split)
    rows = []
    for name, method in tqdm(methods.items(), "Evaluating", leave=False, disable=None):
        figures = exam.measure(exam.lists(method(split.train), n).movies)
        rows += [(name, metric, *figure, len(exam.users)) for metric, figure in figures.items()]
    if stars:
        raters = int(np.count_nonzero(np.diff(split.test.stars.indptr)))
        rows += [("stars", metric, *figure, raters) for metric, figure in measure_stars(split, seed).items()]
    return pd.DataFrame(rows, columns=["method", "metric", "value", "low", "high", "users"])


def measure_stars(split: Split, seed: int = 0) -> dict[str, Estimate]:
    """RMSE and MAE of the predicted stars, over every test rating."""
    train, test = split.train, split.test
    predicted = fit_stars(train, seed).predict_many(train.stars, test.rows, test.stars.indices)
    return metrics.star_errors(predicted - test.stars.data, test.rows)


@dataclass(frozen=True)
class Exam:
    """What every method is asked on a split: the users with a like in the test part, a row each.

    A movie that is listed twice counts as its listed copy. One seen in training is never relevant.
    """

    train: Ratings
    users: NDArray
    seen: csr_array
    relevant: csr_array
    allowed: NDArray[np.bool_]

    @classmethod
    def of(cls, split: Split) -> Self:
        if not split.train.stars.nnz:
            raise InputError("The split leaves no ratings to train on. Hold back less, or load more ratings.")
        copies = listed_copies(split.train)
        seen = on_listed_copies(split.train.stars, copies)
        relevant = on_listed_copies(split.test.likes, copies) > seen
        users = np.flatnonzero(np.diff(relevant.indptr))
        if not len(users):
            raise InputError(
                "The test part has no rating of 4 stars or more, so no list can be right. "
                "Hold back more, or load more ratings."
            )
        return cls(split.train, users, seen[users], relevant[users], copies == np.arange(len(copies)))

    def asked(self, hops: Hops) -> Hops:
        """A method's hops for the examined users alone."""
        weights = np.full(hops.first.shape[0], hops.prior_weight)
        return replace(hops, first=hops.first[self.users], prior_weight=weights[self.users])

    def lists(self, hops: Hops, n: int) -> Lists:
        n = min(n, len(self.allowed))
        return rank(self.asked(hops), prior(self.train), self.seen, n, allowed=self.allowed)

    def ndcg(self, hops: Hops) -> float:
        """A method's nDCG@10, for comparisons that need no other figure."""
        return float(metrics.accuracy_by_user(self.lists(hops, 10).movies, self.relevant)["ndcg"].mean())

    def measure(self, listed: NDArray) -> dict[str, Estimate]:
        """Every list metric of users x places of movies."""
        by_user = metrics.accuracy_by_user(listed, self.relevant)
        users = int(np.count_nonzero(np.diff(self.train.stars.indptr)))
        return {metric: metrics.share(values) for metric, values in by_user.items()} | {
            "coverage": metrics.coverage(listed, int(self.allowed.sum())),
            "novelty": metrics.novelty(listed, rating_counts(self.train), users),
        }


def _named(choices: Mapping[str, Choice], name: str, kind: str) -> Choice:
    if name not in choices:
        raise InputError(f'There is no {kind} called "{name}". Choose from {", ".join(choices)}.')
    return choices[name]
