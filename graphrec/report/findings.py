"""Everything that a report shows."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from numpy.typing import NDArray

PALETTE = (
    "#3d7ab8", "#e8833a", "#3f9e6b", "#d1495b", "#8a6bbe", "#d9a91a",
    "#2aa7b3", "#d673ab", "#93694b", "#8aa832", "#34497f", "#8f2d56",
)  # fmt: skip
GREY = "#939aa6"


@dataclass(frozen=True)
class Clusterings:
    """The clustering methods side by side. `points` are some users' features, and `labels` their clusters."""

    on: str
    count: int
    table: pd.DataFrame
    popular_ndcg: float
    silhouettes: dict[str, dict[int, float]]
    points: NDArray
    labels: dict[str, NDArray]


@dataclass(frozen=True)
class Findings:
    """`map` and `cards` are as the API gives them, each card with its `rules`.

    `left_out` says why the `sweep` or the `clusterings` are missing.
    """

    source: str
    counts: dict[str, int]
    made_by: dict[str, Any]
    map: dict[str, Any]
    cards: list[dict[str, Any]]
    similarity: NDArray
    rules: pd.DataFrame
    sweep: pd.DataFrame | None
    clusterings: Clusterings | None
    left_out: list[str] = field(default_factory=list)

    @cached_property
    def legend(self) -> dict[str, str]:
        """A colour for each dominant genre, those with the most members first. The rarest share grey."""
        members: Counter[str] = Counter()
        for card in self.cards:
            if card["genre"] is not None:
                members[card["genre"]] += card["size"]
        legend = dict(zip(dict(members.most_common()), PALETTE, strict=False))
        return legend | ({"other": GREY} if any(card["genre"] not in legend for card in self.cards) else {})

    def colour(self, community: dict[str, Any]) -> str:
        return self.legend.get(community["genre"], GREY)
