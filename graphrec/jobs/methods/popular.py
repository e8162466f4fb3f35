"""The most liked movies."""

from typing import TYPE_CHECKING, Any

from graphrec.jobs.methods.base import Method, Paths, Person
from graphrec.store.database import Row

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings


class Popular(Method):
    def parts(self, person: Person | None) -> list[str]:
        return ["popularity"]

    def recommend(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        return self.reader.run("recommend_popular", userId=person.user_id, n=n, options=options)

    def paths(self, ratings: "Ratings") -> Paths:
        from graphrec.algorithms.popularity import popular_hops

        return Paths(popular_hops(ratings))
