"""The default method: from the movies that someone rated to the movies that those suggest."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from graphrec.jobs.methods.base import Method, Paths, Person, movie_names
from graphrec.store.database import Row
from graphrec.store.export import export_edges

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings

BY_CONTENT = " (by content)"
CONTENT_WEIGHT = 10.0
"""In units of the prior's weight: enough for a one-film list to be led by content, and not by popularity."""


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
        options = options | {"recent": self.recent, "ratings": person.given_ratings()}
        return self.reader.run("recommend_items", userId=person.user_id, n=n, options=options)

    def paths(self, ratings: "Ratings") -> Paths:
        from graphrec.algorithms.item_model import ItemModel, item_hops
        from graphrec.algorithms.popularity import rating_counts

        database, parts, movies = (
            self.reader.database,
            self.reader.state.parts,
            ("Movie", ratings.movies.index),
        )
        weights = export_edges(database, "SUGGESTS", parts["items"], movies, movies, "weight")
        hops = item_hops(ratings, ItemModel(weights, parts["items"].for_queries["mix"]), self.recent)
        names, alone = movie_names(ratings.movies), rating_counts(ratings) == 1
        if "content" in parts and alone.any():
            hops = _with_fallback(
                hops, export_edges(database, "RESEMBLES", parts["content"], movies, movies, "score"), alone
            )
            names = [
                name + BY_CONTENT * by_content for name, by_content in zip(names, alone.tolist(), strict=True)
            ]
        return Paths(hops, "you liked ", names, eligible_first=ratings.likes)


def _with_fallback(hops: "Hops", resembles: "csr_array", alone: NDArray[np.bool_]) -> "Hops":
    """A movie that nobody else has rated leads to what it resembles.

    Like the prior, that counts for less in a long history, where the ratings say more.
    """
    from scipy.sparse import diags_array

    from graphrec.algorithms.vectors import row_of_entry, with_data

    first = hops.first
    scale = CONTENT_WEIGHT * np.broadcast_to(hops.prior_weight, first.shape[0])[row_of_entry(first)]
    second = diags_array(1.0 - alone) @ hops.second + diags_array(1.0 * alone) @ resembles
    weights = first.data * np.where(alone[first.indices], scale, 1)
    return replace(hops, first=with_data(first, weights), second=second.tocsr())
