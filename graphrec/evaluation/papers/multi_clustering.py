"""The paper "Implementation of a Collaborative Recommendation System Based on Multi-Clustering"."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn import metrics

from graphrec.algorithms.blocks import map_blocks
from graphrec.algorithms.clusters.clustering import cluster
from graphrec.algorithms.clusters.factors import factor_features
from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.groups.centres import sizes
from graphrec.algorithms.groups.community import dominant_genres, labels
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.network.between_groups import group_similarity
from graphrec.algorithms.network.within import MEASURES
from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.stars import fit_stars
from graphrec.errors import InputError
from graphrec.evaluation.papers.findings import Findings, bars
from graphrec.evaluation.papers.multi_clustering_lists import facet_lists, group_predictions
from graphrec.evaluation.papers.shared import everyone, join
from graphrec.evaluation.papers.sources import Sources
from graphrec.evaluation.splits import Split, random_split
from graphrec_loader.formats.tmdb import read_tmdb

GROUPS = 18
CLUSTERERS = ("gaussian-mixture", "kmeans")
LIKE_ABOVE = 3.0
PIPELINE, UNGROUPED = "gaussian-mixture, pearson", "no groups, pearson"
ALWAYS, PREDICT = 'always "like"', "graphrec predict"
PAPER = {"accuracy": 0.8831, "precision": 0.8954, "recall": 0.8525, "f1": 0.8734, "auc": 0.9218}
"""Its F1 is not printed, but follows from its precision and recall."""


def run(sources: Sources, seed: int = 0) -> Findings:
    tmdb = sources.tmdb()
    ratings, traits, joined = join(sources.movielens("ml-latest-small")[1], read_tmdb(tmdb))
    findings = experiment(ratings, traits, seed)
    findings.verdicts.insert(0, joined)
    return findings


def experiment(ratings: Ratings, traits: Traits, seed: int = 0) -> Findings:
    split = random_split(ratings, seed=seed)
    train, test = split.train, split.test
    liked = test.stars.data > LIKE_ABOVE
    if len(ratings.users) < 2 * GROUPS or liked.all() or not liked.any():
        raise InputError(
            f"This paper needs {2 * GROUPS} users, with likes and dislikes. Give ml-latest-small."
        )
    factors = factor_features(train, seed=seed)
    groupings = {name: cluster(factors, name, GROUPS, seed=seed) for name in CLUSTERERS}
    groupings["no groups"] = everyone(len(train.users))
    cells = [*product(CLUSTERERS, MEASURES), ("no groups", "pearson")]
    predicted = dict(zip(map(", ".join, cells), map_blocks(_predict, cells, groupings, split), strict=True))
    predicted[ALWAYS] = np.full(len(liked), 5.0)
    predicted[PREDICT] = fit_stars(train, seed).predict_many(train.stars, test.rows, test.stars.indices)
    scores = pd.DataFrame({name: _like_or_not(liked, stars) for name, stars in predicted.items()}).T.round(4)

    grouping = groupings[CLUSTERERS[0]]
    similarity = group_similarity(grouping)
    groups = _groups(grouping, similarity, train)
    lists, list_scores = facet_lists(split, traits, group_predictions(grouping, train, "pearson"))
    shown = [PIPELINE, UNGROUPED, ALWAYS, PREDICT]
    rows: list[tuple] = [("groups", PIPELINE, GROUPS, len(groups))]
    rows += [
        (measure, name, figure if name == PIPELINE else None, scores[measure][name])
        for (measure, figure), name in product(PAPER.items(), shown)
    ]
    rows += [("ndcg of the top 10", name, None, ndcg) for name, ndcg in list_scores["ndcg"].items()]
    panels = {
        x: pd.DataFrame({"ours": scores[x], "paper": {PIPELINE: PAPER[x]}}, scores.index) for x in PAPER
    }
    return Findings(
        pd.DataFrame(rows, columns=["measure", "method", "paper", "ours"]),
        _verdicts(scores, lists, train),
        {
            "groups": groups,
            "group-similarity": pd.DataFrame(
                similarity.round(4), groups["group"], groups["group"].to_numpy()
            ).reset_index(),
            "like-or-not": scores.reset_index(names="method"),
            "top-10": lists,
            "top-10-accuracy": list_scores.reset_index(names="method"),
        },
        {
            "group-similarity": partial(_plot_similarity, similarity, groups),
            "like-or-not": partial(bars, panels, "Is a held-out rating above 3?", len(PAPER)),
            "roc": partial(_plot_roc, liked, {name: predicted[name] for name in shown}),
        },
    )


def _predict(cell: tuple[str, str], groupings: dict[str, Grouping], split: Split) -> NDArray:
    stars = group_predictions(groupings[cell[0]], split.train, cell[1])
    return stars[split.test.rows, split.test.stars.indices]


def _like_or_not(liked: NDArray, stars: NDArray) -> dict[str, float]:
    guessed = stars > LIKE_ABOVE
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        liked, guessed, average="binary", zero_division=0
    )
    figures = ((guessed == liked).mean(), precision, recall, f1, metrics.roc_auc_score(liked, stars))
    return dict(zip(PAPER, figures, strict=True))


def _groups(grouping: Grouping, similarity: NDArray, train: Ratings) -> pd.DataFrame:
    others = similarity - 3 * np.eye(len(similarity))
    return pd.DataFrame(
        {
            "group": np.arange(1, len(similarity) + 1),
            "size": sizes(grouping),
            "genre": dominant_genres(grouping, train),
            "label": labels(grouping, train),
            "nearestGroup": others.argmax(axis=1) + 1,
            "similarity": others.max(axis=1).round(4),
        }
    )


def _verdicts(scores: pd.DataFrame, lists: pd.DataFrame, train: Ratings) -> list[str]:
    accuracy = scores["accuracy"]
    variants = accuracy.drop([UNGROUPED, ALWAYS, PREDICT])
    reached = variants.max() >= PAPER["accuracy"]
    user = train.users.index[np.argsort(np.diff(train.stars.indptr), kind="stable")[len(train.users) // 2]]
    own = lists[lists["userId"] == user].groupby("facet", sort=False)["title"]
    return [
        *(
            f"Top 10 by {facet} for user {user}, of median activity: {'; '.join(titles)}."
            for facet, titles in own
        ),
        f"The paper's accuracy of {PAPER['accuracy']} is {'' if reached else 'not '}"
        f"reached: its {len(variants)} variants score {variants.min():.4f} to {variants.max():.4f}, against "
        f"{accuracy[ALWAYS]:.4f} for {ALWAYS} and {accuracy[PREDICT]:.4f} for {PREDICT}.",
    ]


def _plot_similarity(similarity: NDArray, groups: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 7), layout="constrained")
    axes = figure.add_subplot(title="Cosine between the groups' centroids")
    figure.colorbar(axes.imshow(similarity, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto"), shrink=0.8)
    names = [f"{row.genre} ({row.size} users)  {row.group}" for row in groups.itertuples()]
    axes.set_yticks(range(len(groups)), names, parse_math=False)
    axes.set_xticks(range(len(groups)), groups["group"])
    return figure


def _plot_roc(liked: NDArray, predicted: dict[str, NDArray]) -> Figure:
    figure = Figure(figsize=(6.5, 6), layout="constrained")
    axes = figure.add_subplot(title="Held-out ratings above 3", xlabel="False positive rate", ylabel="Recall")
    for name, stars in predicted.items():
        label = f"{name}: AUC {metrics.roc_auc_score(liked, stars):.3f}"
        axes.plot(*metrics.roc_curve(liked, stars)[:2], label=label)
    axes.axhline(
        PAPER["recall"], color="crimson", linestyle=":", label=f"paper's recall, at AUC {PAPER['auc']}"
    )
    axes.legend(loc="lower right")
    return figure
