"""The default method: from the movies that someone rated to the movies that those suggest.

For a live audience that sum is blended with the latest ratings and the trend. An archive has no present,
so there it is by taste alone, and so it is for someone who names the movies that they like.
"""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from graphrec.errors import InputError
from graphrec.job import Job
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.methods.trending import without_visitors
from graphrec.recommend.people import People, Person
from graphrec.recommend.resemblance import stored_traits
from graphrec.recommend.trends import Moment, Trends, as_they_were, seconds_of, trained_trends, trends_of
from graphrec.session import Session
from graphrec.store.builds import Draft
from graphrec.store.database import Row
from graphrec.store.reading.export import export_edges_with

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.items.model import ItemModel
    from graphrec.algorithms.ratings import AnyRatings, Ratings

log = logging.getLogger("graphrec")


@dataclass(frozen=True)
class Items(Method):
    recent: bool = False
    as_of: Moment | None = None
    query = "recommend_items"

    def for_person(self, person: Person) -> Method:
        if not person.is_described:
            return self
        if self.recent or self.as_of is not None:
            raise InputError("--recent and --as-of need ratings, so they go with --user or --like.")
        from graphrec.recommend.newcomers import Newcomers

        return Newcomers()

    def parts(self, session: Session) -> list[str]:
        return ["popularity", "items", "trending"]

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any] | None:
        if self.as_of is not None:
            return None
        options = options | {"recent": self.recent, "ratings": person.given_ratings() or None}
        return {"userId": person.user_id, "options": options}

    def path_from(self, found: Row) -> Row:
        rating, edge = found["rating"], found["edge"]
        liked = rating["movie"]
        return {
            "id": liked["movieId"],
            "name": liked.get("title", f"movie {liked['movieId']}"),
            "share": found["share"],
            "stars": float(rating["stars"]),
            "inferred": rating["inferred"] is True,
            "people": edge.get("people"),
            "byContent": edge.get("byContent", False),
        }

    def people_for(self, people: People) -> People:
        return as_they_were(people, seconds_of(self.as_of))

    def paths(self, session: Session, people: People) -> Paths:
        from graphrec.algorithms.items.model import ItemModel
        from graphrec.algorithms.ratings import LIKED

        part, catalogue, stars = session.state.parts["items"], people.catalogue, people.ratings.stars.data

        def read() -> ItemModel:
            movies = catalogue.nodes
            weights, more = export_edges_with(
                session.database, "SUGGESTS", part, movies, movies, "weight", byContent=False, people=-1
            )
            return ItemModel(weights, part.for_queries["mix"], more["byContent"], more["people"])

        def facts(ratings: np.ndarray, edges: np.ndarray) -> dict[str, list[Any]]:
            return {
                "stars": stars[ratings].tolist(),
                "inferred": people.ratings.inferred[ratings].tolist(),
                "people": [count if count >= 0 else None for count in model.people[edges].tolist()],
                "byContent": model.by_content[edges].tolist(),
            }

        model = session.keep_from(part, "edges", read, catalogue.key)
        trends = trends_of(session, catalogue, seconds_of(self.as_of))
        hops = self._hops(
            people.ratings, model, trends, by_taste=bool(people.person and people.person.ratings)
        )
        return Paths(
            hops, catalogue.ids, catalogue.names, stars >= LIKED, facts=facts, is_trending=trends.is_trending
        )

    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        from graphrec.algorithms.items.fitting import fit_items
        from graphrec.algorithms.items.model import item_hops

        return item_hops(ratings, fit_items(ratings, traits=traits()), self.recent)

    def trained_for_next(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        from graphrec.algorithms.items.fitting import fit_items

        return self._hops(ratings, fit_items(ratings, traits=traits()), trained_trends(ratings, traits))

    def sentence(self, paths: list[Row]) -> str:
        names = [path["name"] + " (by content)" * path["byContent"] for path in paths]
        return ("you watched " if paths[0]["inferred"] else "you liked ") + ", ".join(names)

    def _hops(self, ratings: Ratings, model: ItemModel, trends: Trends, by_taste: bool = False) -> Hops:
        from graphrec.algorithms.items.blend import blend_hops
        from graphrec.algorithms.items.model import item_hops

        if trends.blend and trends.profiles and not by_taste and not self.recent:
            return blend_hops(ratings, model, trends.blend, trends.trend, trends.profiles)
        return item_hops(ratings, model, self.recent, trends.trend)


METHOD = Items


def build(job: Job, settings: Mapping[str, float] | None = None, as_of: int | None = None) -> None:
    job.ensure("popularity")
    job.store("items", draft(job.shares, job.session.movies(), stored_traits(job.session), settings, as_of))
    job.run("trending", as_of=as_of)


def draft(
    ratings: AnyRatings,
    movies: pd.DataFrame,
    traits: Traits,
    settings: Mapping[str, float] | None = None,
    as_of: int | None = None,
) -> Draft:
    """Learn the SUGGESTS edges and, from a live audience's recent past, how to blend them with the trend."""
    from graphrec.algorithms.items.blend_learning import learn_blend
    from graphrec.algorithms.items.fitting import fit_items
    from graphrec.algorithms.items.model import ItemsConfig
    from graphrec.algorithms.items.trends import Likes, is_live
    from graphrec.algorithms.vectors import with_data

    config, now = ItemsConfig.from_settings(settings or {}), as_of or int(time.time())
    # Unlike the share of likes, the stored prior also knows the public's votes.
    prior = movies["popularity"].reindex(ratings.movies.index).fillna(0).to_numpy()
    log.info("Building items: learning which movies each movie suggests.")
    fit = partial(fit_items, config=config, traits=traits)
    model, audience = fit(ratings, prior=prior), without_visitors(ratings)
    learned = learn_blend(audience, now, fit) if is_live(Likes.of(audience, now)) else None
    # Most edges are not by content, and a property that is left out need not be written.
    by_content = np.where(model.by_content, np.array(True, object), np.array(None))
    return Draft(
        "SUGGESTS",
        ratings.movies.index,
        with_data(model.weights, _rounded(model.weights.data)),
        "weight",
        {"people": model.people, "byContent": by_content},
        parameters={"settings": config.changes(), "as_of": as_of},
        inputs=("ratings", "catalogue"),
        summary=asdict(learned) if learned else {},
        for_queries={"mix": model.mix},
    )


def _rounded(weights: np.ndarray) -> np.ndarray:
    """To four significant digits, since Browser writes each weight on its edge."""
    scale = 10.0 ** (3 - np.floor(np.log10(np.abs(weights, dtype=float).clip(1e-12))))
    return np.round(weights * scale) / scale
