"""From the most similar users to what they rated highly."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.reading.lookups import has_first_hop
from graphrec.visitors import shown_id

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings
    from graphrec.recommend.similar_users import SimilarUsers


@dataclass(frozen=True)
class Neighbours(Method):
    """With `within` or `measure`, the neighbours are found on demand and not read from the stored edges."""

    within: str | None = None
    measure: str | None = None
    skip_low_genres: bool = False
    query = "recommend_neighbours"
    through = "user"

    def parts(self, session: Session) -> list[str]:
        return ["popularity", "similarity", *([session.grouping(self.within).name] if self.within else [])]

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any] | None:
        if self.skip_low_genres:
            options = options | {"except": options["except"] + _in_low_genres(People.one(session, person))}
        user_id = (
            None if person.ratings or self.within or self.measure not in (None, "cosine") else person.user_id
        )
        part = session.state.parts["similarity"]
        if (
            user_id is None
            or "storedNeighbours" in part.summary
            or not has_first_hop(session.database, user_id, part)
        ):
            similar = self._similar(session, People.one(session, person))
            pairs = zip(similar.user_ids.tolist(), similar.scores.data.tolist(), strict=True)
            options = options | {"alike": [{"userId": other, "score": score} for other, score in pairs]}
        return {"userId": person.user_id, "options": options}

    def paths(self, session: Session, people: People) -> Paths:
        from graphrec.algorithms.hops import Hops
        from graphrec.algorithms.ratings import LIKED
        from graphrec.algorithms.vectors import with_data

        similar, settings = self._similar(session, people), session.state.parts["similarity"].for_queries
        stars, names = people.stars_of(session, similar.user_ids), list(map(shown_id, similar.user_ids))
        hops = Hops(similar.scores, with_data(stars, stars.data - settings["neutralStars"]), settings["mix"])
        paths = Paths(
            hops,
            names,
            names,
            second_is_reason=stars.data >= LIKED,
            facts=lambda _, ratings: {"stars": stars.data[ratings].tolist()},
        )
        return _without_low_genres(paths, people.ratings) if self.skip_low_genres else paths

    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        from graphrec.algorithms.network.neighbours import fit_neighbour_hops

        return fit_neighbour_hops(ratings)

    def sentence(self, paths: list[Row]) -> str:
        return "liked by similar users: " + ", ".join([path["name"] for path in paths])

    def _similar(self, session: Session, people: People) -> SimilarUsers:
        from graphrec.recommend.similar_users import similar_users

        within = session.grouping(self.within) if self.within else None
        return similar_users(session, people, within, self.measure or "cosine")


METHOD = Neighbours


def _in_low_genres(person: People) -> list[str]:
    from graphrec.algorithms.clusters.features import low_rated_genres
    from graphrec.algorithms.content.genres import genre_matrix

    movies, is_low = person.catalogue.movies, low_rated_genres(person.ratings).to_numpy()[0]
    return movies.index[genre_matrix(movies)[1] @ is_low > 0].tolist()


def _without_low_genres(paths: Paths, ratings: Ratings) -> Paths:
    """Adds a path through each genre that someone rates low, which gives its movies minus infinity."""
    from scipy.sparse import csr_array, hstack, vstack

    from graphrec.algorithms.clusters.features import low_rated_genres
    from graphrec.algorithms.content.genres import genre_matrix

    low = csr_array(low_rated_genres(ratings).to_numpy(float))
    bars = csr_array(np.where(genre_matrix(ratings.movies)[1].T, -np.inf, 0))
    hops = replace(
        paths.hops,
        first=hstack([paths.hops.first, low], format="csr"),
        second=vstack([paths.hops.second, bars], format="csr"),
    )
    return replace(
        paths, hops=hops, second_is_reason=np.pad(np.asarray(paths.second_is_reason), (0, bars.nnz))
    )
