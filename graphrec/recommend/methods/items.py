"""The default method: from the movies that someone rated to the movies that those suggest."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from graphrec.job import Job
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.export import export_edges_with

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings

log = logging.getLogger("graphrec")


@dataclass(frozen=True)
class Items(Method):
    recent: bool = False
    query = "recommend_items"

    def for_person(self, person: Person) -> Method:
        if not person.is_described:
            return self
        from graphrec.recommend.newcomers import Newcomers

        return Newcomers()

    def parts(self, session: Session) -> list[str]:
        return ["popularity", "items"]

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any]:
        options = options | {"recent": self.recent, "ratings": person.given_ratings()}
        return {"userId": person.user_id, "options": options}

    def paths(self, session: Session, people: People) -> Paths:
        from graphrec.algorithms.items.model import ItemModel, item_hops
        from graphrec.algorithms.ratings import LIKED

        part, catalogue, stars = session.state.parts["items"], people.catalogue, people.ratings.stars.data

        def read() -> ItemModel:
            movies = catalogue.nodes
            weights, more = export_edges_with(
                session.database, "SUGGESTS", part, movies, movies, "weight", byContent=False, people=-1
            )
            return ItemModel(weights, part.for_queries["mix"], more["byContent"], more["people"])

        model = session.keep_from(part, "edges", read, catalogue.key)

        def facts(ratings: np.ndarray, edges: np.ndarray) -> dict[str, list[Any]]:
            return {
                "stars": stars[ratings].tolist(),
                "people": [count if count >= 0 else None for count in model.people[edges].tolist()],
                "byContent": model.by_content[edges].tolist(),
            }

        hops = item_hops(people.ratings, model, self.recent)
        return Paths(hops, catalogue.ids, catalogue.names, first_is_reason=stars >= LIKED, facts=facts)

    def trained(self, ratings: "Ratings", traits: "Callable[[], Traits]") -> "Hops":
        from graphrec.algorithms.items.fitting import fit_items
        from graphrec.algorithms.items.model import item_hops

        return item_hops(ratings, fit_items(ratings, traits=traits()), self.recent)

    def sentence(self, paths: list[Row]) -> str:
        return "you liked " + ", ".join(
            [path["name"] + " (by content)" * path["byContent"] for path in paths]
        )


METHOD = Items


def build(job: Job) -> None:
    """Learn the SUGGESTS edges."""
    from graphrec.algorithms.items.fitting import fit_items
    from graphrec.recommend.resemblance import stored_traits

    job.ensure("popularity")
    ratings = job.ratings
    # Unlike the share of likes, the stored prior also knows the public's votes.
    prior = job.session.movies()["popularity"].reindex(ratings.movies.index).fillna(0).to_numpy()
    log.info("Building items: learning which movies each movie suggests.")
    model = fit_items(ratings, traits=stored_traits(job.session), prior=prior)
    with job.build("items", inputs=("ratings", "catalogue")) as new:
        # Most edges are not by content, and a property that is left out need not be written.
        by_content = np.where(model.by_content, np.array(True, object), np.array(None))
        movies = job.movies
        new.edges(
            "SUGGESTS", movies, movies, model.weights, "weight", people=model.people, byContent=by_content
        )
        new.for_queries["mix"] = model.mix
        new.summary["edges"] = model.weights.nnz
