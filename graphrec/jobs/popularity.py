"""Stores how liked each movie is, and which copy stands for a film that is listed twice."""

import numpy as np

from graphrec.algorithms.popularity import like_counts, listed_copies, prior
from graphrec.jobs.job import Job
from graphrec.store.content import public_votes

FEWEST_RATERS = 20
"""With fewer, as in a catalogue with one person's history, the public's votes are the better prior."""


def build(job: Job) -> None:
    ratings = job.ratings
    copies = listed_copies(ratings)
    is_listed = copies == np.arange(len(copies))
    popularity = prior(ratings)
    if np.count_nonzero(np.diff(ratings.stars.indptr)) < FEWEST_RATERS:
        votes = public_votes(job.database, ratings.movies.index)
        if votes.any(axis=None):
            popularity = (votes / votes.max().clip(lower=1)).max(axis=1).to_numpy()
    with job.build("popularity", inputs=("ratings", "catalogue")) as new:
        new.properties(
            job.movies,
            popularity=like_counts(ratings).tolist(),
            # The queries list only movies that have a prior.
            graphrecPrior=np.where(is_listed, popularity.astype(object), np.array(None)).tolist(),
            graphrecSameAs=np.where(is_listed, np.array(None), job.movies.ids[copies]).tolist(),
        )
