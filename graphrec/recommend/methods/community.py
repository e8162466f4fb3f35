"""From someone's communities to the movies that those favour."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from graphrec.audience.groupings import grouping_part_named
from graphrec.checks import Id, checked_user
from graphrec.frames import frame
from graphrec.job import require_parts
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People, Person
from graphrec.session import Session, from_one_build
from graphrec.store.database import Row
from graphrec.store.reading.export import export_edges
from graphrec.store.reading.lookups import has_first_hop
from graphrec.store.state import Part

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings

USUAL_K = 11


@dataclass(frozen=True)
class Community(Method):
    """Someone with no stored community joins the one that holds most of the users who are like them."""

    grouping: str | None = None
    query = "recommend_community"
    through = "community"
    named_paths = 1

    def parts(self, session: Session) -> list[str]:
        is_missing = self.grouping is None and session.state.default_grouping is None
        return [
            "popularity",
            "similarity",
            "communities" if is_missing else session.grouping(self.grouping).name,
        ]

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any]:
        part = session.grouping(self.grouping)
        options = options | {"grouping": self.grouping, "community": _closest(session, person, part)}
        return {"userId": person.user_id, "options": options}

    def paths(self, session: Session, people: People) -> Paths:
        from graphrec.algorithms.hops import Hops
        from graphrec.algorithms.vectors import with_data
        from graphrec.recommend.similar_users import communities

        part, catalogue = session.grouping(self.grouping), people.catalogue

        def read() -> tuple["csr_array", list[str], list[str]]:
            rows = session.run("communities", options={"grouping": part.for_queries["grouping"]})
            numbers = pd.Index([row["community"] for row in rows])
            edges = export_edges(
                session.database, "FAVOURS", part, ("Community", numbers), catalogue.nodes, "score"
            )
            return edges, list(map(str, numbers)), [row["label"] for row in rows]

        favourites, numbers, labels = session.keep_from(part, "favourites", read, catalogue.key)
        joined = communities(session, people, part)
        counts = np.diff(joined.indptr)
        hops = Hops(with_data(joined, 1 / np.repeat(counts, counts)), favourites, part.for_queries["mix"])
        return Paths(hops, numbers, labels)

    def trained(self, ratings: "Ratings", traits: "Callable[[], Traits]") -> "Hops":
        from graphrec.algorithms.cliques import clique_members
        from graphrec.algorithms.groups.community import community_hops
        from graphrec.algorithms.groups.grouping import Grouping
        from graphrec.algorithms.network.default_graph import default_graph
        from graphrec.algorithms.network.similarity import fit_space

        vectors = fit_space(ratings).embed(ratings.stars)
        similar, _ = default_graph(vectors, USUAL_K)
        return community_hops(Grouping("", clique_members(similar, USUAL_K), vectors), ratings)

    def sentence(self, paths: list[Row]) -> str:
        return f"liked in your community: {paths[0]['name']}"


METHOD = Community


@from_one_build
def communities_of(session: Session, user: Id, grouping: str | None = None) -> pd.DataFrame:
    """A user's communities. `membership` is "member", or "closest" for someone who is in none."""
    user_id, part = checked_user(user), grouping_part_named(session, grouping)
    options = {"grouping": grouping, "community": _closest(session, Person(user_id), part)}
    rows = session.run("my_communities", userId=user_id, options=options)
    return frame(rows, ["grouping", "community", "label", "size", "genre", "membership"])


def _closest(session: Session, person: Person, part: Part) -> int | None:
    """The number of the community for someone who has none stored."""
    if (
        person.user_id is not None
        and not person.ratings
        and has_first_hop(session.database, person.user_id, part)
    ):
        return None
    from graphrec.recommend.similar_users import communities

    people = People.one(session, person)
    require_parts(session, ["similarity"])
    found = communities(session, people, part).indices
    # The number means another community in a newer build, so the caller must learn of one at once.
    session.forget_state()
    return int(found[0]) + 1 if len(found) else None
