"""The questions that one split asks of every method."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.popularity import listed_copies, on_listed_copies, prior, rating_counts
from graphrec.algorithms.ranking import Lists, rank
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import InputError
from graphrec.evaluation import metrics
from graphrec.evaluation.metrics import Estimate
from graphrec.evaluation.splits import Split


class NoLikesError(InputError):
    """Nobody can be scored. A replay skips such a period."""

    def __init__(self) -> None:
        super().__init__(
            "The test part has no rating of 4 stars or more, so no list can be right. "
            "Hold back more, or load more ratings."
        )


@dataclass(frozen=True)
class Exam:
    """What every method is asked on a split: the users with a like in the test part, a row each.

    A movie that is listed twice counts as its listed copy. One seen in training is never relevant.
    Liked movies that are not in the catalogue have further columns of `relevant`, which no list can reach.
    """

    train: Ratings
    users: NDArray
    seen: csr_array
    relevant: csr_array
    allowed: NDArray[np.bool_]
    copies: NDArray
    period: int

    @classmethod
    def of(cls, split: Split) -> Self:
        if not split.train.stars.nnz:
            raise InputError("The split leaves no ratings to train on. Hold back less, or load more ratings.")
        copies = listed_copies(split.train)
        seen = on_listed_copies(split.train.stars, copies)
        relevant = on_listed_copies(split.test.likes, copies) > seen
        if split.uncatalogued:
            relevant = hstack([relevant, split.uncatalogued.likes > 0], "csr")
        users = np.flatnonzero(np.diff(relevant.indptr))
        if not len(users):
            raise NoLikesError
        allowed = copies == np.arange(len(copies))
        return cls(split.train, users, seen[users], relevant[users], allowed, copies, split.period)

    @property
    def user_ids(self) -> pd.Index:
        return self.train.users.index[self.users]

    def asked(self, hops: Hops) -> Hops:
        """A method's hops for the examined users alone."""
        weights = np.full(hops.first.shape[0], hops.prior_weight)
        affinities = hops.affinities and hops.affinities._replace(people=hops.affinities.people[self.users])
        return replace(
            hops, first=hops.first[self.users], prior_weight=weights[self.users], affinities=affinities
        )

    def lists(self, hops: Hops, n: int) -> Lists:
        n = min(n, len(self.allowed))
        return rank(self.asked(hops), prior(self.train), self.seen, n, allowed=self.allowed)

    def ndcg(self, hops: Hops) -> float:
        """A method's nDCG@10, for comparisons that need no other figure."""
        return float(metrics.accuracy_by_user(self.lists(hops, 10).movies, self.relevant)["ndcg"].mean())

    def measure(self, listed: NDArray) -> dict[str, Estimate]:
        """Every list metric of users x places of movies."""
        by_user = metrics.accuracy_by_user(listed, self.relevant)
        return {metric: metrics.share(values) for metric, values in by_user.items()} | self.breadth(listed)

    def breadth(self, listed: NDArray) -> dict[str, Estimate]:
        """The metrics that need no test ratings."""
        users = int(np.count_nonzero(np.diff(self.train.stars.indptr)))
        return {
            "coverage": metrics.coverage(listed, int(self.allowed.sum())),
            "novelty": metrics.novelty(listed, rating_counts(self.train), users),
        }
