"""Compares the clustering methods: how clean their clusters are, and how good the lists that they give."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd
from tqdm import tqdm

from graphrec.algorithms.clusters.clustering import METHODS, cluster
from graphrec.algorithms.clusters.features import FeatureChoice
from graphrec.algorithms.clusters.validity import validity
from graphrec.algorithms.groups.community import community_hops
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.popularity import popular_hops
from graphrec.algorithms.ratings import Ratings
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.splits import random_split


@dataclass(frozen=True)
class Contest:
    """A fifth of each user's ratings is held out. Features, clusters and lists all come from the rest."""

    exam: Exam
    features: pd.DataFrame
    seed: int

    @classmethod
    def of(cls, ratings: Ratings, choice: FeatureChoice) -> Contest:
        exam = Exam.of(random_split(ratings, seed=choice.seed))
        return cls(exam, choice.of(exam.train), choice.seed)

    def compare(
        self, count: int | Literal["auto"] = "auto", methods: Sequence[str] = METHODS
    ) -> tuple[pd.DataFrame, list[Grouping]]:
        """A row for each method, and its clusters. `seconds` is the fit, with the search for a count."""
        # Loaded now, so that the first method's time does not include it.
        import graphrec.algorithms.clusters.clusterers  # noqa: F401

        rows, groupings = [], []
        for method in tqdm(methods, "Clustering", leave=False, disable=None):
            start = time.perf_counter()
            grouping = cluster(self.features, method, count, seed=self.seed)
            seconds = round(time.perf_counter() - start, 2)
            ndcg = self.exam.ndcg(community_hops(grouping, self.exam.train))
            found = {"method": method, "clusters": grouping.members.shape[1]}
            rows.append(found | validity(grouping, self.seed) | {"seconds": seconds, "ndcg": ndcg})
            groupings.append(grouping)
        return pd.DataFrame(rows), groupings

    def popular_ndcg(self) -> float:
        """What a grouping has to beat."""
        return self.exam.ndcg(popular_hops(self.exam.train))
