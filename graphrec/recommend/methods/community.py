"""From someone's communities to the movies that those favour."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphrec.audience.groupings import grouping_part_named
from graphrec.checks import Id, checked_user
from graphrec.frames import frame
from graphrec.job import require_parts
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People, Person
from graphrec.session import Session, from_one_build
from graphrec.store.database import Row
from graphrec.store.reading.groupings import has_communities
from graphrec.store.reading.lookups import has_first_hop
from graphrec.store.state import Part

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings


@dataclass(frozen=True)
class Community(Method):
    """Someone who is not in the stored grouping gets their weights on demand."""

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
        options = options | {"grouping": self.grouping, "leanings": _leanings(session, person, part)}
        return {"userId": person.user_id, "options": options}

    def paths(self, session: Session, people: People) -> Paths:
        from graphrec.algorithms.hops import Hops
        from graphrec.recommend.similar_users import Favourites, leanings

        part = session.grouping(self.grouping)
        favourites = Favourites.stored(session, people, part)
        hops = Hops(leanings(session, people, part), favourites.scores, part.for_queries["mix"])
        return Paths(hops, favourites.communities, favourites.labels)

    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        from graphrec.algorithms.groups.leanings import fit_community_hops

        return fit_community_hops(ratings)

    def sentence(self, paths: list[Row]) -> str:
        return f"liked in your community: {paths[0]['name']}"


METHOD = Community


@from_one_build
def communities_of(session: Session, user: Id, grouping: str | None = None) -> pd.DataFrame:
    """A user's communities. `membership` is "member", or "closest" for someone who is in none."""
    user_id, part = checked_user(user), grouping_part_named(session, grouping)
    options = {"grouping": grouping, "community": _closest(session, Person(user_id), part)}
    rows = session.run("my_communities", userId=user_id, options=options)
    columns = ["grouping", "community", "label", "size", "genre", "membership"]
    return frame(rows, [*columns, "family", "familyLabel", "weight"])


def _is_stored(session: Session, person: Person, part: Part) -> bool:
    """Given ratings change someone's taste, so what was stored for them no longer counts."""
    user_id = None if person.ratings else person.user_id
    return user_id is not None and has_communities(session.database, user_id, part)


def _leanings(session: Session, person: Person, part: Part) -> list[Row] | None:
    """The weights of someone who has none stored, as the Cypher file takes them."""
    if _is_stored(session, person, part):
        return None
    from graphrec.recommend.similar_users import leanings

    found = leanings(session, People.one(session, person), part)
    # The numbers mean other communities in a newer build, so the caller must learn of one at once.
    session.forget_state()
    pairs = zip(found.indices.tolist(), found.data.tolist(), strict=True)
    return [{"number": position + 1, "weight": weight} for position, weight in pairs]


def _closest(session: Session, person: Person, part: Part) -> int | None:
    """The number of the community for someone who has none stored."""
    if person.user_id is not None and has_first_hop(session.database, person.user_id, part):
        return None
    from graphrec.recommend.similar_users import communities

    people = People.one(session, person)
    require_parts(session, ["similarity"])
    found = communities(session, people, part).indices
    # The number means another community in a newer build, so the caller must learn of one at once.
    session.forget_state()
    return int(found[0]) + 1 if len(found) else None
