"""From the most similar users to what they rated highly."""

from typing import TYPE_CHECKING, Any

from graphrec.jobs.methods.base import Method, Paths, Person
from graphrec.jobs.methods.on_demand import alike_for_the_rest, alike_to, needs_first_hop
from graphrec.store.database import Row
from graphrec.store.export import export_edges

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings

MOST_NEIGHBOURS = 200
"""Thousands of users can share two of a newcomer's three traits."""


class Neighbours(Method):
    def parts(self, person: Person | None) -> list[str]:
        return ["popularity", "similarity"]

    def recommend(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        if needs_first_hop(self.reader, person, self.reader.state.parts["similarity"]):
            alike = alike_to(self.reader, person)
            nearest = alike.nlargest(MOST_NEIGHBOURS) if person.is_described else alike
            options = options | {
                "alike": [{"userId": user, "score": score} for user, score in nearest.items()]
            }
        return self.reader.run("recommend_neighbours", userId=person.user_id, n=n, options=options)

    def paths(self, ratings: "Ratings") -> Paths:
        from graphrec.algorithms.neighbours import neighbour_hops

        part, users = self.reader.state.parts["similarity"], ("User", ratings.users.index)
        similar = export_edges(self.reader.database, "SIMILAR_TO", part, users, users, "score")
        hops = neighbour_hops(similar + alike_for_the_rest(self.reader, ratings, similar), ratings)
        return Paths(
            hops, "liked by similar users: ", ratings.users.index.tolist(), eligible_second=ratings.likes
        )
