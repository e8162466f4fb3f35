"""Stores how liked each movie is, and which copy stands for a film that is listed twice."""

import numpy as np
from numpy.typing import NDArray

from graphrec.algorithms.popularity import like_counts, listed_copies, prior, rating_counts
from graphrec.jobs.job import Job
from graphrec.store.content import public_votes

FEWEST_RATERS = 20
"""With fewer, as in a catalogue with one person's history, the public's votes are the better prior."""


def build(job: Job) -> None:
    ratings = job.ratings
    copies = listed_copies(ratings)
    is_listed = copies == np.arange(len(copies))
    popularity = _prior_with_votes(job)
    with job.build("popularity", inputs=("ratings", "catalogue")) as new:
        new.properties(
            job.movies,
            popularity=like_counts(ratings).tolist(),
            # The queries list only movies that have a prior.
            graphrecPrior=np.where(is_listed, popularity.astype(object), np.array(None)).tolist(),
            graphrecSameAs=np.where(is_listed, np.array(None), job.movies.ids[copies]).tolist(),
        )


def _prior_with_votes(job: Job) -> NDArray[np.float64]:
    """The public's votes order the movies that nobody here has rated, below any that somebody liked."""
    ratings = job.ratings
    votes = public_votes(job.database, ratings.movies.index)
    public = (votes / votes.max().clip(lower=1)).max(axis=1).to_numpy()
    if public.any() and np.count_nonzero(np.diff(ratings.stars.indptr)) < FEWEST_RATERS:
        return public
    half_a_like = 0.5 / like_counts(ratings).max(initial=1)
    return np.where(rating_counts(ratings) > 0, prior(ratings), half_a_like * public)
