"""What an experiment returns, and how it is saved."""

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
