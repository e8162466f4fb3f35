"""What an experiment returns, how that is saved, and the plot that the papers share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from graphrec_loader.tables.cells import escape_cell


@dataclass(frozen=True)
class Findings:
    """`summary` has the columns `paper` and `ours`. `verdicts` are sentences worked out from the results."""

    summary: pd.DataFrame
    verdicts: list[str]
    tables: dict[str, pd.DataFrame]
    plots: Mapping[str, Callable[[], Figure]]

    def save(self, folder: Path) -> None:
        for name, table in {"summary": self.summary, **self.tables}.items():
            cells = table.astype(object).map(
                lambda cell: escape_cell(cell) if isinstance(cell, str) else cell
            )
            cells.to_csv(folder / f"{name}.csv", index=False)
        (folder / "verdicts.txt").write_text("\n".join(self.verdicts) + "\n", encoding="utf-8")
        for name, draw in self.plots.items():
            draw().savefig(folder / f"{name}.png", dpi=100)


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
