"""For someone with no history: from their age and gender to what such people liked."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.hops import Hops
from graphrec.algorithms.newcomers import PRIOR_WEIGHT, audience_favourites, demographic_hops
from graphrec.algorithms.ratings import Ratings
from graphrec.job import Job
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People, Person
from graphrec.session import Session
from graphrec.store.database import Row
from graphrec.store.edges import Nodes
from graphrec.store.reading.export import export_edges
from graphrec.store.reading.lookups import audiences_of

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits

MOST_GENDERS = 4
"""Gender is free text in a user's own files. The rarer spellings are served by the audience of any gender."""
_PEOPLE = {"F": "women", "M": "men"}


@dataclass(frozen=True)
class Newcomers(Method):
    query = "recommend_newcomer"
    through = "audience"
    named_paths = 1

    def parts(self, session: Session) -> list[str]:
        return ["popularity", "audiences"]

    def parameters(self, session: Session, person: Person, options: dict[str, Any]) -> dict[str, Any]:
        return {"age": person.age, "gender": person.gender, "options": options}

    def paths(self, session: Session, people: People) -> Paths:
        part, catalogue, person = (
            session.state.parts["audiences"],
            people.catalogue,
            people.person or Person(),
        )

        def read() -> tuple[list[Row], csr_array]:
            audiences = audiences_of(session.database, part)
            labels = "Audience", pd.Index([audience["label"] for audience in audiences])
            return audiences, export_edges(
                session.database, "FAVOURS", part, labels, catalogue.nodes, "score"
            )

        audiences, favourites = session.keep_from(part, "favourites", read, catalogue.key)
        own = [row for row, audience in enumerate(audiences) if _includes(audience, person)][:1]
        names = [
            audiences[row]["people"] + (f" aged about {person.age}" if "fromAge" in audiences[row] else "")
            for row in own
        ]
        hops = Hops(csr_array([[1.0] * len(own)]), favourites[own], part.for_queries["mix"])
        return Paths(hops, [audiences[row]["label"] for row in own], names)

    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        return demographic_hops(ratings)

    def sentence(self, paths: list[Row]) -> str:
        return f"popular with {paths[0]['name']}"


def _includes(audience: Row, person: Person) -> bool:
    is_old_enough = "fromAge" not in audience or (
        person.age is not None and audience["fromAge"] <= person.age
    )
    gender = (person.gender or "").lower()
    return is_old_enough and audience.get("gender", gender).lower() == gender


def build(job: Job) -> None:
    """Store the favourite movies of each age and gender."""
    ratings = job.shares
    users, movies = ratings.users, Nodes.movies(ratings.movies.index)
    ages = sorted(users["age"].dropna().unique().tolist())
    genders = users["gender"].value_counts().index[:MOST_GENDERS].tolist()
    # The first pair, any age and any gender, is plain popularity.
    pairs = list(product([None, *ages], [None, *genders]))[1:]
    rows = [
        {
            "fromAge": 0 if ages and age == ages[0] else age,
            "gender": gender,
            "people": _PEOPLE.get(gender or "", "people"),
            "label": ", ".join(str(trait) for trait in (gender, age) if trait is not None),
        }
        for age, gender in pairs
    ]
    with job.build("audiences") as new:
        new.for_queries["mix"] = PRIOR_WEIGHT
        if pairs:
            favourites = audience_favourites(ratings, pd.DataFrame(pairs, columns=["age", "gender"]))
            new.edges("FAVOURS", new.nodes("Audience", rows), movies, favourites, "score")
