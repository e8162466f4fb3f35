"""Which parts a served graph lacks, and which are due for a rebuild."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from graphrec.job import DEFAULT_METHOD_PARTS, REBUILD_SHARE
from graphrec.recommend.trends import trends_are_old
from graphrec.store.reading.groupings import network_part
from graphrec.store.state import Part, State, grouping_part

SHORTEST_REST_SECONDS = 30.0
LONGEST_STALE_SECONDS = 24 * 3600

_SERVED_PARTS = (
    *DEFAULT_METHOD_PARTS,
    "stars",
    "content",
    "similarity",
    "communities",
    "sna",
    "community_network",
)


@dataclass(frozen=True)
class Schedule:
    """Parts that are rebuilt together, once a `share` of the ratings has changed.

    They then rest for `rest` times as long as they took, so that a large graph is not always rebuilding.
    """

    names: tuple[str, ...]
    share: float
    rest: float

    def due(self, state: State, rating_count: int, now: float) -> list[Part]:
        parts = [state.parts[name] for name in self.names if name in state.parts]
        # Trends fade with time alone.
        faded = ["trending"] if trends_are_old(state) else []
        stale = [part for part in parts if state.is_stale(part.name) or part.name in faded]
        rest = self.rest * sum(part.summary.get("buildSeconds", 0) for part in parts)

        def is_due(part: Part) -> bool:
            age, built_from = now - part.summary.get("builtAt", 0), part.summary.get("ratingCount", 0)
            catalogue = state.revisions["catalogue"]
            return age >= max(rest, SHORTEST_REST_SECONDS) and (
                state.changed_ratings(part, rating_count) > self.share * built_from
                or catalogue > part.inputs.get("catalogue", catalogue)
                or age >= LONGEST_STALE_SECONDS
            )

        return stale if any(map(is_due, stale)) else []


def schedules(state: State) -> list[Schedule]:
    """Of the groupings, only the one that is served is kept fresh."""
    grouping = state.default_grouping or ""
    audience = ("similarity", "profiles", grouping_part(grouping), "sna", network_part(grouping))
    return [
        Schedule(("trending",), share=0, rest=10),
        Schedule(("popularity", "items", "audiences", "stars", "content"), share=REBUILD_SHARE, rest=5),
        Schedule(("about",), share=0, rest=2),
        Schedule(audience, share=0.1, rest=20),
    ]


def missing_parts(state: State, wanted: Collection[str] = ()) -> dict[str, dict[str, Any]]:
    """The kinds that a server needs and the graph lacks, each with its parameters. Lists come first.

    `wanted` kinds are too costly to build until a request has asked for them.
    """
    kinds = (*DEFAULT_METHOD_PARTS, *wanted, *_SERVED_PARTS)
    grouping = state.default_grouping
    missing: dict[str, dict[str, Any]] = {kind: {} for kind in kinds if kind not in state.parts}
    if grouping is not None:
        missing.pop("communities", None)
    if grouping is None or network_part(grouping) in state.parts:
        missing.pop("community_network", None)
    else:
        missing["community_network"] = {"grouping": grouping}
    return missing
