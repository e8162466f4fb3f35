"""Steps that several papers' experiments share."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphrec.algorithms.content.traits import Traits
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import InputError
from graphrec.evaluation.compare import Exam
from graphrec_loader.catalogue import Catalogue, match_movies
from graphrec_loader.dataset import Dataset


def everyone(users: int) -> Grouping:
    return Grouping("everyone", csr_array(np.ones((users, 1), np.float32)))


def measured(exam: Exam, listed: NDArray) -> dict[str, float]:
    return {name: round(estimate.value, 4) for name, estimate in exam.measure(listed).items()}


def join(dataset: Dataset, catalogue: Catalogue) -> tuple[Ratings, Traits, str]:
    """The ratings of the movies that the catalogue lists, their traits, and a sentence on the join."""
    pairs = pd.DataFrame(match_movies(dataset.movies, catalogue.movies).items(), columns=["own", "movieId"])
    rated = dataset.ratings[dataset.ratings["movieId"].isin(pairs["own"])]
    if rated.empty:
        raise InputError(f"No rated movie of {dataset.name} is in the {catalogue.name.upper()} files.")
    movies, credits, keywords = (
        table.merge(pairs).drop(columns="movieId").rename(columns={"own": "movieId"})
        for table in (catalogue.movies, catalogue.credits, catalogue.keywords)
    )
    users = dataset.users[dataset.users["userId"].isin(rated["userId"])]
    sentence = (
        f"The join keeps {len(movies):,} movies, and {len(rated):,} of the {len(dataset.ratings):,} ratings "
        f"of {dataset.name}."
    )
    return Ratings.from_tables(rated, movies, users), Traits.from_tables(movies, credits, keywords), sentence


def film_names(movies: pd.DataFrame) -> NDArray:
    """Each movie as "The Kid (1921)"."""
    years = movies["year"].astype("Int64").astype("str").radd(" (").add(")").fillna("")
    return (movies["title"].fillna("?") + years).to_numpy()
