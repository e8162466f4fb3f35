"""The most liked movies. Their popularity is also every other method's prior."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from graphrec.job import Job
from graphrec.recommend.method import Method, Paths
from graphrec.recommend.people import People
from graphrec.session import Session
from graphrec.store.edges import Nodes
from graphrec.store.listing import settled_at_switch, withheld_movies
from graphrec.store.reading.content import public_votes

if TYPE_CHECKING:
    from graphrec.algorithms.content.traits import Traits
    from graphrec.algorithms.hops import Hops
    from graphrec.algorithms.ratings import Ratings

FEWEST_RATERS = 20
"""With fewer, as in a catalogue with one person's history, the public's votes are the better prior."""


@dataclass(frozen=True)
class Popular(Method):
    query = "recommend_popular"

    def parts(self, session: Session) -> list[str]:
        return ["popularity"]

    def paths(self, session: Session, people: People) -> Paths:
        from graphrec.algorithms.popularity import popular_hops

        return Paths(popular_hops(people.ratings))

    def trained(self, ratings: Ratings, traits: Callable[[], Traits]) -> Hops:
        from graphrec.algorithms.popularity import popular_hops

        return popular_hops(ratings)


METHOD = Popular


def build(job: Job) -> None:
    """Store how liked each movie is, and which copy stands for a film that is listed twice."""
    from graphrec.algorithms.popularity import like_counts, standings

    likes, copies, prior = like_counts(job.shares), _listed_copies(job), _prior_with_votes(job)
    movies, is_listed = Nodes.movies(job.shares.movies.index), copies == np.arange(len(copies))
    with job.build("popularity", inputs=("ratings", "catalogue")) as new, settled_at_switch(new):
        new.properties(
            movies,
            popularity=likes.tolist(),
            # The queries list only movies that have a prior.
            graphrecPrior=np.where(is_listed, prior.astype(object), np.array(None)).tolist(),
            graphrecSameAs=np.where(is_listed, np.array(None), movies.ids[copies]).tolist(),
            graphrecStanding=standings(prior, likes).tolist(),
        )


def _listed_copies(job: Job) -> np.ndarray:
    """A film that left the catalogue and came back under a new id is listed under that one."""
    from graphrec.algorithms.popularity import listed_copies

    copies = listed_copies(job.shares)
    is_withheld = job.shares.movies.index.isin(list(withheld_movies(job.database)))
    for movie in np.flatnonzero(~is_withheld & is_withheld[copies]):
        if is_withheld[copies[movie]]:
            copies[copies == copies[movie]] = movie
    return copies


def _prior_with_votes(job: Job) -> np.ndarray:
    """The public's votes order the movies that nobody here has rated, below any that somebody liked."""
    from graphrec.algorithms.popularity import like_counts, prior, rating_counts
    from graphrec.algorithms.ratings import history_lengths

    ratings = job.shares
    votes = public_votes(job.database, ratings.movies.index)
    public = (votes / votes.max().clip(lower=1)).max(axis=1).to_numpy()
    if public.any() and np.count_nonzero(history_lengths(ratings)) < FEWEST_RATERS:
        return public
    half_a_like = 0.5 / like_counts(ratings).max(initial=1)
    return np.where(rating_counts(ratings) > 0, prior(ratings), half_a_like * public)
