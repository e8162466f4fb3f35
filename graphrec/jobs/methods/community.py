"""From someone's communities to the movies that those favour."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from graphrec.jobs.methods.base import Method, Paths, Person
from graphrec.jobs.methods.on_demand import closest_community, everyones_communities, needs_first_hop
from graphrec.store.database import Row
from graphrec.store.export import export_edges
from graphrec.store.state import grouping_part

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings


@dataclass(frozen=True)
class Community(Method):
    """Someone with no stored community joins the one that holds most of the users who are like them."""

    grouping: str | None = None

    def parts(self, person: Person | None) -> list[str]:
        if self.grouping is None and self.reader.state.default_grouping is None:
            return ["popularity", "similarity", "communities"]
        name = self.reader.grouping(self.grouping).for_queries["grouping"]
        by_taste = [] if person and person.is_described else ["similarity"]
        return ["popularity", *by_taste, grouping_part(name)]

    def recommend(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        part = self.reader.grouping(self.grouping)
        options = options | {"grouping": self.grouping}
        if on_demand := needs_first_hop(self.reader, person, part):
            options["community"] = closest_community(self.reader, person, part)
        rows = self.reader.run("recommend_community", userId=person.user_id, n=n, options=options)
        if on_demand:
            # The number means another community in a newer build, so the caller must learn of one.
            self.reader.refresh()
        return rows

    def paths(self, ratings: "Ratings") -> Paths:
        from graphrec.algorithms.hops import Hops
        from graphrec.algorithms.vectors import divide_rows
        from graphrec.jobs.groupings import community_numbers

        reader, part = self.reader, self.reader.grouping(self.grouping)
        joined = everyones_communities(reader, ratings, part)
        ends = ("Community", community_numbers(part)), ("Movie", ratings.movies.index)
        favourites = export_edges(reader.database, "FAVOURS", part, *ends, "score")
        hops = Hops(divide_rows(joined, np.diff(joined.indptr)), favourites, part.for_queries["mix"])
        labels = [row["label"] for row in reader.run("communities", options={"grouping": self.grouping})]
        return Paths(hops, "liked in your community: ", labels, named=1)
