"""The kinds of plot that several papers share."""

import pandas as pd
from matplotlib.figure import Figure


def bars(panels: dict[str, pd.DataFrame], title: str, columns: int) -> Figure:
    """A panel of bars for each frame's `ours`, with a mark at its `paper`. All frames have one index."""
    lines, labels = -(-len(panels) // columns), next(iter(panels.values())).index
    size = (2.5 + 3 * columns, 0.7 + lines * (0.8 + 0.26 * len(labels)))
    figure = Figure(figsize=size, layout="constrained")
    figure.suptitle(title)
    for place, (name, rows) in enumerate(panels.items()):
        axes = figure.add_subplot(lines, columns, place + 1)
        rows = rows.reindex(index=labels, columns=["ours", "paper"]).astype(float)
        drawn = axes.barh(labels, rows["ours"].fillna(0), color="#9ec5e8")
        axes.bar_label(
            drawn, [f"{x:.3g}" if pd.notna(x) else "" for x in rows["ours"]], padding=3, fontsize=8
        )
        if rows["paper"].notna().any():
            axes.plot(rows["paper"], [row - 0.4 for row in range(len(labels))], "v", color="crimson")
            figure.supxlabel("Red marks are the paper's figures.", fontsize="small")
        axes.set_title(name, loc="left", fontsize="medium")
        axes.set_ylim(len(labels) - 0.4, -0.8)
        axes.margins(x=0.2)
        axes.locator_params(axis="x", nbins=5)
        axes.tick_params(labelleft=place % columns == 0)
        axes.spines[["top", "right"]].set_visible(False)
    return figure
