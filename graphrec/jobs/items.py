"""Learns the SUGGESTS edges."""

import logging

from graphrec.algorithms.items import fit_items
from graphrec.jobs.job import Job

log = logging.getLogger("graphrec")


def build(job: Job) -> None:
    ratings = job.ratings
    log.info("Building items: learning which movies each movie suggests.")
    model = fit_items(ratings)
    with job.build("items") as new:
        new.edges("SUGGESTS", job.movies, job.movies, model.weights, "weight")
        new.rows(job.movies, model.weights)
        new.for_queries["mix"] = model.mix
        new.summary["edges"] = model.weights.nnz
