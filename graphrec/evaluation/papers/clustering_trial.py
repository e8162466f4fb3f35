"""Everything that the clustering paper measures of one method on one set of features."""

import time
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.clusters.clustering import cluster, silhouette_by_count
from graphrec.algorithms.clusters.features import FeatureChoice
from graphrec.algorithms.clusters.validity import validity
from graphrec.algorithms.groups.centres import centroids, sizes
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.groups.rules import association_rules
from graphrec.algorithms.hops import Hops
from graphrec.algorithms.network.between_groups import community_graph
from graphrec.algorithms.network.centrality import centralities
from graphrec.algorithms.network.neighbours import neighbour_hops
from graphrec.algorithms.network.within import neighbours_within
from graphrec.algorithms.popularity import popular_hops
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.vectors import squared_lengths
from graphrec.errors import InputError
from graphrec.evaluation.compare import Exam
from graphrec.evaluation.papers import clustering_figures as paper
from graphrec.evaluation.papers.shared import everyone
from graphrec.evaluation.splits import Split, random_split

COOL, WARM = 3.2, 2.5
"""A user is kept if their mean for one of the first two features is under COOL, and the other over WARM."""

RULE_MOVIES, RULES_KEPT, LEAST_SUPPORT = 100, 5, 0.1
LINKS = 10
FEWEST_USERS = 20
Count = int | Literal["auto"]


@dataclass(frozen=True)
class Subjects:
    """`features` come from all ratings, as in the paper. `trained` come from the exam's training part."""

    ratings: Ratings
    features: pd.DataFrame
    exam: Exam
    trained: NDArray

    @classmethod
    def of(cls, ratings: Ratings, choice: FeatureChoice) -> Subjects:
        features, split = choice.of(ratings), random_split(ratings, seed=choice.seed)
        trained = choice.of(split.train)
        if (
            features.shape[1] < 3
            or min(len(x[_prefers_one(x)].drop_duplicates()) for x in (features, trained)) < FEWEST_USERS
        ):
            raise InputError(
                f"This paper needs three {choice.on}, and {FEWEST_USERS} users who prefer one of the first "
                "two. Give ml-latest-small."
            )
        kept = _prefers_one(trained)
        exam = Exam.of(Split(split.train, split.test.only(kept[split.test.rows])))
        return cls(ratings, features[_prefers_one(features)], exam, trained.to_numpy() * kept[:, None])

    def ndcg(self, grouping: Grouping) -> float:
        """Of lists from the Euclidean-nearest users in one's own cluster."""
        similar = neighbours_within(grouping, self.trained, "euclidean")
        return self._ndcg(neighbour_hops(similar, self.exam.train))

    def unclustered_ndcg(self) -> float:
        return self.ndcg(everyone(len(self.trained)))

    def popular_ndcg(self) -> float:
        return self._ndcg(popular_hops(self.exam.train))

    def _ndcg(self, hops: Hops) -> float:
        return round(self.exam.ndcg(hops), 4)


@dataclass(frozen=True)
class Outcome:
    """`figures` are rows of measure, count asked for, count found and value."""

    on: str
    method: str
    labels: NDArray
    figures: list[tuple[str, Count, int, float]]
    tables: dict[str, pd.DataFrame]


@dataclass(frozen=True)
class _Fit:
    grouping: Grouping
    validity: dict[str, float]

    @property
    def count(self) -> int:
        return self.grouping.members.shape[1]


def run_method(cell: tuple[str, str], subjects: dict[str, Subjects], seed: int) -> Outcome:
    """The paper takes each figure at a count of its own. `equal-counts` compares the methods at one."""
    on, method = cell
    users, takes_a_count = subjects[on], method in paper.TAKE_A_COUNT

    @cache
    def fit(asked: Count) -> _Fit:
        grouping = cluster(users.features, method, asked, seed=seed)
        return _Fit(grouping, validity(grouping, seed))

    own: Count = paper.COUNTS[on].get(method) or "auto"
    main = fit(own)
    clusters, rules = _clusters(main.grouping), _rules(main.grouping, users)
    values = _headline_figures(main, clusters, rules)
    start = time.thread_time()
    cluster(users.features, method, main.count if takes_a_count else "auto", seed=seed)
    values["milliseconds"] = round(1000 * (time.thread_time() - start))
    figures = [(name, own, main.count, value) for name, value in values.items()]
    others: list[tuple[str, Count]] = [("dunn", "auto" if own == "auto" else paper.DUNN_COUNT)]
    others += [("similarity", x) for x in (paper.BIRCH_SIMILARITY[on] if method == "birch" else [own])]
    figures += [(name, asked, fit(asked).count, fit(asked).validity[name]) for name, asked in others]

    equal: Count = paper.EQUAL_COUNT[on] if takes_a_count else "auto"
    ndcg = users.ndcg(cluster(users.trained, method, equal, seed=seed))
    silhouettes = silhouette_by_count(users.features, method, seed=seed)
    tables = {
        "clusters": clusters,
        "rules": rules,
        "equal-counts": pd.DataFrame([{"clusters": fit(equal).count, **fit(equal).validity, "ndcg": ndcg}]),
        "silhouettes": pd.DataFrame(silhouettes.items(), columns=["clusters", "silhouette"]),
    }
    named = {name: x.assign(on=on, method=method)[["on", "method", *x]] for name, x in tables.items()}
    return Outcome(on, method, main.grouping.members.indices, figures, named)


def _headline_figures(fit: _Fit, clusters: pd.DataFrame, rules: pd.DataFrame) -> dict[str, float]:
    """Support, confidence and lift are those of the largest cluster's strongest rule; NaN if it has none."""
    values = {name: fit.validity[name] for name in ("silhouette", "calinskiHarabasz", "daviesBouldin")}
    values["worst mse"] = clusters["mse"].max()
    values |= {f"highest {name}": clusters[name].max() for name in ("degree", "closeness", "betweenness")}
    strongest = rules.query("cluster == 1").head(1)
    return values | strongest[["support", "confidence", "lift"]].max().to_dict()


def _prefers_one(features: pd.DataFrame) -> NDArray[np.bool_]:
    first, second = features.iloc[:, 0], features.iloc[:, 1]
    return (((first < COOL) & (second > WARM)) | ((second < COOL) & (first > WARM))).to_numpy()


def _clusters(grouping: Grouping) -> pd.DataFrame:
    """Each cluster's error, and its centralities. Two clusters are linked if they hold near users."""
    points, labels, size = np.asarray(grouping.features), grouping.members.indices, sizes(grouping)
    errors = squared_lengths(points - centroids(grouping)[labels])
    near = neighbours_within(everyone(len(points)), points, "euclidean", LINKS)
    central = centralities(community_graph(grouping, near))
    return pd.DataFrame(
        {
            "cluster": np.arange(1, len(size) + 1),
            "size": size,
            "mse": np.bincount(labels, errors) / size,
            "degree": central.degree,
            "closeness": central.closeness,
            "betweenness": central.betweenness,
        }
    )


def _rules(grouping: Grouping, subjects: Subjects) -> pd.DataFrame:
    """Each cluster's strongest rules between two of its most liked movies, that two or more users support."""
    ratings, rows = subjects.ratings, []
    likes = ratings.likes[ratings.users.index.get_indexer(subjects.features.index)]
    for number, size in enumerate(sizes(grouping)):
        own = likes[grouping.members.indices == number]
        movies = np.argsort(-own.sum(axis=0), kind="stable")[:RULE_MOVIES]
        titles = ratings.movies["title"].to_numpy()[movies]
        if size > 1:
            rules = association_rules(csr_array(own[:, movies]), max(LEAST_SUPPORT, 2 / size), max_length=2)
            best = rules.head(RULES_KEPT).itertuples(index=False)
            rows += [(number + 1, titles[given[0]], titles[then], *rest) for given, then, *rest in best]
    return pd.DataFrame(rows, columns=["cluster", "liked", "alsoLiked", "support", "confidence", "lift"])
