"""From the movies that someone rated to the movies that resemble those."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from graphrec.checks import check_likeness
from graphrec.job import Job
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People, Person
from graphrec.recommend.resemblance import (
    NEIGHBOURS,
    is_stored,
    resemblances,
    stored_traits,
)
from graphrec.session import Session
from graphrec.store.builds import Draft
from graphrec.store.database import Row
from graphrec.store.reading.content import export_resemblances

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings

log = logging.getLogger("graphrec")
PRIOR_WEIGHT = 0.05


@dataclass(frozen=True)
class Content(Method):
    facet: str | None = None
    metric: str | None = None
    query = "recommend_content"
    named_paths = 1

    def __post_init__(self) -> None:
        check_likeness(self.facet, self.metric)

    def parts(self, session: Session) -> list[str]:
        return ["popularity", "content"]

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any] | None:
        if not is_stored(session, self.facet, self.metric):
            return None
        return {"userId": person.user_id, "options": options | {"ratings": person.given_ratings()}}

    def paths(self, session: Session, people: People) -> Paths:
        from graphrec.algorithms.ratings import LIKED

        catalogue, stars, ids = people.catalogue, people.ratings.stars, people.catalogue.movies.index
        if is_stored(session, self.facet, self.metric):
            part = session.state.parts["content"]
            # Erasing a user deletes the edges that rest on their tags, and that changes the catalogue.
            version = catalogue.key, session.state.stamps["catalogue"]
            scores, shared = session.keep_from(
                part, "edges", lambda: _as_matrix(export_resemblances(session.database, part), ids), version
            )
        else:
            rated = ids[np.unique(stars.indices)].tolist()
            traits = stored_traits(session)
            pairs = resemblances(session.movies(), traits, rated, NEIGHBOURS, self.facet, self.metric)
            scores, shared = _as_matrix(pairs, ids)

        def facts(ratings: np.ndarray, edges: np.ndarray) -> dict[str, list[Any]]:
            return {
                "stars": stars.data[ratings].tolist(),
                "inferred": people.ratings.inferred[ratings].tolist(),
                "shared": shared[edges].tolist(),
            }

        return Paths(_hops(stars, scores), catalogue.ids, catalogue.names, stars.data >= LIKED, facts=facts)

    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        from graphrec.algorithms.content.likeness import Likeness, nearest_movies
        from graphrec.algorithms.popularity import prior

        known, ids = traits(), ratings.movies.index
        fame = pd.Series(prior(ratings), ids).reindex(known.movie_ids, fill_value=0).to_numpy()
        pairs = nearest_movies(known, NEIGHBOURS, Likeness(self.facet, self.metric), prior=fame)
        pairs = pairs.assign(source=known.movie_ids[pairs["source"]], target=known.movie_ids[pairs["target"]])
        return _hops(ratings.stars, _as_matrix(pairs, ids)[0])

    def sentence(self, paths: list[Row]) -> str:
        path = paths[0]
        return f"you {'watched' if path['inferred'] else 'liked'} {path['name']} ({path['shared']})"


METHOD = Content


def build(job: Job, facet: str | None = None, metric: str | None = None) -> None:
    job.ensure("popularity")
    job.note_revisions()
    job.store("content", draft(None, job.session.movies(), stored_traits(job.session), facet, metric))


def draft(
    ratings: Ratings | None,
    movies: pd.DataFrame,
    traits: Traits,
    facet: str | None = None,
    metric: str | None = None,
) -> Draft:
    """Each movie's nearest others, as RESEMBLES edges. The ratings play no part."""
    log.info("Building content: finding which movies resemble each other.")
    pairs = resemblances(movies, traits, None, NEIGHBOURS, facet, metric)
    scores, shared = _as_matrix(pairs, traits.movie_ids)
    parameters = {"facet": facet, "metric": metric}
    return Draft(
        "RESEMBLES", traits.movie_ids, scores, "score", {"because": shared}, parameters, ("catalogue",)
    )


def _hops(stars: csr_array, scores: csr_array) -> Hops:
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.vectors import with_data

    return Hops(with_data(stars, (stars.data.astype(float) - 2) / 3), scores, PRIOR_WEIGHT)


def _as_matrix(pairs: pd.DataFrame, movie_ids: pd.Index) -> tuple[csr_array, np.ndarray]:
    """The scores between these movies, and beside them what each pair shares."""
    from graphrec.store.reading.export import edge_matrix

    ends = movie_ids.get_indexer(pairs["source"]), movie_ids.get_indexer(pairs["target"])
    scores, order = edge_matrix(*ends, pairs["score"].to_numpy(float), (len(movie_ids), len(movie_ids)))
    return scores, pairs["because"].to_numpy(object)[order]
