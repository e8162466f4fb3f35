"""The stored groupings, however they were made."""

import logging
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import pandas as pd

from graphrec.checks import check_count
from graphrec.errors import NotFoundError
from graphrec.frames import frame
from graphrec.job import job_on_data, require_parts
from graphrec.session import Session, from_one_build
from graphrec.store.database import Row
from graphrec.store.reading.groupings import retire_grouping
from graphrec.store.state import Part, grouping_part

log = logging.getLogger("graphrec")


def groupings(session: Session) -> pd.DataFrame:
    """The stored groupings, oldest first. The `default` one serves when none is named."""
    state = session.refresh()
    parts = {name: state.parts[grouping_part(name)] for name in state.groupings}
    rows = [
        part.parameters
        | part.summary
        | {
            "grouping": name,
            "default": name == state.default_grouping,
            "stale": state.is_stale(part.name),
        }
        for name, part in parts.items()
    ]
    columns = ["grouping", "method", "on", "k", "communities", "coverage", "default", "stale"]
    return frame(rows, [*columns, "families", "dateShare", "modularity"])


def drop_grouping(session: Session, name: str) -> None:
    """Delete a grouping. If it was the default, the newest other takes over, clique communities first."""
    if name not in session.refresh().groupings:
        stored = ", ".join(session.state.groupings) or "none"
        raise NotFoundError(f"There is no grouping {name!r}. Stored: {stored}.")
    with job_on_data(session) as job:
        state = job.state
        others = [other for other in reversed(state.groupings) if other != name]
        heir = max(
            others,
            key=lambda other: state.parts[grouping_part(other)].kind == "communities",
            default=None,
        )
        retire_grouping(job.database, state, name, heir)
    if heir and name == state.default_grouping:
        log.info("The default grouping is now %s.", heir)


@from_one_build
def community_map(session: Session, grouping: str | None = None) -> dict[str, Any]:
    """The communities as circles that never touch, with alike ones near each other. Plain data."""
    from graphrec.audience.cards import map_of

    part = grouping_part_named(session, grouping)
    return deepcopy(session.keep(("map", part.name), part.build, lambda: map_of(session, part)))


@from_one_build
def community_cards(
    session: Session, grouping: str | None = None, communities: Iterable[int] | None = None
) -> list[dict[str, Any]]:
    """A card of plain data for each community, or for those numbers."""
    from graphrec.audience.cards import cards_of

    part = grouping_part_named(session, grouping)
    numbers = None if communities is None else [checked_community(part, number) for number in communities]
    require_parts(session, ["similarity", "sna"])
    return cards_of(session, part, numbers)


def community_card(session: Session, community: int, grouping: str | None = None) -> dict[str, Any]:
    return community_cards(session, grouping, [community])[0]


def community_rows(session: Session, n: int = 100) -> list[Row]:
    """The default grouping's `n` largest communities, without their members."""
    check_count(n)
    grouping_part_named(session, None)
    return session.run("communities", options={})[:n]


def grouping_part_named(session: Session, name: str | None) -> Part:
    """A stored grouping. If there is none, and none is named, the usual communities are found."""
    if name is None and session.state.default_grouping is None:
        require_parts(session, ["similarity", "communities"])
    require_parts(session, [session.grouping(name).name])
    return session.grouping(name)


def checked_community(part: Part, number: int) -> int:
    count = part.summary["communities"]
    if not 1 <= number <= count:
        raise NotFoundError(
            f"There is no community {number} in {part.for_queries['grouping']}, which has {count:,}. "
            "`graphrec groupings NAME` lists them."
        )
    return int(number)
