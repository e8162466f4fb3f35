"""Everything that a report shows."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import pandas as pd
from numpy.typing import NDArray

PALETTE = (
    "#3d7ab8", "#d06a1f", "#338a5b", "#d1495b", "#8a6bbe", "#a8820c",
    "#1f8f9b", "#c2569a", "#93694b", "#8aa832", "#34497f", "#8f2d56",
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
class Family:
    """A broad taste. `cards` are for those of its `communities` that the map has room for.

    Each of the `movies` that set it apart has the `share` of members and of `others` who liked it. In a
    clustering on genres or tags, `stars` has the members' `mean` rating of each, and the `overall` one.
    """

    number: int
    label: str
    size: int
    communities: int
    cards: list[dict[str, Any]]
    movies: list[dict[str, Any]]
    stars: list[dict[str, Any]]


@dataclass(frozen=True)
class Findings:
    """`map` and `cards` are as the API gives them.

    Each card also has its `rules`, its `stars`, and the ids of its `members` and of the users to whom it is
    `closest`. `most_shared` is the two families with the most users in common, and how many those are.
    `left_out` says why the `sweep` or the `clusterings` are missing.
    """

    source: str
    made_at: datetime
    is_stale: bool
    counts: dict[str, int]
    made_by: dict[str, Any]
    map: dict[str, Any]
    families: list[Family]
    cards: list[dict[str, Any]]
    bridges: list[dict[str, Any]]
    most_shared: tuple[int, int, int] | None
    similarity: NDArray
    rules: pd.DataFrame
    sweep: pd.DataFrame | None
    clusterings: Clusterings | None
    left_out: list[str] = field(default_factory=list)


def colour_of(family: int) -> str:
    return PALETTE[(family - 1) % len(PALETTE)]


def stands_out(share: float, usual: float) -> bool:
    """Whether a share is far enough above the usual one to be worth a mention."""
    return share >= 1.2 * usual and share - usual >= 0.03
