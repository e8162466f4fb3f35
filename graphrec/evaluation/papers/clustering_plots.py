"""The clustering paper's plots."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from graphrec.evaluation.papers.clustering_trial import Outcome


def plot_clusters(outcomes: list[Outcome], features: pd.DataFrame) -> Figure:
    across, up, third = features.columns
    figure = Figure(figsize=(14, 7), layout="constrained")
    figure.suptitle(f"Each user's mean ratings. A larger dot rates {third} higher", parse_math=False)
    figure.supxlabel(across, parse_math=False)
    figure.supylabel(up, parse_math=False)
    for place, outcome in enumerate(outcomes, 1):
        axes = figure.add_subplot(2, 4, place, title=f"{outcome.method}: {outcome.labels.max() + 1} clusters")
        # tab20 pairs a dark and a light shade, so the dark ones are used first.
        colours = (2 * outcome.labels + outcome.labels // 10) % 20
        axes.scatter(
            features[across], features[up], 2 * features[third] ** 2, colours, cmap="tab20", vmin=0, vmax=19
        )
    return figure


def plot_errors(clusters: pd.DataFrame, on: str) -> Figure:
    figure = Figure(figsize=(14, 5), layout="constrained")
    figure.suptitle(f"Mean squared error of each cluster, on {on}")
    figure.supxlabel("Cluster, largest first")
    for place, (method, rows) in enumerate(clusters.groupby("method", sort=False), 1):
        axes = figure.add_subplot(2, 4, place, title=method, ylim=(0, 1.05 * clusters["mse"].max() or 1))
        axes.bar(rows["cluster"], rows["mse"])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def plot_silhouettes(silhouettes: pd.DataFrame, on: str) -> Figure:
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    axes = figure.add_subplot(title=f"Silhouette by count, on {on}", xlabel="Clusters", ylabel="Silhouette")
    for method, rows in silhouettes.groupby("method", sort=False):
        axes.plot(rows["clusters"], rows["silhouette"], marker="o", markersize=4, label=method)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside right upper")
    return figure
