"""The default method: from the movies that someone rated to the movies that those suggest."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from graphrec.jobs.methods.base import Method, Paths, Person
from graphrec.store.database import Row
from graphrec.store.export import export_edges

if TYPE_CHECKING:
    from graphrec.algorithms.ratings import Ratings


@dataclass(frozen=True)
class Items(Method):
    recent: bool = False

    def parts(self, person: Person | None) -> list[str]:
        return ["popularity", "audiences" if person and person.is_described else "items"]

    def recommend(self, person: Person, n: int, options: dict[str, Any]) -> list[Row]:
        if person.is_described:
            return self.reader.run(
                "recommend_newcomer", age=person.age, gender=person.gender, n=n, options=options
            )
        now = int(time.time())
        given = [
            {"movieId": movie, "rating": stars, "timestamp": now} for movie, stars in person.ratings.items()
        ]
        options = options | {"recent": self.recent, "ratings": given or None}
        return self.reader.run("recommend_items", userId=person.user_id, n=n, options=options)

    def paths(self, ratings: "Ratings") -> Paths:
        from graphrec.algorithms.item_model import ItemModel, item_hops

        part, movies = self.reader.state.parts["items"], ("Movie", ratings.movies.index)
        weights = export_edges(self.reader.database, "SUGGESTS", part, movies, movies, "weight")
        hops = item_hops(ratings, ItemModel(weights, part.for_queries["mix"]), self.recent)
        titles = ratings.movies["title"].fillna("movie " + ratings.movies.index.to_series())
        return Paths(hops, "you liked ", titles.tolist(), eligible_first=ratings.likes)
