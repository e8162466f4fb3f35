"""From the most similar users to what they rated highly."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from graphrec.jobs.methods.base import Method, Paths, Person
from graphrec.jobs.methods.on_demand import alike_for_the_rest, alike_to, needs_first_hop
from graphrec.store.database import Row
from graphrec.store.export import export_edges

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings
    from graphrec.jobs.methods.within import Within

MOST_NEIGHBOURS = 200
"""Thousands of users can share two of a newcomer's three traits."""


@dataclass(frozen=True)
class Neighbours(Method):
    """With `within` or `measure`, the neighbours are found on demand and not read from the stored edges."""

    within: str | None = None
    measure: str | None = None
    skip_low_genres: bool = False

    def parts(self, person: Person | None) -> list[str]:
        return [
            "popularity",
            "similarity",
            *([self.reader.grouping(self.within).name] if self.within else []),
        ]

    def recommend(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        within = self._within()
        if within or needs_first_hop(self.reader, person, self.reader.state.parts["similarity"]):
            alike = within.alike_to(person) if within else alike_to(self.reader, person)
            nearest = alike.nlargest(MOST_NEIGHBOURS) if person.is_described else alike
            options = options | {
                "alike": [{"userId": user, "score": score} for user, score in nearest.items()]
            }
        if self.skip_low_genres:
            options = options | {"skipLowGenres": True, "ratings": person.given_ratings()}
        return self.reader.run("recommend_neighbours", userId=person.user_id, n=n, options=options)

    def paths(self, ratings: "Ratings") -> Paths:
        from graphrec.algorithms.neighbours import neighbour_hops

        if within := self._within():
            similar = within.everyone(ratings)
        else:
            part, users = self.reader.state.parts["similarity"], ("User", ratings.users.index)
            similar = export_edges(self.reader.database, "SIMILAR_TO", part, users, users, "score")
            similar = similar + alike_for_the_rest(self.reader, ratings, similar)
        hops, names = neighbour_hops(similar, ratings), ratings.users.index.tolist()
        paths = Paths(hops, "liked by similar users: ", names, eligible_second=ratings.likes)
        return _without_low_genres(paths, ratings) if self.skip_low_genres else paths

    def _within(self) -> "Within | None":
        if not self.within and self.measure in (None, "cosine"):
            return None
        from graphrec.jobs.methods.within import Within

        part = self.reader.grouping(self.within) if self.within else None
        return Within(self.reader, part, self.measure or "cosine")


def _without_low_genres(paths: Paths, ratings: "Ratings") -> Paths:
    """Each genre becomes a stepping stone, from the users who rate it low, that sinks its movies for good."""
    from scipy.sparse import csr_array, hstack, vstack

    from graphrec.algorithms.features import low_rated_genres
    from graphrec.algorithms.genres import genre_matrix

    low = csr_array(low_rated_genres(ratings).to_numpy(float))
    sinks = csr_array(np.where(genre_matrix(ratings.movies)[1].T, -np.inf, 0))
    hops = replace(
        paths.hops,
        first=hstack([paths.hops.first, low], format="csr"),
        second=vstack([paths.hops.second, sinks], format="csr"),
    )
    return replace(paths, hops=hops, eligible_second=vstack([ratings.likes, sinks != 0], format="csr"))
