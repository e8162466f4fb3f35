"""The report's plots."""

import io
import warnings
from collections.abc import Callable
from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib import colormaps, rc_context
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from graphrec.report.captions import caption, plain
from graphrec.report.findings import GREY, PALETTE, Clusterings, Findings, colour_of

MEASURES = {
    "ndcg": "nDCG@10 ↑", "silhouette": "Silhouette ↑", "calinskiHarabasz": "Calinski-Harabasz ↑",
    "daviesBouldin": "Davies-Bouldin ↓", "mse": "MSE ↓", "dunn": "Dunn ↑", "similarity": "Similarity ↑",
    "seconds": "Seconds ↓",
}  # fmt: skip
MOST_NAMED_ROWS = 50
NARROW_INCHES = 3.8
"""A plot this wide fills a phone's screen with its 9-point text at about 11 pixels."""

_INK = "#2b3240"
_STYLE = {
    # A title with two dollar signs is not a formula.
    "text.parse_math": False, "text.usetex": False,
    "font.size": 9, "text.color": _INK, "axes.labelcolor": _INK, "xtick.color": _INK, "ytick.color": _INK,
    "axes.edgecolor": "#c5cad3", "axes.spines.top": False, "axes.spines.right": False,
    "axes.titlelocation": "left", "axes.titlesize": 10, "legend.frameon": False, "svg.hashsalt": "graphrec",
}  # fmt: skip
PLOT_MARK = "A plot of a graphrec report"
"""In each file's metadata, so that a later report knows which files it may replace."""


def draw_plots(
    findings: Findings, file_format: str, *, with_map: bool = True, narrow: bool = False
) -> dict[str, bytes]:
    """Each plot that the findings allow, by name, as the content of a PNG or SVG file."""
    drawers: dict[str, Callable[[], Figure]] = {}
    if findings.cards and with_map:
        drawers["map"] = lambda: _map(findings)
    if len(findings.cards) > 1:
        drawers["similarity"] = lambda: _heat_map(findings, narrow)
    if (sweep := findings.sweep) is not None:
        drawers["sweep"] = lambda: _sweep(sweep, findings.made_by.get("k"), narrow)
    if found := findings.clusterings:
        drawers["silhouette"] = lambda: _silhouettes(found, narrow)
        drawers["scatter"] = lambda: _scatter(found, narrow)
        drawers["comparison"] = lambda: _comparison(found, narrow)
    files = {}
    with rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for name, draw in drawers.items():
            content = io.BytesIO()
            draw().savefig(content, format=file_format, dpi=140, metadata={"Title": PLOT_MARK})
            files[name] = content.getvalue()
    return files


def _map(findings: Findings) -> Figure:
    circles, inches = findings.map["communities"], 12
    height = findings.map["height"] + 0.02 + 0.018 * -(-len(findings.families) // 2)
    figure = Figure((inches, inches * height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(height, 0))
    axes.set_axis_off()
    places, overlaps = [(circle["x"], circle["y"]) for circle in circles], findings.map["overlaps"]
    most = max((overlap["shared"] for overlap in overlaps), default=1)
    lines = [(places[overlap["source"] - 1], places[overlap["target"] - 1]) for overlap in overlaps]
    widths = [0.4 + 3 * overlap["shared"] / most for overlap in overlaps]
    axes.add_collection(LineCollection(lines, linewidths=widths, colors=GREY, alpha=0.45, zorder=0))
    discs = [Circle(place, circle["radius"]) for place, circle in zip(places, circles, strict=True)]
    axes.add_collection(
        PatchCollection(discs, facecolors=[colour_of(card["family"]) for card in findings.cards])
    )
    for circle, card in zip(circles, findings.cards, strict=True):
        words, points = caption(card, circle["radius"] * inches * 72, 7)
        axes.text(
            circle["x"], circle["y"], "\n".join(words), size=points, color="white", ha="center", va="center"
        )
    keys = [
        Patch(color=colour_of(family.number), label=_short(f"{family.number}  {family.label}", 85))
        for family in findings.families
    ]
    axes.legend(handles=keys, loc="lower center", ncols=2, handlelength=0.8)
    return figure


def _short(text: str, letters: int) -> str:
    return shorten(plain(text), letters, placeholder="…")


def _heat_map(findings: Findings, narrow: bool) -> Figure:
    """Family by family. Where there is no room to name each community, the families are numbered."""
    cards = [card for family in findings.families for card in family.cards]
    order = [card["community"] - 1 for card in cards]
    figure = Figure((NARROW_INCHES, 4) if narrow else (12, min(8, 4 + len(order) / 8)))
    left, bottom, width, height = (0.12, 0.18, 0.86, 0.8) if narrow else (0.32, 0.12, 0.66, 0.86)
    strip = figure.add_axes((left - 0.025, bottom, 0.02, height))
    strip.imshow(
        [[to_rgb(colour_of(card["family"]))] for card in cards], aspect="auto", interpolation="nearest"
    )
    axes = figure.add_axes((left, bottom, width, height))
    table = findings.similarity[np.ix_(order, order)]
    image = axes.imshow(table, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto", interpolation="nearest")
    key = figure.add_axes((left + 0.1, bottom - 0.045, width - 0.2, 0.015))
    figure.colorbar(image, key, orientation="horizontal", ticks=[-1, 0, 1], label="cosine between centroids")
    if narrow or len(cards) > MOST_NAMED_ROWS:
        numbers, first, counts = np.unique(
            [c["family"] for c in cards], return_index=True, return_counts=True
        )
        strip.set_yticks(first + (counts - 1) / 2, numbers)
    else:
        strip.set_yticks(range(len(cards)), [f"{_short(c['label'], 42)}  {c['community']}" for c in cards])
    strip.set_xticks([])
    strip.spines[:].set_visible(False)
    strip.tick_params(length=0)
    axes.set_axis_off()
    return figure


def _sweep(sweep: pd.DataFrame, chosen: int | None, narrow: bool) -> Figure:
    figure = Figure((NARROW_INCHES if narrow else 6, 4))
    counts, shares = figure.subplots(2, sharex=True)
    figure.subplots_adjust(0.14, 0.12, 0.98, 0.92, hspace=0.3)
    colours = [PALETTE[1] if k == chosen else PALETTE[0] for k in sweep["k"]]
    counts.bar_label(counts.bar(sweep["k"], sweep["communities"], color=colours))
    counts.set(title="Communities", yticks=[], ymargin=0.15)
    shares.plot(sweep["k"], sweep["coverage"], "o-", ms=4, color=PALETTE[0], label="in any")
    shares.plot(sweep["k"], sweep["largestShare"], "o-", ms=4, color=PALETTE[3], label="in the largest")
    shares.set(title="Share of users", xlabel="clique size k", xticks=sweep["k"], ylim=(-0.03, 1.06))
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    shares.legend()
    return figure


def _silhouettes(found: Clusterings, narrow: bool) -> Figure:
    figure = Figure((NARROW_INCHES if narrow else 6, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="clusters", ylabel="silhouette")
    for (method, scores), colour in zip(found.silhouettes.items(), PALETTE, strict=False):
        axes.plot(list(scores), list(scores.values()), "o-", ms=4, color=colour, label=method)
    axes.axvline(found.count, color=GREY, linestyle=":", zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    return figure


def _scatter(found: Clusterings, narrow: bool) -> Figure:
    centred = found.points - found.points.mean(axis=0)
    # The two main directions. A lone feature is spread out by a second that is only noise.
    flat = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    across, up = (*flat.T, np.random.default_rng(0).random(len(flat)))[:2]
    colours = np.array([*map(to_rgb, PALETTE), *colormaps["tab20b"](range(20))[:, :3]])
    figure = Figure((NARROW_INCHES, 7) if narrow else (12, 5.6))
    figure.subplots_adjust(0.01, 0.01, 0.99, 0.95, 0.06, 0.2)
    panels = figure.subplots(4, 2) if narrow else figure.subplots(2, 4)
    for axes, (method, labels) in zip(panels.flat, found.labels.items(), strict=False):
        axes.scatter(across, up, 7, colours[labels % len(colours)], alpha=0.75, linewidths=0, rasterized=True)
        axes.set_title(f"{method}: {labels.max() + 1}")
        axes.set_axis_off()
    return figure


def _comparison(found: Clusterings, narrow: bool) -> Figure:
    table = found.table
    figure = Figure((NARROW_INCHES, 13) if narrow else (12, 4.6))
    figure.subplots_adjust(0.46 if narrow else 0.15, 0.01, 0.99, 0.98 if narrow else 0.93, 0.08, 0.22)
    panels = figure.subplots(*((8, 1) if narrow else (2, 4)), squeeze=False)
    for axes, (measure, title) in zip(panels.flat, MEASURES.items(), strict=True):
        values = table[measure]
        best = values.min() if title.endswith("↓") else values.max()
        colours = np.where(values == best, PALETTE[1], PALETTE[0])
        bars = axes.barh(range(len(table)), values.fillna(0), color=colours)
        axes.bar_label(
            bars, ["" if np.isnan(v) else f"{v:.{3 if v < 10 else 0}f}" for v in values], padding=3
        )
        axes.set(
            title=title, xticks=[], yticks=[], xmargin=0.4 if narrow else 0.24, ylim=(len(table) - 0.4, -0.6)
        )
        axes.spines["bottom"].set_visible(False)
    for axes in panels[:, 0]:
        axes.set_yticks(range(len(table)), table["method"] + " (" + table["clusters"].astype(str) + ")")
    panels[0, 0].axvline(found.popular_ndcg, color=_INK, linestyle=":", linewidth=1)
    return figure
