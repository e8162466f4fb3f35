"""The stored groupings, however they were made."""

import logging
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import pandas as pd

from graphrec.api.checks import Id, checked_user
from graphrec.api.frames import frame
from graphrec.api.session import Session, from_one_build
from graphrec.errors import NotFoundError
from graphrec.store.groupings import drop_grouping
from graphrec.store.state import Part, grouping_part

log = logging.getLogger("graphrec")


class Groupings(Session):
    def groupings(self) -> pd.DataFrame:
        """The stored groupings, oldest first. The `default` one serves when none is named."""
        state = self._reader.refresh()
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
        return frame(rows, ["grouping", "method", "on", "k", "communities", "coverage", "default", "stale"])

    def drop_grouping(self, name: str) -> None:
        """Delete a grouping. If it was the default, the newest other takes over, clique communities first."""
        if name not in self._reader.refresh().groupings:
            stored = ", ".join(self._reader.state.groupings) or "none"
            raise NotFoundError(f"There is no grouping {name!r}. Stored: {stored}.")
        with self._job_on_data() as job:
            state = job.state
            others = [other for other in reversed(state.groupings) if other != name]
            heir = max(
                others,
                key=lambda other: state.parts[grouping_part(other)].kind == "communities",
                default=None,
            )
            drop_grouping(job.database, state, name, heir)
        if heir and name == state.default_grouping:
            log.info("The default grouping is now %s.", heir)

    @from_one_build
    def community_map(self, grouping: str | None = None) -> dict[str, Any]:
        """The communities as circles that never touch, with alike ones near each other. Plain data.

        `communities` has the 500 largest of `total`: community, label, size, genre, and x, y and radius in
        a box of `width` by `height`. `overlaps` has source, target and the number of `shared` members;
        on a crowded map, only each community's three largest.
        """
        from graphrec.jobs.portraits import community_map

        part, reader = self._grouping_part(grouping), self._reader
        return deepcopy(reader.keep(("map", part.name), part.build, lambda: community_map(reader, part)))

    @from_one_build
    def community_cards(
        self, grouping: str | None = None, communities: Iterable[int] | None = None
    ) -> list[dict[str, Any]]:
        """A card of plain data for each community, or for those numbers.

        It has community, label, size and genre; the `favourites` and `genres` that most set it apart,
        with their shares; its members' `demographics`; and its `central` members, by degree.
        """
        from graphrec.jobs.portraits import community_cards

        part = self._grouping_part(grouping)
        numbers = None if communities is None else [checked_community(part, number) for number in communities]
        self._serve(["similarity", "sna"])
        return community_cards(self._reader, part, numbers)

    def community_card(self, community: int, grouping: str | None = None) -> dict[str, Any]:
        return self.community_cards(grouping, [community])[0]

    @from_one_build
    def communities_of(self, user: Id, grouping: str | None = None) -> pd.DataFrame:
        """A user's communities. `membership` is "member", or "closest" for someone who is in none.

        For someone newer than the grouping, the closest is the one that `recommend` uses.
        """
        from graphrec.jobs.methods.base import Person
        from graphrec.jobs.methods.on_demand import closest_community

        user_id, part = checked_user(user), self._grouping_part(grouping)
        options = {"grouping": grouping}
        rows = self._reader.run("my_communities", userId=user_id, options=options)
        if not rows:
            self._reader.require_user(user_id)
            self._serve(["similarity"])
            closest = closest_community(self._reader, Person(user_id), part)
            rows = self._reader.run(
                "my_communities", userId=user_id, options=options | {"community": closest}
            )
        return frame(rows, ["grouping", "community", "label", "size", "genre", "membership"])

    def _grouping_part(self, name: str | None) -> Part:
        """A stored grouping. If there is none, and none is named, the usual communities are found."""
        if name is None and self._reader.state.default_grouping is None:
            self._serve(["similarity", "communities"])
        self._serve([self._reader.grouping(name).name])
        return self._reader.grouping(name)


def checked_community(part: Part, number: int) -> int:
    count = part.summary["communities"]
    if not 1 <= number <= count:
        raise NotFoundError(
            f"There is no community {number} in {part.for_queries['grouping']}, which has {count:,}. "
            "`graphrec groupings NAME` lists them."
        )
    return int(number)
