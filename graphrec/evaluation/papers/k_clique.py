"""Vilakone et al., "An efficient movie recommendation algorithm based on improved k-clique"."""

from functools import partial
from itertools import chain, product

import pandas as pd
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from graphrec.algorithms.blocks import map_blocks
from graphrec.algorithms.network.profiles import find_profiles
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import InputError
from graphrec.evaluation.papers import k_clique_trial as trial
from graphrec.evaluation.papers.findings import Findings, bars
from graphrec.evaluation.papers.sources import Sources

LEAST_RATINGS = (20, 50, 100, 200)
FEWEST_USERS = 10
PAPERS_K = 11
AT_PAPERS_K = f"k-clique, k = {PAPERS_K}"
PLAIN = "plain k-clique, mean over k"
IMPROVED = "improved k-clique, best k on test"
PAPER = {
    AT_PAPERS_K: {5: 18.85, 15: 21.41},
    IMPROVED: {5: 18.85, 10: 20.37, 15: 21.41},
    trial.MAXIMAL: {5: 28.63, 10: 30.29, 15: 32.00},
    trial.KNN: {5: 19.69, 10: 22.44, 15: 24.09},
}
"""By list length. Its text gives figures only for users with 200 or more ratings."""

_CELL = ["leastRatings", "n"]


def run(sources: Sources, seed: int = 0, runs: int = 10) -> Findings:
    return experiment(sources.movielens("ml-100k")[0], seed, runs)


def experiment(ratings: Ratings, seed: int = 0, runs: int = 10) -> Findings:
    profiles = find_profiles(ratings.users)
    if profiles.table.empty:
        raise InputError("This paper needs users' age, gender and occupation. Give ml-100k or ml-1m.")
    population = trial.Population.of(ratings, profiles)
    levels = [least for least in LEAST_RATINGS if len(population.eligible(least)) >= FEWEST_USERS]
    if not levels:
        raise InputError(f"This paper needs {FEWEST_USERS} users with 20 ratings each. Give ml-100k.")
    cells = list(product(levels, range(runs)))
    with threadpool_limits(1):
        found = map_blocks(trial.run_trial, cells, population, seed)
        each_run = pd.DataFrame(chain(*tqdm(found, "Runs", len(cells), leave=False, disable=None)))
    fixed = each_run[each_run["method"] == trial.FIXED_K]
    fixed = fixed.assign(k=fixed["setting"].astype(int))
    grid = _means(fixed, [*_CELL, "k"])
    methods = _by_method(fixed, grid, each_run[each_run["method"] != trial.FIXED_K])
    shown = (methods["leastRatings"] == levels[-1]) | (methods[_CELL] == [levels[0], 5]).all(axis=1)
    return Findings(
        methods[shown].reset_index(drop=True),
        _verdicts(methods, levels),
        {"grid": grid, "methods": methods, "runs": each_run},
        {"miss-rate-by-k": partial(_plot_grid, grid, methods), "methods": partial(_plot_methods, methods)},
    )


def _means(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    figures = {"ours": ("missRate", "mean"), "deviation": ("missRate", "std"), "ndcg": ("ndcg", "mean")}
    return rows.groupby(keys, sort=False).agg(**figures).reset_index()


def _by_method(fixed: pd.DataFrame, grid: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    over_k = fixed.groupby([*_CELL, "run"], as_index=False)[["missRate", "ndcg"]].mean()
    parts = [
        grid[grid["k"] == PAPERS_K].assign(method=AT_PAPERS_K),
        _means(over_k, _CELL).assign(method=PLAIN),
        grid.loc[grid.groupby(_CELL)["ours"].idxmin()].assign(method=IMPROVED),
        _means(others, [*_CELL, "method"]),
    ]
    table = pd.concat(parts).sort_values(_CELL, ascending=[False, True], kind="stable", ignore_index=True)
    table["paper"] = [
        PAPER.get(row.method, {}).get(row.n) if row.leastRatings == 200 else None
        for row in table.itertuples()
    ]
    table = table.astype({"k": "Int64", "paper": float}).round({"ours": 2, "deviation": 2, "ndcg": 3})
    return table[["method", *_CELL, "k", "paper", "ours", "deviation", "ndcg"]]


def _verdicts(methods: pd.DataFrame, levels: list[int]) -> list[str]:
    lines = ["Figures are miss rates: the percentage of a list that the newcomer never rated, liked or not."]
    for least in dict.fromkeys((levels[-1], levels[0])):
        rows = methods[(methods[_CELL] == [least, 5]).all(axis=1)].set_index("method")
        miss, ndcg = rows["ours"], rows["ndcg"]
        lines.append(
            f"{least}+ ratings, N = 5: k = {PAPERS_K} misses {miss[AT_PAPERS_K]:.2f}%, and one list for all "
            f"by rating sum {miss[trial.RATING_SUM]:.2f}%. The activity model misses "
            f"{miss[trial.ACTIVITY_MODEL]:.2f}% with nDCG {ndcg[trial.ACTIVITY_MODEL]:.3f}; graphrec's "
            f"newcomer method {miss[trial.NEWCOMER]:.2f}% with nDCG {ndcg[trial.NEWCOMER]:.3f}."
        )
    return [
        *lines,
        "The measure rewards guessing how much a user rates, and the activity model is told that.",
    ]


def _plot_grid(grid: pd.DataFrame, methods: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(13, 4.5), layout="constrained")
    figure.suptitle("k-clique miss rate by k. Dotted: one list for everyone, by rating sum")
    for axes, (n, rows) in zip(figure.subplots(1, 3, sharey=True), grid.groupby("n"), strict=True):
        cells = methods[methods["n"] == n].set_index(["method", "leastRatings"])
        for least, line in rows.groupby("leastRatings"):
            (drawn,) = axes.plot(line["k"], line["ours"], marker=".", label=f"{least}+ ratings")
            axes.axhline(cells["ours"][trial.RATING_SUM, least], color=drawn.get_color(), linestyle=":")
        axes.plot(10 if n == 10 else PAPERS_K, PAPER[IMPROVED][n], "k*", label="paper's best (200+)")
        axes.set(title=f"N = {n}", xlabel="k", ylabel="Miss rate, %", xticks=trial.KS)
        axes.label_outer()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def _plot_methods(methods: pd.DataFrame) -> Figure:
    panels = {}
    for column, name in (("ours", "miss rate, %"), ("ndcg", "nDCG")):
        for least, rows in methods[methods["n"] == 5].set_index("method").groupby("leastRatings"):
            paper = rows["paper"] if column == "ours" else None
            panels[f"{least}+ ratings: {name}"] = pd.DataFrame({"ours": rows[column], "paper": paper})
    return bars(panels, "Lists of 5 for newcomers", columns=len(panels) // 2)
