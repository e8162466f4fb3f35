"""Fits and stores the model behind predicted stars."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import pandas as pd

from graphrec.algorithms.stars import StarsModel, fit_stars
from graphrec.jobs.job import Job
from graphrec.jobs.reader import Reader
from graphrec.store.builds import read_arrays

log = logging.getLogger("graphrec")


def build(job: Job) -> None:
    ratings = job.ratings
    log.info("Building stars: learning to predict ratings.")
    model = fit_stars(ratings)
    with job.build("stars") as new:
        new.arrays(movie_ids=ratings.movies.index.to_numpy(str), **asdict(model))


def predict_stars(reader: Reader, history: Mapping[str, float], movie_ids: Sequence[str]) -> list[float]:
    part = reader.state.parts["stars"]

    def load() -> tuple[pd.Index, StarsModel]:
        arrays = read_arrays(reader.database, part)
        return pd.Index(arrays.pop("movie_ids"), dtype=object), StarsModel(**arrays)

    known, model = reader.keep("stars", part.build, load)
    stars = model.predict(
        known.get_indexer(list(history)), list(history.values()), known.get_indexer(movie_ids)
    )
    return stars.round(2).tolist()
