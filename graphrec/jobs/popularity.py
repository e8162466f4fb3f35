"""Stores how liked each movie is, and which copy stands for a film that is listed twice."""

import numpy as np

from graphrec.algorithms.popularity import like_counts, listed_copies, prior
from graphrec.jobs.job import Job


def build(job: Job) -> None:
    ratings = job.ratings
    copies = listed_copies(ratings)
    is_listed = copies == np.arange(len(copies))
    with job.build("popularity", inputs=("ratings", "catalogue")) as new:
        new.properties(
            job.movies,
            popularity=like_counts(ratings).tolist(),
            # The queries list only movies that have a prior.
            graphrecPrior=np.where(is_listed, prior(ratings).astype(object), np.array(None)).tolist(),
            graphrecSameAs=np.where(is_listed, np.array(None), job.movies.ids[copies]).tolist(),
        )
