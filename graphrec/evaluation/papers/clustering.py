"""Putri, Leu and Seda 2020, "Design of an Unsupervised Machine Learning-Based Movie Recommender System"."""

import logging
import warnings
from functools import partial

import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from graphrec.algorithms.blocks import map_blocks
from graphrec.algorithms.clusters.features import FeatureChoice
from graphrec.algorithms.ratings import Ratings
from graphrec.evaluation.papers import clustering_figures as paper
from graphrec.evaluation.papers.clustering_plots import plot_clusters, plot_errors, plot_silhouettes
from graphrec.evaluation.papers.clustering_trial import Outcome, Subjects, run_method
from graphrec.evaluation.papers.findings import Findings, bars
from graphrec.evaluation.papers.sources import Sources

HIGHER_IS_BETTER = {
    "silhouette": True,
    "calinskiHarabasz": True,
    "daviesBouldin": False,
    "dunn": True,
    "mse": False,
    "similarity": True,
    "ndcg": True,
}
_ONLY_IN_FILES = ["support", "confidence"]

log = logging.getLogger("graphrec")


def run(sources: Sources, seed: int = 0) -> Findings:
    ratings, dataset = sources.movielens("ml-latest-small")
    return experiment(ratings, dataset.tags, seed)


def experiment(ratings: Ratings, tags: pd.DataFrame, seed: int = 0) -> Findings:
    subjects = _subjects(ratings, tags, seed)
    cells = [(on, method) for on in subjects for method in paper.METHODS]
    # Thread limits and warning filters belong to the whole process. Set here once, they cannot be undone by
    # one thread while another still needs them.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        found = map_blocks(run_method, cells, subjects, seed)
        outcomes = list(tqdm(found, "Clustering", len(cells), leave=False, disable=None))
    tables = {name: pd.concat(x.tables[name] for x in outcomes) for name in outcomes[0].tables}
    figures = _beside_paper(outcomes)
    ranks = _ranks(tables["equal-counts"])
    shown = figures["paper"].notna() & ~figures["measure"].isin(_ONLY_IN_FILES)
    plots = {}
    for on in subjects:
        own, features = [x for x in outcomes if x.on == on], subjects[on].features
        plots[f"clusters-{on}"] = partial(plot_clusters, own, features)
        plots[f"errors-{on}"] = partial(plot_errors, tables["clusters"].query("on == @on"), on)
        plots[f"silhouettes-{on}"] = partial(plot_silhouettes, tables["silhouettes"].query("on == @on"), on)
        panels = _panels(figures[figures["on"] == on], tables["equal-counts"].query("on == @on"))
        plots[f"measures-{on}"] = partial(bars, panels, f"Clusters on {on}", 4)
    return Findings(
        figures[shown].reset_index(drop=True),
        _verdicts(subjects, tables["equal-counts"], ranks),
        tables | {"figures": figures, "ranks": ranks},
        plots,
    )


def _subjects(ratings: Ratings, tags: pd.DataFrame, seed: int) -> dict[str, Subjects]:
    if tags.empty:
        log.info("These ratings have no tags, so only genres are used. ml-latest-small has both.")
    kinds = ("genres",) if tags.empty else ("genres", "tags")
    return {on: Subjects.of(ratings, FeatureChoice(on, seed=seed, tags=tags)) for on in kinds}


def _beside_paper(outcomes: list[Outcome]) -> pd.DataFrame:
    rows = [
        (measure, x.on, x.method, clusters, paper.figure(measure, x.on, x.method, asked), round(value, 3))
        for x in outcomes
        for measure, asked, clusters, value in x.figures
    ]
    table = pd.DataFrame(rows, columns=["measure", "on", "method", "clusters", "paper", "ours"])
    order = {measure: place for place, measure in enumerate(table["measure"].unique())}
    return table.sort_values("measure", key=lambda names: names.map(order), kind="stable")


def _ranks(equal: pd.DataFrame) -> pd.DataFrame:
    """Each method's place on each measure, 1 for the best, among those that can be held to the count."""
    equal = equal[equal["method"].isin(paper.TAKE_A_COUNT)].set_index(["on", "method"])
    signs = pd.Series(HIGHER_IS_BETTER).map({True: -1, False: 1})
    ranks = (equal[signs.index] * signs).groupby("on").rank(na_option="bottom")
    return ranks.assign(mean=ranks.mean(axis=1).round(2)).reset_index()


def _verdicts(subjects: dict[str, Subjects], equal: pd.DataFrame, ranks: pd.DataFrame) -> list[str]:
    lines = []
    for on, found in subjects.items():
        places = ranks[ranks["on"] == on].set_index("method")
        means, ndcg = places["mean"].sort_values(kind="stable"), equal[equal["on"] == on]["ndcg"]
        wins = [measure for measure in HIGHER_IS_BETTER if places[measure]["birch"] == 1]
        lines += [
            f"On {on} ({len(found.features)} users, {paper.EQUAL_COUNT[on]} clusters), the verdict that "
            f"Birch is best {'holds' if means['birch'] == means.min() else 'does not hold'}. It is first on "
            f"{', '.join(wins) or 'no measure'}. Mean ranks: "
            f"{', '.join(f'{method} {rank:.1f}' for method, rank in means.items())}.",
            f"Lists from a user's own cluster have nDCG@10 {ndcg.min():.3f} to {ndcg.max():.3f}, against "
            f"{found.unclustered_ndcg():.3f} with no clusters and {found.popular_ndcg():.3f} for popularity.",
        ]
    return lines


def _panels(figures: pd.DataFrame, equal: pd.DataFrame) -> dict[str, pd.DataFrame]:
    measures = [
        "silhouette",
        "calinskiHarabasz",
        "daviesBouldin",
        "dunn",
        "worst mse",
        "lift",
        "milliseconds",
    ]
    panels = {name: figures[figures["measure"] == name].set_index("method") for name in measures}
    return panels | {"nDCG@10 on held-out ratings": equal.set_index("method")["ndcg"].to_frame("ours")}
