"""Draws the result of `evaluate`."""

import pandas as pd
from matplotlib.figure import Figure

TITLES = {
    "ndcg": "nDCG",
    "precision": "Precision",
    "recall": "Recall",
    "map": "MAP",
    "hit_rate": "Hit rate",
    "coverage": "Catalogue coverage",
    "novelty": "Novelty (bits)",
}
STAR_METRICS = ["rmse", "mae"]


def plot_evaluation(results: pd.DataFrame, title: str = "") -> Figure:
    """One panel a metric, with a bar and its 95% interval for each method. Save it with `savefig`."""
    of_stars = results["metric"].isin(STAR_METRICS)
    panels = {
        TITLES.get(metric, metric): rows.set_index("method")
        for metric, rows in results[~of_stars].groupby("metric", sort=False)
    }
    if of_stars.any():
        panels["Error in predicted stars"] = results[of_stars].set_index("metric").rename(str.upper)
    colours = {method: f"C{number}" for number, method in enumerate(results["method"].unique())}
    lines = -(-len(panels) // 4)
    figure = Figure(figsize=(14, 0.5 + lines * (0.9 + 0.3 * len(colours))), layout="constrained")
    figure.suptitle(title, parse_math=False)
    figure.supxlabel("Lines show 95% confidence intervals over users.", fontsize="small")
    for place, (name, rows) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(lines, 4, place)
        bars = axes.barh(
            rows.index,
            rows["value"],
            xerr=[(rows["value"] - rows["low"]).fillna(0), (rows["high"] - rows["value"]).fillna(0)],
            color=[colours.get(label, "0.6") for label in rows.index],
        )
        axes.bar_label(bars, fmt="%.3f", padding=3, fontsize="small")
        axes.set_title(name, loc="left")
        axes.invert_yaxis()
        axes.margins(x=0.22)
        axes.spines[["top", "right"]].set_visible(False)
    return figure
